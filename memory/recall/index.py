"""Nearest-neighbour search: Chroma for the rows that it has, and an exact scan for the rest."""

import threading
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
from cachetools import LRUCache
from sqlalchemy import select

from wakeful.cognition.types.errors import StoreError
from wakeful.memory.db.engine import Database
from wakeful.memory.db.scope import Scope
from wakeful.memory.db.search_schema import spaces
from wakeful.memory.recall import stored_vectors as stored
from wakeful.memory.recall.chroma import Chroma
from wakeful.memory.recall.embedders import Vector
from wakeful.memory.recall.scanner import Scanner
from wakeful.memory.recall.stored_vectors import BATCH

MAX_SPACES = 64


class Index(Protocol):
    """A vector index, shared by all users of one `Mind`. A space is one user's vectors under one embedder."""

    scanner: Scanner
    """For searches among some of a space's records."""

    def nearest(self, space: str, vector: Vector, count: int) -> list[int]:
        """The records with the chunks nearest to the vector, nearest first."""

    def retire(self, scope: Scope, space: str) -> None:
        """Note that a space is deleted, in the transaction that deletes it."""

    def purge(self) -> None:
        """Drop the vectors of deleted spaces: now, or as soon as they can be reached."""

    def tidy(self) -> None:
        """Finish any purge that had to wait."""

    def unreached(self, scope: Scope) -> list[str]:
        """Where a user's erased vectors may outlast a purge."""

    def clear(self) -> bool:
        """Prepare for a rebuild, and return whether this process can rebuild it now."""

    def fault(self) -> str | None:
        """Why Chroma cannot be used, if the operator has to act."""

    def close(self) -> None: ...


@dataclass
class _Tail:
    """A cache of the vectors of one space that Chroma does not have.

    For a process that does not own the folder, that is all of them. Without the cache, its turns take 13% more CPU at
    3,000 records, and the cost grows with their number.
    """

    in_chroma: int | None = None
    """How many vectors Chroma has before these. None until it has been asked."""
    through: int = 0
    """The last record that is in Chroma or here."""
    ids: list[str] = field(default_factory=list)
    parts: list[Vector] = field(default_factory=list)


class LocalIndex:
    """An `Index` on Chroma in a folder of the home."""

    def __init__(self, db: Database, chroma: Chroma) -> None:
        self.scanner = Scanner(db)
        self._db = db
        self._chroma = chroma
        self._tails: LRUCache[str, _Tail] = LRUCache(MAX_SPACES)
        self._lock = threading.Lock()

    def nearest(self, space: str, vector: Vector, count: int) -> list[int]:
        with self._db.reserved(), self._lock:
            self._purge_if_asked()
            try:
                found = self._search(space, vector, count)
            except (StoreError, KeyboardInterrupt, SystemExit):
                raise
            except BaseException as error:  # noqa: BLE001 (Chroma's Rust core panics with a BaseException)
                self._recover(error)
                found = self._search(space, vector, count, chroma=False)
        return stored.records_of(found, count)

    def retire(self, scope: Scope, space: str) -> None:
        """A purge takes the whole folder, so it needs no list."""

    def unreached(self, scope: Scope) -> list[str]:
        return [] if self._db.path else ["The vectors in the Chroma folders of other homes that use this store."]

    def fault(self) -> str | None:
        """A damaged folder is rebuilt without anyone's help."""
        return None

    def clear(self) -> bool:
        """Forget everything, and say whether that included the Chroma folder, which another process may own."""
        with self._lock:
            self._tails.clear()
            if owned := self._chroma.own():
                self._chroma.clear()
            return owned

    def purge(self) -> None:
        """Chroma only marks what is deleted, so erased vectors go by throwing its folder away, whoever owns it."""
        self.scanner.clear()
        with self._lock:
            self._tails.clear()
            self._chroma.ask_for_purge()

    def tidy(self) -> None:
        with self._lock:
            self._purge_if_asked()

    def close(self) -> None:
        self.scanner.clear()
        with self._lock:
            self._tails.clear()
            self._chroma.close()

    def _purge_if_asked(self) -> None:
        if self._chroma.purge_if_asked():
            self._tails.clear()

    def _recover(self, error: BaseException) -> None:
        self._tails.clear()
        if self._chroma.own():
            self._chroma.discard(error)

    def _search(self, space: str, vector: Vector, count: int, *, chroma: bool = True) -> dict[str, float]:
        tail = self._tails.setdefault(space, _Tail())
        while True:
            if chroma and tail.in_chroma is None and self._worth_indexing(space, tail) and self._chroma.own():
                tail = self._tails[space] = self._after_chroma(space)
            more = self._read_on(space, tail)
            if tail.in_chroma is not None and len(tail.ids) >= BATCH:
                self._chroma.add(space, tail.ids, np.concatenate(tail.parts), tail.through)
                tail.in_chroma += len(tail.ids)
                tail.ids, tail.parts = [], []
            if not more:
                break
        found = dict(self._chroma.nearest(space, vector, count)) if tail.in_chroma else {}
        if tail.ids:
            cosines = np.concatenate([part @ vector for part in tail.parts])
            found |= stored.closest(tail.ids, cosines, count)
        return found

    def _worth_indexing(self, space: str, tail: _Tail) -> bool:
        return len(tail.ids) >= BATCH if tail.through else stored.has_batch_after(self._db, space, 0)

    def _after_chroma(self, space: str) -> _Tail:
        """Start from what Chroma holds, if that is exactly what SQL says it should."""
        through, held = self._chroma.extent(space)
        if not held:  # a new space may be in the place of one that another process has dropped
            self._chroma.keep_only({space, *self._db.values(select(spaces.c.id))})
        if held == stored.count(self._db, space, through):
            return _Tail(in_chroma=held, through=through)
        self._chroma.drop(space)
        return _Tail(in_chroma=0)

    def _read_on(self, space: str, tail: _Tail) -> bool:
        """Load the next vectors from SQL, and say whether there may be more."""
        if not (page := stored.page_after(self._db, space, tail.through)):
            return False
        tail.through = page.through
        tail.ids += page.ids
        tail.parts.append(page.vectors)
        if len(tail.parts) > 1 and len(tail.parts[-2]) < BATCH:
            tail.parts[-2:] = [np.concatenate(tail.parts[-2:])]
        return not page.is_last
