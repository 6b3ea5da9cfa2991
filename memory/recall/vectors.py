"""Embeds, stores and compares one user's vectors. Each embedder's are in a space of their own, so none are mixed."""

import math
from collections.abc import Collection, Container, Mapping, Sequence
from contextlib import suppress
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Select, Text, func, select

from wakeful.cognition.ranking.pool import Similarity
from wakeful.cognition.types.records import Record
from wakeful.memory.db.dialect import Conditions
from wakeful.memory.db.schema import records
from wakeful.memory.db.scope import Scope, new_id
from wakeful.memory.db.search_schema import chunks, listings, sentence_vectors, spaces
from wakeful.memory.recall.embedders import SMALL_PRODUCT, Chunk, EmbedderUnavailable, Vector, unit
from wakeful.memory.recall.embedding import Embedding
from wakeful.memory.recall.index import Index
from wakeful.memory.recall.scanner import Seqs
from wakeful.memory.recall.stored_vectors import EDITION, pack, unpack

PAGE = 64
MIN_BATCH = 8
"""How many records may wait to be embedded together. Embedding them in every turn takes 7% more CPU a turn."""
FEW = 2000
"""A filtered search reads the vectors of up to this many records from SQL. More are first narrowed down in memory."""
MANY = 10_000
"""If this many records pass a filter, it is tried on the nearest before it is tried on all."""
LONG, NEAREST = 16, 4
"""A record with more chunks than the first is compared with the query by only so many: its nearest."""
SPARE = 200
"""How many more records than are wanted are read from SQL, since the vectors in memory are rounded."""

Embedded = tuple[str | None, dict[int, list[Chunk]]]
"""A space, and the chunks of some records, by `seq`."""


