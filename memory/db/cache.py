"""Caches the few stored values that are read all the time, such as a user's time zone."""

import time
from collections.abc import Callable
from typing import Any, TypeVar, cast

T = TypeVar("T")
SECONDS = 1


class Cache:
    """A value is read afresh after `clear`, and once a second, since another process may have changed it."""

    def __init__(self) -> None:
        self._values: dict[str, tuple[float, Any]] = {}

    def get(self, name: str, read: Callable[[], T]) -> T:
        values = self._values  # if it is cleared during the read, what was read is not kept
        if name not in values or time.monotonic() - values[name][0] > SECONDS:
            values[name] = time.monotonic(), read()
        return cast(T, values[name][1])

    def clear(self) -> None:
        self._values = {}
