"""Exponential decay, for habits, inferred facts, links and recency."""

import math
from datetime import timedelta


def remaining(elapsed: timedelta, half_life: timedelta) -> float:
    """The share that is left after `elapsed`. It is never over 1, even if the clock was set back."""
    return math.pow(0.5, max(elapsed / half_life, 0))
