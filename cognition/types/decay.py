"""Exponential decay, for habits, inferred facts, links and recency."""

import math
from datetime import timedelta


def remaining(elapsed: timedelta, half_life: timedelta) -> float:
    """The share that is left. A clock that was set back makes nothing grow."""
    return math.pow(0.5, max(elapsed / half_life, 0))
