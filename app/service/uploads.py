"""Tracks files that are being uploaded and imported. An interrupted upload is undone completely."""

import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock, Timeout

from wakeful.app.mind import Mind
from wakeful.cognition.types.errors import NotFound, StoreError, WakefulError
from wakeful.cognition.types.frozen import Frozen
from wakeful.graphs.leases import has_running_episode
from wakeful.memory.db.scope import new_id
from wakeful.memory.importers.report import Import, ImportProgress, ImportReport

MAX_WAIT_SECONDS = 300
"""Seconds that the undo of an import waits for running turns."""
_OWNER = ".user"
"""The file that says whose upload a folder holds. No upload's name begins with a dot."""


class Cancelled(WakefulError):
    """An upload was cancelled."""


class RunningImport(Frozen):
    id: str
    name: str
    stage: Literal["uploading", "storing", "embedding", "cancelling"]
    done: int
    total: int
    """In bytes, and while embedding in records. It is 0 if it is not known."""

    def has_made(self, made: Import) -> bool:
        return _is_from(self.id, made)


@dataclass
class Upload:
    mind: Mind
    path: Path
    progress: RunningImport
    lock: FileLock
    """Held until the upload's folder is deleted. A folder with a free lock belongs to a process that died."""
    stopping: threading.Event
    is_cancelled: bool = False

    def advance(self, stage: str, done: int, total: int) -> None:
        self._check()
        if self.stopping.is_set():
            raise WakefulError("The service is stopping, so nothing of the import is kept. Send the file again.")
        self.progress = self.progress.model_copy(update={"stage": stage, "done": done, "total": total})

    def read(self, **options: Any) -> ImportReport:
        def tell(progress: ImportProgress) -> None:
            self.advance(progress.stage, progress.done, progress.total)

        report = self.mind.imports.add(self.path, progress=tell, **options)
        self._check()
        return report

    def report_by_notice(self, report: ImportReport) -> None:
        """Post the result as a notice, for a client that has disconnected."""
        text = f"The import of {self.progress.name} has ended. Records added: {report.added:,}."
        if failures := sum(skip.faulty for file in report.files for skip in file.skipped):
            text += f" Parts that could not be read: {failures:,}. Preview the file again to see which."
        _tell(self.mind, self.progress.id, text)

    def _check(self) -> None:
        if self.is_cancelled:
            raise Cancelled(f"The import of {self.progress.name} was cancelled, and nothing of it is kept.")


class Uploads:
    """Each upload has a folder under `uploads` in the home."""

    def __init__(self, mind: Mind, stopping: threading.Event) -> None:
        self._mind = mind
        self._stopping = stopping
        self._parent = mind.home / "uploads"
        self._running: dict[str, Upload] = {}

    def begin(self, mind: Mind, name: str) -> Upload:
        """Create an upload's folder and lock. The caller must call `end`."""
        id_ = new_id()
        lock, folder = self._lock(id_), self._parent / id_
        with storage_errors():
            lock.acquire()
            folder.mkdir()
            (folder / _OWNER).write_text(mind.user, encoding="utf-8")
        progress = RunningImport(id=id_, name=name, stage="uploading", done=0, total=0)
        upload = self._running[id_] = Upload(mind, folder / name, progress, lock, self._stopping)
        return upload

    def end(self, upload: Upload) -> None:
        """Delete its file, and undo its import unless that was finished."""
        try:
            self._clear(upload.progress.id, upload.mind, upload.lock, finished_too=upload.is_cancelled)
        finally:
            del self._running[upload.progress.id]

    def running(self, user: str) -> list[RunningImport]:
        own = [upload for upload in [*self._running.values()] if upload.mind.user == user]
        return [u.progress.model_copy(update={"stage": "cancelling"}) if u.is_cancelled else u.progress for u in own]

    def cancel(self, user: str, id_: str) -> None:
        if not (upload := self._running.get(id_)) or upload.mind.user != user:
            raise NotFound("That import is not running any more. If it has finished, it can be undone.")
        upload.is_cancelled = True

    def clear_abandoned(self) -> None:
        """Clear away the uploads of a process that was killed."""
        for owner in self._parent.glob(f"*/{_OWNER}"):
            id_, lock = owner.parent.name, self._lock(owner.parent.name)
            with suppress(Timeout, FileNotFoundError):  # another replica has it, or has just ended it
                lock.acquire(blocking=False)
                # After a full disk or a kill the file may be empty. Nothing had been received by then.
                mind = self._mind.for_user(owner.read_text(encoding="utf-8") or self._mind.user)
                is_finished = any(_is_from(id_, made) and made.finished for made in mind.imports.list())
                for file in () if is_finished else set(owner.parent.iterdir()) - {owner}:
                    _tell(
                        mind, id_, f"The import of {file.name} was interrupted, so none of it is kept. Send it again."
                    )
                self._clear(id_, mind, lock)

    def _lock(self, id_: str) -> FileLock:
        return FileLock(self._parent / f"{id_}.lock", thread_local=False)

    def _clear(self, id_: str, mind: Mind, lock: FileLock, *, finished_too: bool = False) -> None:
        """The folder goes last, so that if the undo fails, the next start tries it again."""
        try:
            for made in mind.imports.list():
                if _is_from(id_, made) and (finished_too or not made.finished):
                    self._wait_for_turns(mind)
                    mind.imports.undo(made.id)
            shutil.rmtree(self._parent / id_)
        finally:
            lock.release()
        Path(lock.lock_file).unlink(missing_ok=True)

    def _wait_for_turns(self, mind: Mind) -> None:
        """Wait for running turns. An undo would cancel them, since they may have read the records that it removes."""
        stores, deadline = mind.runtime.stores(mind.user), time.monotonic() + MAX_WAIT_SECONDS
        while has_running_episode(stores):
            if self._stopping.wait(0.2) or time.monotonic() > deadline:
                return


@contextmanager
def storage_errors() -> Iterator[None]:
    """Raise a failure to write the upload as a `StoreError`."""
    try:
        yield
    except OSError as error:
        raise StoreError(f"Cannot keep the upload: {error.strerror}.") from error


def _tell(mind: Mind, upload: str, text: str) -> None:
    mind.runtime.stores(mind.user).outbox.post(f"import:{upload}", "message", text, thread=None)


def _is_from(upload: str, made: Import) -> bool:
    return any(Path(path).parent.name == upload for path in made.paths)
