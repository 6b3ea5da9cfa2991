"""Work that is begun on another core before it is needed."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Generic, TypeVar

T = TypeVar("T")


class Ahead(Generic[T]):
    """If the worker has not come to it by the time it is needed, the caller does it. So nobody waits in a queue."""

    def __init__(self, work: Callable[[], T], worker: ThreadPoolExecutor | None) -> None:
        self._work = work
        self._future: Future[T] = Future()
        if worker:
            with suppress(RuntimeError):  # the interpreter is shutting down
                self._future = worker.submit(work)

    def abandon(self) -> bool:
        """Drop the work unless it has begun, and say whether it was dropped."""
        return self._future.cancel()

    def result(self) -> T:
        return self._work() if self.abandon() else self._future.result()
