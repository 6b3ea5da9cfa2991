"""Nearest-neighbour search with a Chroma server that any number of processes fill, with no lock between them."""

import logging
import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from cachetools import FIFOCache
from sqlalchemy import select

from wakeful.memory.db.engine import Database
from wakeful.memory.db.scope import Scope
from wakeful.memory.db.search_schema import retired_spaces
from wakeful.memory.recall import stored_vectors as stored
from wakeful.memory.recall.chroma_server import ChromaServer, ChromaUnavailable, Collection, CollectionGone
from wakeful.memory.recall.embedders import Vector
from wakeful.memory.recall.scanner import Scanner

REST = 15.0
"""Seconds to wait before trying a failed server again."""
QUIET_SECONDS = 600.0
"""A failure this soon after another is the same outage, and is not logged again."""
TIDY_SECONDS = 60.0
MAX_KNOWN = 10_000
log = logging.getLogger("wakeful")


class SharedIndex:
    """An edition of a space is append-only, so processes that fill its collection at once write the same vectors.

    Vectors that the server lacks are scanned from SQL. While it is down, that is all of them.
    """

    def __init__(self, db: Database, server: ChromaServer) -> None:
        self.scanner = Scanner(db)
        self._db = db
        self._server = server
        self._known: FIFOCache[str, Collection | None] = FIFOCache(MAX_KNOWN)
        self._lock = threading.Lock()
        self._retry_at = self._tidy_at = -math.inf

    def nearest(self, edition: stored.Edition, vector: Vector, count: int) -> list[int]:
        found: dict[str, float] = {}
        through = 0
        if time.monotonic() >= self._retry_at:
            with suppress(ChromaUnavailable), self._backing_off():
                if time.monotonic() >= self._tidy_at:
                    self._drop_retired()
                try:
                    found, through = self._ask(edition, vector, count)
                except CollectionGone:
                    self._remember(edition.name, None)
                    found, through = self._ask(edition, vector, count)
        return stored.records_of(found | stored.scan(self._db, edition.space, through, vector, count), count)

    def fill(self, space: str) -> None:
        with suppress(ChromaUnavailable), self._backing_off():
            self._filled(stored.current_edition(self._db, space))

    def can_fill(self) -> bool:
        return self.fault() is None

    def retire(self, scope: Scope, edition: str) -> None:
        scope.add(retired_spaces, {"id": edition})

    def tidy(self) -> None:
        self.scanner.keep_only(stored.editions(self._db))
        with suppress(ChromaUnavailable), self._backing_off():
            self._drop_retired()

    def unreached(self, scope: Scope) -> list[str]:
        left = ["What the Chroma server's own files and backups keep of the vectors of a dropped collection."]
        if scope.db.value(scope.select(retired_spaces, retired_spaces.c.id).limit(1)):
            left.append("The vectors on the Chroma server, which is not answering. They are dropped when it is back.")
        return left

    def fault(self) -> str | None:
        try:
            self._server.ping()
        except ChromaUnavailable as error:
            return f"the Chroma server cannot be used: {error}"
        return None

    def close(self) -> None:
        self.scanner.keep_only(())
        self._server.close()

    @contextmanager
    def _backing_off(self) -> Iterator[None]:
        try:
            yield
        except ChromaUnavailable as error:
            if time.monotonic() > self._retry_at + QUIET_SECONDS:
                log.warning("The Chroma server cannot be used (%s). Until it can, recall scans the store.", error)
            self._retry_at, self._tidy_at = time.monotonic() + REST, -math.inf
            with self._lock:  # it may come back with less than it had
                self._known.clear()
            raise

    def _ask(self, edition: stored.Edition, vector: Vector, count: int) -> tuple[dict[str, float], int]:
        """What the server finds, and the last record that it is sure to have looked at."""
        collection = self._filled(edition)
        return (self._server.nearest(collection, vector, count), collection.through) if collection else ({}, 0)

    def _filled(self, edition: stored.Edition) -> Collection | None:
        with self._lock:
            collection = self._known.get(edition.name)
        if stored.has_after(self._db, edition.space, collection.through if collection else 0, stored.BATCH):
            self._remember(edition.name, collection := self._add_to(edition))
        return collection

    def _add_to(self, edition: stored.Edition) -> Collection | None:
        db, server, space = self._db, self._server, edition.space
        try:
            collection = self._verified(edition)
            while stored.has_after(db, space, collection.through, stored.BATCH) and (
                page := stored.page_after(db, space, collection.through)
            ):
                collection = Collection(collection.id, page.through, stored.checksum(db, space, page.through))
                server.add(collection, page.ids, page.vectors)
        finally:
            # An erasure may have dropped the collection just before this made it again.
            if is_erased := stored.current_edition(db, space) != edition:
                server.drop(edition.name)
        return None if is_erased else collection

    def _verified(self, edition: stored.Edition) -> Collection:
        """The edition's collection. It is recreated if it does not match SQL, as after a restore of either."""
        db, space, collection = self._db, edition.space, self._server.open(edition.name)
        held, through = self._server.count(collection), collection.through
        is_same_store = not through or collection.checksum == stored.checksum(db, space, through)
        if is_same_store and stored.count(db, space, through) <= held <= stored.count(db, space):
            return collection
        self._server.drop(edition.name)
        return self._server.open(edition.name)

    def _remember(self, edition: str, collection: Collection | None) -> None:
        with self._lock:
            self._known[edition] = collection

    def _drop_retired(self) -> None:
        if self._db.is_in_transaction():  # that holds one user's lock, and these rows may be anyone's
            return
        self._tidy_at = time.monotonic() + TIDY_SECONDS
        for user, edition in self._db.rows(select(*retired_spaces.c["user", "id"])):
            self._server.drop(edition)
            self._remember(edition, None)
            self._db.of(user).write(retired_spaces.delete().filter_by(user=user, id=edition))
