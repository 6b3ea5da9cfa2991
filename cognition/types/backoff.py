"""Exponential back-off, for retries of background work and of notices."""

from datetime import datetime, timedelta

from wakeful.cognition.types.clocks import is_misdated

LONGEST_BACK_OFF = timedelta(days=1)


def back_off(failures: int, first: timedelta) -> timedelta:
    """Four times as long after each failure, up to a day."""
    return min(first * (1 << 2 * min(failures - 1, 8)), LONGEST_BACK_OFF)


def is_backing_off(until: datetime, now: datetime) -> bool:
    """Whether to go on waiting. A wait that is longer than any back-off was set by a wrong clock, and is ignored."""
    return now < until and not is_misdated(until - LONGEST_BACK_OFF, now)
