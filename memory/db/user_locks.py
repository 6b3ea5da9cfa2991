"""Gives each user of a SQLite store a write lock of their own, as Postgres's advisory locks do."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from wakeful.cognition.types.errors import StoreError
from wakeful.memory.db.digests import digest
from wakeful.memory.db.sqlite import BUSY_SECONDS


class UserLocks(threading.local):
    """File locks, so they hold across processes and end with a killed one. A thread may take its own again."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._held: set[str] = set()

    @contextmanager
    def holding(self, user: str, seconds: float = BUSY_SECONDS) -> Iterator[None]:
        with ExitStack() as taken:
            if user not in self._held:
                taken.callback(self._acquire(user, seconds).release)
                self._held.add(user)
                taken.callback(self._held.remove, user)
            yield

    def is_free(self, user: str) -> bool:
        """Whether the lock comes free within the time that an ordinary transaction takes."""
        try:
            with self.holding(user, 0.2):
                return True
        except StoreError:
            return False

    def _acquire(self, user: str, seconds: float) -> FileLock:
        lock = FileLock(self._folder / digest(user, 8))
        try:
            lock.acquire(seconds, poll_interval=0.005)
        except Timeout as error:
            raise StoreError(f"Other work has kept {user}'s memory busy for {seconds} s. Try again.") from error
        except OSError as error:
            raise StoreError(f"Cannot write to {self._folder}: {error.strerror}.") from error
        return lock
