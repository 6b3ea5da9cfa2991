"""Detects a timestamp that was written by a wrong clock."""

from datetime import datetime, timedelta

SKEW = timedelta(minutes=10)
"""How far two correct clocks may differ: those of two machines, or one before and after it is adjusted."""


def is_misdated(happened: datetime, now: datetime) -> bool:
    """Whether something that has happened is dated in the future. The clock was wrong then, or is wrong now."""
    return happened - now > SKEW
