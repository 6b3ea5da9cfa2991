"""One user's vectors. They live in SQL, apart for each embedder, so that two embedders are never mixed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, func, select

from wakeful.memory.schema import records
from wakeful.memory.scope import Scope, new_id
from wakeful.memory.search.embedders import Chunk, Embedding, Vector
from wakeful.memory.search.index import Index, pack, unpack
from wakeful.memory.search.schema import chunks, listings, spaces

PAGE = 64
MAX_SCAN = 4000
"""How many chunks a filtered search reads from SQL. Chroma's own filters are a hundred times slower than it is."""


@dataclass(frozen=True)
class Likeness:
    """How some records compare with a query, one row for each."""

    cosine: Vector
    tokens: Vector
    best_chunk: Vector
    closest: NDArray[np.intp]
    """Where in the text the closest chunk starts."""

    @classmethod
    def none(cls, records: int, tokens: int = 0) -> "Likeness":
        flat = np.zeros(records, dtype=np.float32)
        return cls(flat, np.zeros((records, tokens), dtype=np.float32), flat.copy(), np.zeros(records, dtype=np.intp))


class Vectors:
    """Methods raise `EmbedderUnavailable` when there is no embedder to ask."""

    def __init__(self, scope: Scope, embedding: Embedding, index: Index) -> None:
        self.embedding = embedding
        self._scope = scope
        self._index = index

    def space(self) -> str:
        """The id of this user's vectors under the current embedder."""
        embedder, probe = self.embedding.loaded()
        scope = self._scope

        def known() -> str | None:
            for row in scope.db.rows(scope.select(spaces).where(spaces.c.embedder == embedder.name)):
                if len(stored := unpack([row.probe])[0]) == len(probe) and stored @ probe > 0.98:
                    return str(row.id)
            return None

        if space := known():
            return space
        with scope.db.transaction():
            if not (space := known()):
                space = new_id()
                scope.add(spaces, {"id": space, "embedder": embedder.name, "probe": pack(probe), "through": 0})
        return space

    def catch_up(self, space: str, limit: float = math.inf) -> bool:
        """Embed about `limit` of the records that wait, and say whether that was all of them."""
        scope = self._scope
        through = select(spaces.c.through).where(spaces.c.id == space).scalar_subquery()
        waiting = (
            scope.select(listings, records.c.seq, records.c.speaker, records.c.text)
            .join(records, records.c.seq == listings.c.record)
            .where(listings.c.record > through)
            .order_by(listings.c.record)
            .limit(PAGE)
        )
        while rows := scope.db.rows(waiting):
            if limit <= 0:
                return False
            embedded = self.embedding.passages([(row.speaker or "", row.text) for row in rows])
            with scope.db.transaction():
                done = scope.db.value(select(through))  # another process may have been quicker
                if done is not None and done < rows[-1].seq:
                    new = [(row.seq, found) for row, found in zip(rows, embedded, strict=True) if row.seq > done]
                    scope.add(chunks, *(_row(space, seq, chunk) for seq, found in new for chunk in found))
                    scope.db.write(spaces.update().where(spaces.c.id == space).values(through=rows[-1].seq))
            if len(rows) < PAGE:
                break
            limit -= PAGE
        return True

    def waiting(self, space: str) -> int:
        """How many records have no vectors yet."""
        through = select(spaces.c.through).where(spaces.c.id == space).scalar_subquery()
        return int(self._scope.db.value(self._scope.select(listings, func.count()).where(listings.c.record > through)))

    def nearest(self, space: str, vector: Vector, conditions: Sequence[ColumnElement[bool]], count: int) -> list[int]:
        """The records nearest to the vector among those that meet the conditions."""
        if not conditions:
            return self._index.nearest(space, vector, count * 2)[:count]
        scope = self._scope
        allowed = scope.select(records, records.c.seq).where(*conditions)
        seqs = scope.db.values(allowed.order_by(records.c.time.desc()).limit(MAX_SCAN))
        if len(seqs) == MAX_SCAN:  # a wide filter: most of what the index finds will pass it
            near = records.c.seq.in_(self._index.nearest(space, vector, count * 10))
            seqs = seqs[: MAX_SCAN // 4] + scope.db.values(select(records.c.seq).where(near, *conditions))
        rows = scope.db.rows(
            select(chunks.c.record, chunks.c.vector).where(chunks.c.space == space, chunks.c.record.in_(seqs))
        )
        if not rows:
            return []
        order = np.argsort(-(unpack(row.vector for row in rows) @ vector), kind="stable")
        return list(dict.fromkeys(rows[at].record for at in order))[:count]

    def compare(self, space: str, seqs: Sequence[int], query: Chunk, token_weights: Vector) -> Likeness:
        rows = self._scope.db.rows(
            select(*chunks.c["record", "start", "vector", "signs"]).where(
                chunks.c.space == space, chunks.c.record.in_(seqs)
            )
        )
        likeness = Likeness.none(len(seqs), len(token_weights))
        if not rows:
            return likeness
        place = {seq: at for at, seq in enumerate(seqs)}
        owners = np.array([place[row.record] for row in rows])
        cosines = unpack(row.vector for row in rows) @ query.vector
        np.maximum.at(likeness.cosine, owners, cosines)
        best = cosines == likeness.cosine[owners]
        likeness.closest[owners[best]] = np.array([row.start for row in rows])[best]
        if len(query.tokens):
            matches = _token_matches([row.signs for row in rows], query.tokens)
            np.maximum.at(likeness.tokens, owners, matches)
            np.maximum.at(likeness.best_chunk, owners, matches @ token_weights)
        return likeness


def _row(space: str, record: int, chunk: Chunk) -> dict[str, object]:
    # The sign of each number ranks as well as the number, in a thirty-second of the room.
    signs = np.packbits(chunk.tokens > 0, axis=-1).tobytes()
    return {"space": space, "record": record, "start": chunk.start, "vector": pack(chunk.vector), "signs": signs}


def _token_matches(signs: Sequence[bytes], query: Vector) -> Vector:
    """For each chunk and query token, the best cosine with any of the chunk's tokens, estimated from their signs."""
    size = query.shape[1]
    width = math.ceil(size / 8)
    counts = np.array([len(blob) // width for blob in signs])
    matches = np.zeros((len(signs), len(query)), dtype=np.float32)
    if counts.any():
        packed = np.frombuffer(b"".join(signs), dtype=np.uint8).reshape(-1, width)
        sums = np.concatenate(
            [
                np.unpackbits(packed[at : at + 1024], axis=1, count=size).astype(np.float32) @ query.T
                for at in range(0, len(packed), 1024)
            ]
        )
        best = np.maximum.reduceat(sums, (np.cumsum(counts) - counts)[counts > 0])
        # A unit vector's product with its own signs is about 0.8 of the square root of its size.
        matches[counts > 0] = (2 * best - query.sum(axis=1)) / (0.8 * math.sqrt(size))
    return matches
