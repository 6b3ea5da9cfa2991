"""Finds the records that are nearest to one query, and scores candidates against it."""

import math
from collections.abc import Sequence
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Text, func, select

from wakeful.cognition.ranking.calibration import Calibration
from wakeful.cognition.ranking.pool import Similarity
from wakeful.memory.db.dialect import Conditions
from wakeful.memory.db.schema import records
from wakeful.memory.db.scope import Scope
from wakeful.memory.db.search_schema import chunks
from wakeful.memory.recall.embedders import SMALL_PRODUCT, Chunk, Vector, unit
from wakeful.memory.recall.index import Index
from wakeful.memory.recall.scanner import Seqs
from wakeful.memory.recall.stored_vectors import current_edition, unpack

FEW = 2000
"""A filtered search reads the vectors of up to this many records from SQL. More are first narrowed down in memory."""
MANY = 10_000
"""If this many records pass a filter, the search ranks all records first, and then filters the nearest."""
SPARE = 200
"""How many extra records are read from SQL, since the vectors in memory are rounded."""
MAX_COMPARED = 16
"""A record with more chunks than this is scored by only its `NEAREST_CHUNKS` nearest to the query."""
NEAREST_CHUNKS = 4


class VectorSearch:
    """One query in one space. `reliability` is how far the embedder can be trusted for this query."""

    def __init__(self, scope: Scope, index: Index, space: str, query: Chunk, reliability: float) -> None:
        self.query = query
        self._scope = scope
        self._index = index
        self._edition = current_edition(scope.db, space)
        self._reliability = reliability

    def nearest(self, conditions: Conditions, count: int) -> list[int]:
        """The records nearest to the query among those that meet the conditions. With conditions, it is exact."""
        vector = self.query.vector
        if not conditions:
            return self._index.nearest(self._edition, vector, count * 2)[:count]
        seqs = self._shortlist(conditions, count + SPARE).tolist()
        if not (rows := self._chunks(seqs, "record", "vector")):
            return []
        order = np.argsort(-(unpack(row.vector for row in rows) @ vector), kind="stable")
        return list(dict.fromkeys(rows[at].record for at in order))[:count]

    def compare(self, seqs: Sequence[int], token_weights: Vector, scale: Calibration) -> Similarity:
        """Score records, whose `seqs` are in rising order, against the query. One that has no vector yet scores 0."""
        if not (rows := self._chunks_to_compare(seqs)):
            return Similarity.none(len(seqs))
        owners, starts, blobs, signs = zip(*rows, strict=True)
        present, firsts, counts = np.unique(np.searchsorted(seqs, owners), return_index=True, return_counts=True)

        def for_all(values: NDArray[Any]) -> NDArray[Any]:
            filled = np.zeros((len(seqs), *values.shape[1:]), dtype=values.dtype)
            filled[present] = values
            return filled

        query, vectors = self.query, unpack(blobs)
        cosines = scale.level(np.vecdot(vectors, query.vector))
        best = np.lexsort((-cosines, np.repeat(present, counts)))[firsts]
        matches = scale.level(_token_matches(signs, query.tokens))
        whole = vectors if len(present) == len(rows) else unit(np.add.reduceat(vectors, firsts))
        return Similarity(
            reliability=self._reliability,
            vectors=for_all(whole / math.sqrt(1 - scale.floor)),
            cosine=for_all(cosines[best]),
            closest=for_all(np.array(starts)[best]),
            tokens=for_all(np.maximum.reduceat(matches, firsts)),
            token_weights=token_weights,
            words=query.words,
            passage=for_all(np.maximum.reduceat(matches @ token_weights, firsts)),
        )

    def _shortlist(self, conditions: Conditions, count: int) -> Seqs:
        """The records that meet the conditions: all of a few, or else about the nearest `count`."""
        scanner, passing = self._index.scanner, self._passing(conditions, MANY)
        if len(passing) <= FEW:
            return passing
        if len(passing) < MANY:
            return scanner.ranked(self._edition, self.query.vector, passing)[:count]
        ranked = scanner.ranked(self._edition, self.query.vector)
        # Testing every record is slow, and with so wide a filter enough of the nearest usually pass.
        passing = self._passing([*conditions, self._scope.among(records.c.seq, ranked[: count * 10].tolist())])
        if len(passing) < count:
            passing = self._passing(conditions)
        return ranked[np.isin(ranked, passing)][:count]

    def _passing(self, conditions: Conditions, limit: int | None = None) -> Seqs:
        """The records that meet the conditions. They come as one string, which is several times faster than rows."""
        found = self._scope.select(records, records.c.seq).where(*conditions).limit(limit).subquery()
        joined = self._scope.db.value(select(func.aggregate_strings(found.c.seq.cast(Text), ",")))
        return np.fromstring(joined or "", dtype=np.int64, sep=",")

    def _chunks(self, seqs: Sequence[int], *names: str) -> Sequence[Any]:
        query = self._scope.select(chunks, *chunks.c[names]).where(chunks.c.space == self._edition.space)
        return self._scope.db.rows(query.where(self._scope.among(chunks.c.record, seqs)).order_by(chunks.c.record))

    def _chunks_to_compare(self, seqs: Sequence[int]) -> Sequence[Any]:
        scope, names = self._scope, ("record", "start", "vector", "signs")
        found = select(chunks.c.record).where(chunks.c.space == self._edition.space, scope.among(chunks.c.record, seqs))
        long = scope.db.values(found.group_by(chunks.c.record).having(func.count() > MAX_COMPARED))
        rows = [*self._chunks(sorted({*seqs} - {*long}), *names)]
        if long:
            nearest = self._index.scanner.nearest_chunks(self._edition, self.query.vector, long, NEAREST_CHUNKS)
            rows += scope.db.rows(scope.lookup(chunks.c.seq, nearest, *chunks.c[names]))
        return sorted(rows, key=itemgetter(0))


def _token_matches(signs: Sequence[bytes], query: Vector) -> Vector:
    """For each chunk and query token, the best cosine with any of the chunk's tokens, estimated from their signs."""
    size = query.shape[1]
    width = math.ceil(size / 8)
    counts = np.array([len(blob) // width for blob in signs])
    matches = np.zeros((len(signs), len(query)), dtype=np.float32)
    if counts.any() and len(query):
        bits = np.unpackbits(np.frombuffer(b"".join(signs), dtype=np.uint8)).reshape(-1, width * 8)[:, :size]
        step, across = max(SMALL_PRODUCT // query.size, 1), np.ascontiguousarray(query.T)
        sums = np.concatenate([bits[at : at + step].astype(np.float32) @ across for at in range(0, len(bits), step)])
        best = np.maximum.reduceat(sums, (np.cumsum(counts) - counts)[counts > 0])
        # A unit vector's product with its own signs is about 0.8 of the square root of its size.
        matches[counts > 0] = (2 * best - query.sum(axis=1)) / (0.8 * math.sqrt(size))
    return matches
