"""Nearest-neighbour search in the home: a scan of a user's vectors while they are few, and then Chroma."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from wakeful.cognition.types.errors import StoreError, explain
from wakeful.memory.db.engine import Database
from wakeful.memory.db.scope import Scope
from wakeful.memory.recall import stored_vectors as stored
from wakeful.memory.recall.chroma import Chroma, remove
from wakeful.memory.recall.embedders import Vector
from wakeful.memory.recall.scanner import Scanner

MIN_INDEXED = 10_000
"""Scanning fewer vectors is as quick as asking Chroma, and saves the second that it takes to import."""
MAX_INDEXED = 500_000
"""Chroma holds 2.4 KB in memory for each vector, and a scan 0.4. So a user with more than this is scanned too."""
STEP = 300
"""How many vectors go to Chroma at once. It holds Python's global lock meanwhile, which stops every other thread."""
MAX_OPEN = 8
"""An open Chroma folder has threads of its own, and all its vectors in memory."""
log = logging.getLogger("wakeful")


class LocalIndex:
    """Each edition of a space has a folder, which a background thread fills. Until then, searches scan.

    Two processes on one folder corrupt it, so only the holder of a file lock opens any. The others scan.
    """

    def __init__(self, db: Database, folder: Path) -> None:
        self.scanner = Scanner(db)
        self._db = db
        self._folder = folder
        self._ownership = FileLock(folder.with_suffix(".lock"), blocking=False, thread_local=False)
        self._chromas: dict[str, Chroma] = {}
        self._too_large: set[str] = set()
        self._fillers: dict[str, threading.Thread] = {}
        self._closed = threading.Event()
        self._lock = threading.Lock()
        """Only for the attributes above. No search or write runs under it."""

    def nearest(self, edition: stored.Edition, vector: Vector, count: int) -> list[int]:
        space = edition.space
        if chroma := self._chroma(edition):
            with self._clearing_if_damaged(chroma):
                through = self._through(space, chroma)
                if stored.has_after(self._db, space, through, stored.BATCH):
                    self._start_filling(edition, chroma)
                if through and not stored.has_after(self._db, space, through, stored.PAGE):
                    found = chroma.nearest(vector, count) | stored.scan(self._db, space, through, vector, count)
                    return stored.records_of(found, count)
        return self.scanner.nearest(edition, vector, count)

    def fill(self, space: str) -> None:
        edition = stored.current_edition(self._db, space)
        if chroma := self._chroma(edition):
            self._start_filling(edition, chroma).join()

    def retire(self, scope: Scope, edition: str) -> None:
        """`tidy` needs no list: it sees which folders are left over."""

    def tidy(self) -> None:
        """Delete the folders of old editions, even one that another process has open: it will not use it again."""
        with self._lock:
            known = dict(self._chromas)
        paths = [*self._folder.glob("*")]  # before the editions are read, so that a newer one is not among them
        editions = stored.editions(self._db)
        self.scanner.keep_only(editions)
        for edition in known.keys() - editions:
            with self._lock:
                self._chromas.pop(edition, None)
                filler = self._fillers.pop(edition, None)
            if filler:
                filler.join()
            known[edition].clear()
        for path in paths:
            if path.name not in editions:
                remove(path)

    def unreached(self, scope: Scope) -> list[str]:
        paths = [] if self._db.is_in_transaction() else [*self._folder.glob("*")]  # `tidy` runs after the commit
        left = sorted({path.name for path in paths} - stored.editions(self._db))
        elsewhere = [] if self._db.path else ["The vectors in the Chroma folders of other homes that use this store."]
        return [*(f"The old vectors in chroma/{name}, which could not be deleted." for name in left), *elsewhere]

    def can_fill(self) -> bool:
        """Become the owner of the folder, if nobody else is."""
        with self._lock, suppress(Timeout):
            if not self._ownership.is_locked:
                self._ownership.acquire()
        return self._ownership.is_locked

    def fault(self) -> str | None:
        """A damaged folder is rebuilt without anyone's help."""
        return None

    def close(self) -> None:
        self._closed.set()
        for filler in list(self._fillers.values()):
            filler.join()
        for chroma in list(self._chromas.values()):
            with self._clearing_if_damaged(chroma):
                chroma.close()
        self.scanner.keep_only(())
        self._ownership.release()

    def _chroma(self, edition: stored.Edition) -> Chroma | None:
        """None if the space has too few or too many vectors for Chroma, or another process owns the folder."""
        space, name = edition.space, edition.name
        if chroma := self._chromas.get(name):
            return chroma
        if name in self._too_large or not (stored.has_after(self._db, space, 0, MIN_INDEXED) and self.can_fill()):
            return None
        if stored.has_after(self._db, space, 0, MAX_INDEXED):
            self._too_large.add(name)
            remove(self._folder / name)
            return None
        self.tidy()  # another process may have ended the edition before this one
        with self._lock:
            return self._chromas.setdefault(name, Chroma(self._folder / name))

    def _through(self, space: str, chroma: Chroma) -> int:
        if not chroma.last_used:
            self._make_room()
        return chroma.through(partial(stored.count, self._db, space))

    def _make_room(self) -> None:
        opened = [chroma for chroma in list(self._chromas.values()) if chroma.last_used]
        for chroma in sorted(opened, key=lambda chroma: -chroma.last_used)[MAX_OPEN - 1 :]:
            chroma.close()

    def _start_filling(self, edition: stored.Edition, chroma: Chroma) -> threading.Thread:
        with self._lock:
            if not ((filler := self._fillers.get(edition.name)) and filler.is_alive()):
                filler = threading.Thread(target=self._fill, args=(edition, chroma), name="wakeful-index")
                self._fillers[edition.name] = filler
                filler.start()
            return filler

    def _fill(self, edition: stored.Edition, chroma: Chroma) -> None:
        """It stops after a page when the program ends. What is left, or fails, is taken up at a later search."""
        space = edition.space
        with suppress(StoreError), self._clearing_if_damaged(chroma):
            while page := stored.page_after(self._db, space, after := self._through(space, chroma), STEP):
                started = time.monotonic()
                chroma.add(page, after)
                if stored.current_edition(self._db, space) != edition:  # an erasure has come meanwhile
                    chroma.clear()
                    return
                if page.is_last or not threading.main_thread().is_alive():
                    return
                if self._closed.wait(time.monotonic() - started):  # other threads get half of the time
                    return

    @contextmanager
    def _clearing_if_damaged(self, chroma: Chroma) -> Iterator[None]:
        try:
            yield
        except (StoreError, KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # noqa: BLE001 (Chroma's Rust core panics with a BaseException)
            log.warning("The vector index is damaged (%s) and will be rebuilt from the store.", explain(error, 160))
            chroma.clear()