class Vectors:
    """Methods raise `EmbedderUnavailable` when there is no embedder to ask."""

    def __init__(self, scope: Scope, embedding: Embedding, index: Index) -> None:
        self.embedding = embedding
        self._scope = scope
        self.index = index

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

    def catch_up(
        self, space: str, limit: float = math.inf, unneeded: Container[int] = (), patience: float | None = None
    ) -> bool:
        """Embed about `limit` of the records that wait, and say whether that was all that are needed.

        A few `unneeded` ones, such as those that the prompt shows anyway, may wait to be stored together.
        """
        scope = self._scope
        page = self._select_waiting(space, *records.c["seq", "speaker", "text"])
        page = page.join(records, records.c.seq == listings.c.record).order_by(listings.c.record).limit(PAGE)
        while rows := scope.db.rows(page):
            if len(rows) < MIN_BATCH and all(row.seq in unneeded for row in rows):
                break
            if limit <= 0:
                return False
            embedded = self.embedding.passages([(row.speaker or "", row.text) for row in rows])
            with scope.db.transaction(durable=False, patience=patience):  # what is lost is embedded again
                if scope.db.rows(page)[: len(rows)] != rows:  # another process was quicker, or an erasure came
                    continue
                scope.add(
                    chunks, *(_row(space, row.seq, c) for row, its in zip(rows, embedded, strict=True) for c in its)
                )
                scope.db.write(scope.update(spaces).where(spaces.c.id == space).values(through=rows[-1].seq))
            if len(rows) < PAGE:
                break
            limit -= PAGE
        return True

    def waiting(self, space: str) -> int:
        """How many records have no vectors yet."""
        return int(self._scope.db.value(self._select_waiting(space, func.count())))

    def remove(self, seqs: Collection[int]) -> None:
        scope = self._scope
        for space, edition in scope.db.rows(scope.select(spaces, spaces.c.id, EDITION)) if seqs else ():
            if scope.delete_each(chunks.c.record, seqs, chunks.c.space == space):
                scope.db.write(scope.update(spaces).where(spaces.c.id == space).values(edition=new_id()))
                self.index.retire(scope, edition)

    def embed(self, trimmed: Mapping[int, Record]) -> Embedded:
        """The vectors for `refill`, which take too long to be made in its transaction."""
        with suppress(EmbedderUnavailable):
            if trimmed:
                found = self.embedding.passages([(record.speaker or "", record.text) for record in trimmed.values()])
                return self.space(), dict(zip(trimmed, found, strict=True))
        return None, {}

    def refill(self, trimmed: Collection[int], embedded: Embedded) -> None:
        """Store records' new vectors, after `remove` took their old ones and an erasure some of their sentences."""
        if not trimmed:
            return
        scope, (current, found) = self._scope, embedded
        for space in scope.db.rows(scope.select(spaces).where(spaces.c.through >= min(trimmed))):
            if space.id == current:
                passed = [seq for seq in found if seq <= space.through]
                scope.add(chunks, *(_row(space.id, seq, chunk) for seq in passed for chunk in found[seq]))
            else:  # its embedder is not at hand, so it goes back, and catches up when it is
                scope.db.write(scope.delete(chunks).where(chunks.c.space == space.id, chunks.c.record >= min(trimmed)))
                scope.db.write(scope.update(spaces).where(spaces.c.id == space.id).values(through=min(trimmed) - 1))

    def drop_all(self) -> None:
        """Delete this user's vectors under every embedder."""
        scope = self._scope
        with scope.db.transaction():
            for edition in scope.db.values(scope.select(spaces, EDITION)):
                self.index.retire(scope, edition)
            scope.db.write(scope.delete(chunks).where(chunks.c.space.in_(scope.select(spaces, spaces.c.id))))
            scope.db.write(scope.delete(spaces))
            scope.db.write(scope.delete(sentence_vectors))

    def nearest(self, space: str, vector: Vector, conditions: Conditions, count: int) -> list[int]:
        """The records nearest to the vector among those that meet the conditions. With conditions, it is exact."""
        if not conditions:
            return self.index.nearest(space, vector, count * 2)[:count]
        seqs = self._shortlist(space, vector, conditions, count + SPARE).tolist()
        if not (rows := self._chunks(space, seqs, "record", "vector")):
            return []
        order = np.argsort(-(unpack(row.vector for row in rows) @ vector), kind="stable")
        return list(dict.fromkeys(rows[at].record for at in order))[:count]

    def compare(
        self, space: str, seqs: Sequence[int], query: Chunk, token_weights: Vector, reliability: float
    ) -> Similarity:
        """Score records, whose `seqs` are in rising order, against the query. One that has no vector yet scores 0."""
        if not (rows := self._chunks_to_compare(space, seqs, query.vector)):
            return Similarity.none(len(seqs))
        owners, starts, blobs, signs = zip(*rows, strict=True)
        present, firsts, counts = np.unique(np.searchsorted(seqs, owners), return_index=True, return_counts=True)

        def for_all(values: NDArray[Any]) -> NDArray[Any]:
            filled = np.zeros((len(seqs), *values.shape[1:]), dtype=values.dtype)
            filled[present] = values
            return filled

        scale, vectors = self.embedding.calibration(), unpack(blobs)
        cosines = scale.level(np.vecdot(vectors, query.vector))
        best = np.lexsort((-cosines, np.repeat(present, counts)))[firsts]
        matches = scale.level(_token_matches(signs, query.tokens))
        whole = vectors if len(present) == len(rows) else unit(np.add.reduceat(vectors, firsts))
        return Similarity(
            reliability=reliability,
            vectors=for_all(whole / math.sqrt(1 - scale.floor)),
            cosine=for_all(cosines[best]),
            closest=for_all(np.array(starts)[best]),
            tokens=for_all(np.maximum.reduceat(matches, firsts)),
            token_weights=token_weights,
            words=query.words,
            passage=for_all(np.maximum.reduceat(matches @ token_weights, firsts)),
        )

    def _shortlist(self, space: str, vector: Vector, conditions: Conditions, count: int) -> Seqs:
        """The records that meet the conditions: all of a few, or else about the nearest `count`."""
        scanner, passing = self.index.scanner, self._passing(conditions, MANY)
        if len(passing) <= FEW:
            return passing
        if len(passing) < MANY:
            return scanner.ranked(space, vector, passing)[:count]
        ranked = scanner.ranked(space, vector)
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

    def _chunks(self, space: str, seqs: Sequence[int], *names: str) -> Sequence[Any]:
        query = self._scope.select(chunks, *chunks.c[names]).where(chunks.c.space == space)
        return self._scope.db.rows(query.where(self._scope.among(chunks.c.record, seqs)).order_by(chunks.c.record))

    def _chunks_to_compare(self, space: str, seqs: Sequence[int], vector: Vector) -> Sequence[Any]:
        scope, names = self._scope, ("record", "start", "vector", "signs")
        found = select(chunks.c.record).where(chunks.c.space == space, scope.among(chunks.c.record, seqs))
        long = scope.db.values(found.group_by(chunks.c.record).having(func.count() > LONG))
        rows = [*self._chunks(space, sorted({*seqs} - {*long}), *names)]
        if long:
            nearest = self.index.scanner.nearest_chunks(space, vector, long, NEAREST)
            rows += scope.db.rows(scope.lookup(chunks.c.seq, nearest, *chunks.c[names]))
        return sorted(rows, key=itemgetter(0))

    def _select_through(self, space: str) -> Select[*tuple[Any, ...]]:
        """The last record that has been embedded."""
        return self._scope.select(spaces, spaces.c.through).where(spaces.c.id == space)

    def _select_waiting(self, space: str, *columns: ColumnElement[Any]) -> Select[*tuple[Any, ...]]:
        through = self._select_through(space).scalar_subquery()
        return self._scope.select(listings, *columns).where(listings.c.record > through)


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
    if counts.any() and len(query):
        bits = np.unpackbits(np.frombuffer(b"".join(signs), dtype=np.uint8)).reshape(-1, width * 8)[:, :size]
        step, across = max(SMALL_PRODUCT // query.size, 1), np.ascontiguousarray(query.T)
        sums = np.concatenate([bits[at : at + step].astype(np.float32) @ across for at in range(0, len(bits), step)])
        best = np.maximum.reduceat(sums, (np.cumsum(counts) - counts)[counts > 0])
        # A unit vector's product with its own signs is about 0.8 of the square root of its size.
        matches[counts > 0] = (2 * best - query.sum(axis=1)) / (0.8 * math.sqrt(size))
    return matches
