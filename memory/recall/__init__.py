"""Hybrid search over records: keywords, vectors and the entity graph. Start at `search.py`."""
