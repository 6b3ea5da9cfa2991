"""Erasure, the only way that records and facts are deleted. Start at `erasure.py`, which runs the steps in order."""
