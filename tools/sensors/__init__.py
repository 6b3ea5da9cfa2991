"""Sensors turn changes in the world into events."""
