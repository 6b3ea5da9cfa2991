"""How other processes know that a home's service is running, and where."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import psutil
from filelock import FileLock, Timeout

from wakeful.cognition.types.errors import StoreError
from wakeful.cognition.types.frozen import Frozen

if TYPE_CHECKING:
    from wakeful.app.mind import Mind

PATIENCE = 60


class Presence(Frozen):
    pid: int
    url: str


@contextmanager
def announced(home: Path, url: str) -> Iterator[None]:
    lock = FileLock(home / "service.lock")
    try:
        lock.acquire(timeout=1)  # someone may be looking at it
    except Timeout:
        where = f" at {other.url}" if (other := find(home)) else ""
        raise StoreError(f"This home is being served already{where}. `wakeful service stop` ends that.") from None
    try:
        (home / "service.json").write_text(Presence(pid=os.getpid(), url=url).model_dump_json())
        yield
    finally:
        (home / "service.json").unlink(missing_ok=True)
        lock.release()


def find(home: Path) -> Presence | None:
    """The system frees the lock of a process that has died, so a file that it left behind misleads nobody."""
    with suppress(FileNotFoundError, ValueError):
        presence = Presence.model_validate_json((home / "service.json").read_bytes())
        try:
            with FileLock(home / "service.lock", blocking=False):
                pass
        except Timeout:
            return presence
    return None


def stop(home: Path, presence: Presence) -> None:
    """Ask the service to stop, and wait until it has."""
    try:
        with suppress(psutil.NoSuchProcess):
            psutil.Process(presence.pid).terminate()
        with FileLock(home / "service.lock", timeout=PATIENCE):
            pass
    except (psutil.AccessDenied, Timeout) as error:
        raise StoreError(f"The service, process {presence.pid}, did not stop. It is safe to kill.") from error


def link(mind: "Mind", url: str) -> str:
    """An address that signs the mind's user in, once, within a quarter of an hour."""
    return f"{url}/ui/enter?token={mind.runtime.credentials(mind.user).issue('link').secret}"
