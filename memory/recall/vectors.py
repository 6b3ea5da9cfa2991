"""Embeds and stores one user's vectors. Each embedder's are in a space of their own, so none are mixed."""

import math
from collections.abc import Collection, Container, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
from sqlalchemy import ColumnElement, Select, func

from wakeful.cognition.types.records import Record
from wakeful.memory.db.schema import records
from wakeful.memory.db.scope import Scope, new_id
from wakeful.memory.db.search_schema import chunks, listings, sentence_vectors, spaces
from wakeful.memory.recall.embedders import Chunk, EmbedderUnavailable
from wakeful.memory.recall.embedding import Embedding
from wakeful.memory.recall.index import Index
from wakeful.memory.recall.stored_vectors import EDITION, pack, unpack

PAGE = 64
MIN_BATCH = 8
"""How many records may wait to be embedded together. Embedding them in every turn takes 7% more CPU a turn."""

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
        self, space: str, limit: float = math.inf, unneeded: Container[int] = (), lock_timeout: float | None = None
    ) -> bool:
        """Embed up to about `limit` records that have no vectors yet. Returns False if more are left.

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
            with scope.db.transaction(durable=False, lock_timeout=lock_timeout):  # what is lost is embedded again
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
        """Embed records for `refill`. This is a separate step, since it is too slow for a transaction."""
        with suppress(EmbedderUnavailable):
            if trimmed:
                found = self.embedding.passages([(record.speaker or "", record.text) for record in trimmed.values()])
                return self.space(), dict(zip(trimmed, found, strict=True))
        return None, {}

    def refill(self, trimmed: Collection[int], embedded: Embedded) -> None:
        """Store the new vectors of records that lost sentences to an erasure. Call `remove` first."""
        if not trimmed:
            return
        scope, (current, found) = self._scope, embedded
        for space in scope.db.rows(scope.select(spaces).where(spaces.c.through >= min(trimmed))):
            if space.id == current:
                passed = [seq for seq in found if seq <= space.through]
                scope.add(chunks, *(_row(space.id, seq, chunk) for seq in passed for chunk in found[seq]))
            else:  # another embedder's space: rewind it, so that it catches up when that one is next used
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

    def _select_waiting(self, space: str, *columns: ColumnElement[Any]) -> Select[*tuple[Any, ...]]:
        through = self._scope.select(spaces, spaces.c.through).where(spaces.c.id == space).scalar_subquery()
        return self._scope.select(listings, *columns).where(listings.c.record > through)


def _row(space: str, record: int, chunk: Chunk) -> dict[str, object]:
    # The sign of each number ranks as well as the number, in a thirty-second of the room.
    signs = np.packbits(chunk.tokens > 0, axis=-1).tobytes()
    return {"space": space, "record": record, "start": chunk.start, "vector": pack(chunk.vector), "signs": signs}
