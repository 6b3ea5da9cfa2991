"""Backup, restore, dump, load, pruning and integrity checks."""
