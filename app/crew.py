"""A bounded number of threads that work through jobs in the order that they came."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future

from wakeful.tools.threads import start


class Crew:
    """Unlike an executor's, its threads can be left behind if a job hangs. One thread gives it all its jobs."""

    def __init__(self, size: int) -> None:
        self.workers: list[Future[None]] = []
        self._size = size
        self._working = 0
        self._jobs: deque[tuple[str, Callable[[], None]]] = deque()
        self._names: set[str] = set()
        self._lock = threading.Lock()

    def give(self, name: str, job: Callable[[], None]) -> None:
        """Queue a job, unless one of that name is waiting or running. Raises what an earlier job has raised."""
        for ended in [worker for worker in self.workers if worker.done()]:
            self.workers.remove(ended)
            ended.result()
        with self._lock:
            if name in self._names:
                return
            self._names.add(name)
            self._jobs.append((name, job))
            if self._working < self._size:
                self._working += 1
                self.workers.append(start(self._work))

    def _work(self) -> None:
        while True:
            with self._lock:
                if not self._jobs:
                    self._working -= 1
                    return
                name, job = self._jobs.popleft()
            job()
            with self._lock:
                self._names.remove(name)
