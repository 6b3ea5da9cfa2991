"""Every pattern and word list that knows a human language."""
