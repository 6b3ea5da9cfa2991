"""Scores recall's candidates, from keywords, vectors, dates and the entity graph."""
