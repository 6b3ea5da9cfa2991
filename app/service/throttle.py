"""Rate limits."""

import math
import time

from fastapi import HTTPException
from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter


class Throttle:
    """A limit per minute for each caller, counted in this process."""

    def __init__(self, per_minute: int, what: str) -> None:
        self._limit = RateLimitItemPerMinute(per_minute)
        self._limiter = FixedWindowRateLimiter(MemoryStorage())
        self._what = what

    def count(self, caller: str) -> None:
        if not self._limiter.hit(self._limit, caller):
            seconds = math.ceil(self._limiter.get_window_stats(self._limit, caller).reset_time - time.time())
            raise too_many(f"{self._what}: the limit is {self._limit.amount} a minute", max(seconds, 1))


def too_many(what: str, seconds: int) -> HTTPException:
    return HTTPException(429, f"Too many {what}. Try again in {seconds} s.", {"Retry-After": str(seconds)})
