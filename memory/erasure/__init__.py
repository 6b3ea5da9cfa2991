"""Erasure, the only deletion of records and facts: what it takes, and how it leaves no copy behind."""
