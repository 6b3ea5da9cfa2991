"""Retries with back-off, and reports a problem once however long it lasts."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from itertools import count
from typing import TypeVar

from cachetools import TTLCache

from wakeful.app.channels.base import ChannelError, Refused, SlowDown
from wakeful.cognition.types.errors import StoreError, WakefulError
from wakeful.tools.threads import start

T = TypeVar("T")
FIRST_WAIT, LONGEST_WAIT = 1.0, 60.0
log = logging.getLogger("wakeful.channels")


class Retries:
    def __init__(self, on_error: Callable[[WakefulError], None]) -> None:
        self._on_error = on_error
        self._recent: TTLCache[str, bool] = TTLCache(1000, ttl=3600)

    def report(self, error: Exception) -> WakefulError:
        """Report an error, unless the same one happened in the last hour. Returns the error as the user sees it."""
        shown = error if isinstance(error, WakefulError) else _as_a_bug(error)
        if str(shown) not in self._recent:
            self._on_error(shown)
            if shown is not error:
                log.error("A channel met a bug.", exc_info=error)
        self._recent[str(shown)] = True
        return shown

    async def call(self, attempt: Callable[[], Awaitable[T]], tries: int | None = None) -> T:
        """Try until it works, is refused, or has failed `tries` times."""
        failures = count(1)
        while True:
            try:
                return await attempt()
            except SlowDown as pause:
                await asyncio.sleep(pause.seconds)
            except (ChannelError, StoreError) as error:
                if isinstance(error, Refused) or (failed := next(failures)) == tries:
                    raise
                self.report(error)
                await asyncio.sleep(min(FIRST_WAIT * 2 ** min(failed - 1, 10), LONGEST_WAIT))

    async def store(self, work: Callable[[], T]) -> T:
        """Run blocking work on a new thread, and retry it for as long as the store is down."""
        return await self.call(lambda: asyncio.wrap_future(start(work)))


def _as_a_bug(error: Exception) -> WakefulError:
    """An unexpected error as the user sees it. Its message is left out, since it may hold secrets."""
    return WakefulError(f"Wakeful met a bug ({type(error).__name__}) in a chat channel. Please report it.")
