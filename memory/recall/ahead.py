"""Work that is begun on another core before it is needed."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import suppress
from typing import Generic, TypeVar

T = TypeVar("T")


class Ahead(Generic[T]):
    """If the worker has not come to it by the time it is needed, the caller does it. So nobody waits in a queue."""

    def __init__(self, work: Callable[[], T], worker: Executor | None) -> None:
        self._work = work
        self._future: Future[T] | None = None
        if worker:
            with suppress(RuntimeError):  # the worker, or the interpreter, is shutting down
                self._future = worker.submit(work)

    def result(self) -> T:
        return self._work() if self._future is None or self._future.cancel() else self._future.result()
