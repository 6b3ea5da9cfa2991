"""Nearest-neighbour search: Chroma for the rows that it has, and an exact scan for the rest."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from sqlalchemy import bindparam, func, select

from wakeful.cognition.errors import StoreError
from wakeful.memory.database import Database
from wakeful.memory.prepared import Prepared
from wakeful.memory.search.chroma import Chroma
from wakeful.memory.search.embedders import Vector
from wakeful.memory.search.schema import chunks, spaces

BATCH = 256
"""How many vectors wait before they go to Chroma. Scanning that many costs less than one upsert."""
MAX_SPACES = 64
PAGE = 4000

_AFTER = Prepared(
    select(chunks.c.record, chunks.c.seq, chunks.c.vector)
    .where(chunks.c.space == bindparam("space"), chunks.c.record > bindparam("through"))
    .order_by(chunks.c.record)
    .limit(PAGE)
)


def pack(vector: Vector) -> bytes:
    return vector.astype("<f2").tobytes()


def unpack(blobs: Iterable[bytes]) -> Vector:
    """Stored vectors as the rows of a matrix."""
    found = list(blobs)
    return np.frombuffer(b"".join(found), dtype="<f2").reshape(len(found), -1).astype(np.float32)


@dataclass
class _Tail:
    """The vectors of one space that Chroma does not have."""

    in_chroma: int | None = None
    """How many vectors Chroma has before these. None until it has been asked."""
    through: int = 0
    """The last record that is in Chroma or here."""
    ids: list[str] = field(default_factory=list)
    parts: list[Vector] = field(default_factory=list)


class Index:
    """Shared by every user of one `Mind`."""

    def __init__(self, db: Database, chroma: Chroma) -> None:
        self._db = db
        self._chroma = chroma
        self._tails: dict[str, _Tail] = {}
        self._lock = threading.Lock()

    def nearest(self, space: str, vector: Vector, count: int) -> list[int]:
        """The records with the chunks nearest to the vector, nearest first."""
        with self._lock:
            if self._chroma.obey_purge():
                self._tails.clear()
            try:
                found = self._search(space, vector, count)
            except (StoreError, KeyboardInterrupt, SystemExit):
                raise
            except BaseException as error:  # noqa: BLE001 (Chroma's Rust core panics with a BaseException)
                self._recover(error)
                found = self._search(space, vector, count, chroma=False)
        ranked = sorted(found, key=lambda pair: -pair[1])[:count]
        return list(dict.fromkeys(int(id_.partition(":")[0]) for id_, _ in ranked))

    def clear(self) -> bool:
        """Forget everything, and say whether that included the Chroma folder, which another process may own."""
        with self._lock:
            self._tails.clear()
            if owned := self._chroma.own():
                self._chroma.clear()
            return owned

    def purge(self) -> None:
        """Chroma only marks what is deleted, so erased vectors go by throwing its folder away, whoever owns it."""
        with self._lock:
            self._tails.clear()
            self._chroma.ask_for_purge()

    def close(self) -> None:
        with self._lock:
            self._tails.clear()
            self._chroma.close()

    def _recover(self, error: BaseException) -> None:
        self._tails.clear()
        if self._chroma.own():
            self._chroma.discard(error)

    def _search(self, space: str, vector: Vector, count: int, *, chroma: bool = True) -> list[tuple[str, float]]:
        tail = self._tails[space] = self._tails.pop(space, _Tail())
        if len(self._tails) > MAX_SPACES:
            del self._tails[next(iter(self._tails))]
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
        found = self._chroma.nearest(space, vector, count) if tail.in_chroma else []
        if tail.ids:
            cosines = np.concatenate([part @ vector for part in tail.parts])
            found += [(tail.ids[at], float(cosines[at])) for at in np.argsort(-cosines, kind="stable")[:count]]
        return found

    def _worth_indexing(self, space: str, tail: _Tail) -> bool:
        if tail.through:
            return len(tail.ids) >= BATCH
        return (
            self._db.value(select(chunks.c.seq).where(chunks.c.space == space).offset(BATCH - 1).limit(1)) is not None
        )

    def _after_chroma(self, space: str) -> _Tail:
        """Start from what Chroma holds, if that is exactly what SQL says it should."""
        through, held = self._chroma.extent(space)
        if not held:  # a new space may be in the place of one that another process has dropped
            self._chroma.keep_only({space, *self._db.values(select(spaces.c.id))})
        if held == self._db.value(select(func.count()).where(chunks.c.space == space, chunks.c.record <= through)):
            return _Tail(in_chroma=held, through=through)
        self._chroma.drop(space)
        return _Tail(in_chroma=0)

    def _read_on(self, space: str, tail: _Tail) -> bool:
        """Load the next vectors from SQL, and say whether there may be more."""
        rows = self._db.read(_AFTER, space=space, through=tail.through)
        more = len(rows) == PAGE
        if more:  # the last record may have been cut in two
            rows = [row for row in rows if row.record != rows[-1].record]
        if rows:
            tail.through = rows[-1].record
            tail.ids += [f"{row.record}:{row.seq}" for row in rows]
            tail.parts.append(unpack(row.vector for row in rows))
            if len(tail.parts) > 1 and len(tail.parts[-2]) < BATCH:
                tail.parts[-2:] = [np.concatenate(tail.parts[-2:])]
        return more
