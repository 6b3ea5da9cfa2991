"""File locks that show which processes have a home open. A restore swaps its files, so it needs exclusive access."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from wakeful.cognition.types.errors import StoreError


class HomeLock:
    """Marks the home as open in this process. The system frees the lock even if the process is killed."""

    def __init__(self, home: Path) -> None:
        self._file = home / "open" / f"{os.getpid()}-{secrets.token_hex(4)}"
        self._lock = FileLock(self._file, thread_local=False)
        with opening_lock(home):
            _sweep(home)
            self._lock.acquire()

    def release(self) -> None:
        self._lock.release()
        self._file.unlink(missing_ok=True)


def opening_lock(home: Path) -> FileLock:
    """While this is held, nobody else can open the home."""
    return FileLock(home / "open.lock")


@contextmanager
def exclusive(home: Path) -> Iterator[None]:
    """Exclusive access to the home. Raises if it is open, and makes others wait to open it."""
    with opening_lock(home):
        if processes := _sweep(home):
            raise StoreError(
                f"The home {home} is open in process {', '.join(processes)}. "
                "Stop the daemon, chat or program, or close its Mind, and try again."
            )
        yield


def _sweep(home: Path) -> list[str]:
    """Remove the lock files of dead processes, and return the process ids of the rest."""
    (home / "open").mkdir(exist_ok=True)
    alive = set()
    for file in (home / "open").iterdir():
        try:
            with FileLock(file, blocking=False):
                pass
        except Timeout:
            alive.add(file.name.partition("-")[0])
        else:
            file.unlink(missing_ok=True)
    return sorted(alive)
