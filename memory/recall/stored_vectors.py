"""Packs vectors for SQL, and reads them back in pages for the indexes."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from sqlalchemy import func, select

from wakeful.memory.db.engine import Database
from wakeful.memory.db.search_schema import chunks, spaces
from wakeful.memory.recall.embedders import Vector

BATCH = 256
"""How many vectors wait before they go to Chroma. Scanning that many costs less than one upsert."""
PAGE = 4000
EDITION = spaces.c.id + func.coalesce("-" + spaces.c.edition, "")


def pack(vector: Vector) -> bytes:
    return vector.astype("<f2").tobytes()


def unpack(blobs: Iterable[bytes]) -> Vector:
    """Stored vectors as the rows of a matrix."""
    found = list(blobs)
    return np.frombuffer(b"".join(found), dtype="<f2").reshape(len(found), -1).astype(np.float32)


@dataclass(frozen=True)
class Edition:
    """A version of a space. Vectors are only added to it: deleting one starts a new edition."""

    space: str
    name: str
    """Empty if the space is gone."""


@dataclass(frozen=True)
class Page:
    """The vectors of some whole records."""

    records: list[int]
    chunks: list[int]
    vectors: Vector
    through: int
    """The last of the records."""
    is_last: bool

    @cached_property
    def ids(self) -> list[str]:
        return [f"{record}:{chunk}" for record, chunk in zip(self.records, self.chunks, strict=True)]


def page_after(db: Database, space: str, through: int, size: int = PAGE) -> Page | None:
    """`size` must be more than one record's vectors."""
    query = select(*chunks.c["record", "seq", "vector"]).where(chunks.c.space == space, chunks.c.record > through)
    if not (rows := db.rows(query.order_by(chunks.c.record).limit(size))):
        return None
    if is_full := len(rows) == size:  # the last record may have been cut in two
        rows = [row for row in rows if row.record != rows[-1].record] or rows
    records, seqs, vectors = zip(*rows, strict=True)
    return Page([*records], [*seqs], unpack(vectors), records[-1], is_last=not is_full)


def current_edition(db: Database, space: str) -> Edition:
    return Edition(space, str(db.value(select(EDITION).where(spaces.c.id == space)) or ""))


def editions(db: Database) -> set[str]:
    """The names of every user's current editions."""
    return set(db.values(select(EDITION)))


def has_after(db: Database, space: str, through: int, vectors: int) -> bool:
    """Whether the space has at least this many vectors after the record `through`."""
    query = select(chunks.c.record).where(chunks.c.space == space, chunks.c.record > through)
    return bool(db.rows(query.offset(vectors - 1).limit(1)))


def scan(db: Database, space: str, through: int, vector: Vector, most: int) -> dict[str, float]:
    """The cosines, by id, of at least the `most` closest vectors after the record `through`, read from SQL."""
    found: dict[str, float] = {}
    while page := page_after(db, space, through):
        cosines = page.vectors @ vector
        found |= {page.ids[at]: float(cosines[at]) for at in np.argsort(-cosines, kind="stable")[:most]}
        if page.is_last:
            break
        through = page.through
    return found


def count(db: Database, space: str, through: int | None = None) -> int:
    query = select(func.count()).where(chunks.c.space == space)
    return int(db.value(query if through is None else query.where(chunks.c.record <= through)))


def checksum(db: Database, space: str, record: int) -> str:
    """A digest of a record's vectors. It differs if a restored store has given that `seq` to another record."""
    query = select(chunks.c.vector).where(chunks.c.space == space, chunks.c.record == record).order_by(chunks.c.seq)
    return hashlib.blake2s(b"".join(db.values(query)), digest_size=8).hexdigest()


def records_of(found: Mapping[str, float], most: int) -> list[int]:
    """The records that the closest of these vectors belong to, closest first."""
    ranked = sorted(found, key=found.__getitem__, reverse=True)[:most]
    return list(dict.fromkeys(int(id_.partition(":")[0]) for id_ in ranked))
