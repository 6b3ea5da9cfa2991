"""The pid file and lock by which other processes find a home's running service, and stop it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from filelock import FileLock, Timeout

from wakeful.cognition.types.errors import StoreError
from wakeful.cognition.types.frozen import Frozen

PIDFILE, LOCK = "service.json", "service.lock"
STOP_SECONDS = 60


class ServiceProcess(Frozen):
    pid: int
    url: str

    def stop(self, home: Path) -> None:
        """Send SIGTERM, and wait until the service has released its lock."""
        try:
            with suppress(psutil.NoSuchProcess):
                psutil.Process(self.pid).terminate()
            with FileLock(home / LOCK, timeout=STOP_SECONDS):
                pass
        except (psutil.AccessDenied, Timeout) as error:
            raise StoreError(f"The service, process {self.pid}, did not stop. It is safe to kill.") from error


@contextmanager
def hold_pidfile(home: Path, url: str) -> Iterator[None]:
    """Mark this process as the home's one service. Raises `StoreError` if another is running."""
    lock = FileLock(home / LOCK)
    try:
        lock.acquire(timeout=1)  # `find` in another process may hold it for a moment
    except Timeout:
        where = f" at {other.url}" if (other := find(home)) else ""
        raise StoreError(f"This home is being served already{where}. `wakeful service stop` ends that.") from None
    try:
        (home / PIDFILE).write_text(ServiceProcess(pid=os.getpid(), url=url).model_dump_json())
        yield
    finally:
        (home / PIDFILE).unlink(missing_ok=True)
        lock.release()


def find(home: Path) -> ServiceProcess | None:
    """The running service, if any. A dead process's lock is freed by the system, so a stale pid file is ignored."""
    with suppress(FileNotFoundError, ValueError):
        process = ServiceProcess.model_validate_json((home / PIDFILE).read_bytes())
        try:
            with FileLock(home / LOCK, blocking=False):
                pass
        except Timeout:
            return process
    return None
