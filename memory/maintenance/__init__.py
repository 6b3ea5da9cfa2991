"""Looks after the store: backups, dumps, pruning and checks."""
