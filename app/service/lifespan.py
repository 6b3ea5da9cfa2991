"""`Service`: the state that all requests share, with the start and stop of the heartbeat and of running turns."""

import asyncio
import logging
import threading
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import Future
from contextlib import asynccontextmanager
from typing import Any, TypeVar

from wakeful.app.channels.registry import open_channels
from wakeful.app.channels.runner import run_channels
from wakeful.app.mind import Mind
from wakeful.app.scheduler import run_scheduler
from wakeful.app.service.auth import Access
from wakeful.app.service.live import Live
from wakeful.app.service.metrics import Metrics
from wakeful.app.service.throttle import too_many
from wakeful.app.service.uploads import Uploads
from wakeful.cognition.types.errors import WakefulError
from wakeful.cognition.types.timers import Notice
from wakeful.tools.threads import start

T = TypeVar("T")
log = logging.getLogger("wakeful.service")
MAX_TURNS = 32
"""How many turns one user may have in progress."""
GRACE_SECONDS = 20
"""Seconds that running turns get at shutdown. One that takes longer is cancelled, and a heartbeat finishes it later."""


class Service:
    def __init__(self, mind: Mind) -> None:
        self.mind = mind
        self.settings = mind.runtime.settings.service
        self.access = Access(mind)
        self.metrics = Metrics()
        self.live = Live()
        self._channels = open_channels(mind.runtime.settings.telegram)
        self.stopping = threading.Event()
        self.uploads = Uploads(mind, self.stopping)
        self.has_heartbeat = True
        self._turns: dict[asyncio.Future[Any], str] = {}
        self.metrics.turns_running.set_function(lambda: len(self._turns))

    def start_turn(self, user: str, turn: Callable[[], Awaitable[T]]) -> asyncio.Future[T]:
        """Run a turn in its own task, so that it is finished and stored even if the client disconnects."""
        if Counter(self._turns.values())[user] >= MAX_TURNS:
            raise too_many(f"turns at once: the limit is {MAX_TURNS}", 5)
        task = asyncio.ensure_future(turn())
        self._turns[task] = user
        task.add_done_callback(self._ended)
        return task

    async def run_turn(self, user: str, turn: Callable[[], Awaitable[T]]) -> T:
        return await self.wait_for(self.start_turn(user, turn))

    async def wait_for(self, turn: asyncio.Future[T]) -> T:
        await asyncio.wait([turn])  # which, unlike awaiting it, leaves the turn running if the request is cancelled
        if turn.cancelled():
            raise WakefulError("The service is stopping. What it had accepted is stored, and a heartbeat finishes it.")
        return turn.result()

    async def drain(self) -> None:
        """Wait for the running turns, and cancel those that outlast `GRACE_SECONDS`."""
        self.stopping.set()
        if self._turns:
            for unfinished in (await asyncio.wait(self._turns, timeout=GRACE_SECONDS))[1]:
                unfinished.cancel()
            await asyncio.gather(*self._turns, return_exceptions=True)

    @asynccontextmanager
    async def lifespan(self) -> AsyncIterator[None]:
        try:
            await asyncio.to_thread(self.uploads.clear_abandoned)
        except (WakefulError, OSError) as error:  # the next start tries again
            log.warning("An interrupted upload could not be cleared away: %s", error)
        watchers, stop = self.mind.runtime.watchers, threading.Event()
        watchers += self.metrics.watch, self.live.watch
        heartbeat = start(lambda: run_scheduler(self.mind, stop, self._log_notice, self._log_error))
        heartbeat.add_done_callback(self._heartbeat_ended)
        chats = start(lambda: run_channels(self.mind.runtime, self._channels, stop, self._log_error))
        try:
            yield
        finally:
            stop.set()
            await asyncio.gather(self.drain(), *map(asyncio.wrap_future, (heartbeat, chats)), return_exceptions=True)
            watchers.remove(self.metrics.watch)
            watchers.remove(self.live.watch)

    def _ended(self, task: asyncio.Future[Any]) -> None:
        del self._turns[task]
        if not task.cancelled() and (error := task.exception()) and not isinstance(error, WakefulError):
            log.error("A turn failed.", exc_info=error)

    def _log_notice(self, mind: Mind, notice: Notice) -> None:
        log.info("notice", extra={"user": mind.user, "kind": notice.kind})

    def _log_error(self, error: WakefulError) -> None:
        self.metrics.heartbeat_errors.inc()
        log.warning(str(error))

    def _heartbeat_ended(self, heartbeat: Future[None]) -> None:
        """Make `/ready` fail from now on, so that the service's supervisor restarts it."""
        self.has_heartbeat = False
        if error := heartbeat.exception():
            log.error("The heartbeat has stopped.", exc_info=error)
