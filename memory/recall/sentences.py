"""Compares facts and standing statements with a message, by meaning.

They are ranked among themselves, apart from the records, so that ordinary talk cannot crowd them out.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from sqlalchemy import bindparam, text

from wakeful.cognition.language.foreign import other_scripts
from wakeful.cognition.language.words import terms
from wakeful.memory.db.digests import digest
from wakeful.memory.db.schema import records
from wakeful.memory.db.scope import Scope
from wakeful.memory.db.search_schema import listings, sentence_vectors
from wakeful.memory.recall.embedders import EmbedderUnavailable, Vector
from wakeful.memory.recall.embedding import Embedding
from wakeful.memory.recall.listings import standing_in
from wakeful.memory.recall.stored_vectors import pack, unpack
from wakeful.memory.stores.records import Records

MAX_RECORDS = 1000
"""Only this many of the newest records' statements are ranked. Older ones are found by recall and by sleep."""
CATCH_UP = 2000
"""How many older records one turn reads for standing statements, and how many sentences it embeds."""


class Sentences:
    def __init__(self, scope: Scope, records: Records, embedding: Embedding) -> None:
        self._scope = scope
        self._records = records
        self._embedding = embedding

    def standing(self) -> dict[str, str]:
        """The user's standing statements, oldest first, each with the id of the last record that says it."""
        self._read_older()
        query = self._scope.select(listings, listings.c.standing, *records.c["id", "seq", "time"]).where(
            text("standing <> ''")
        )
        query = query.join(records, records.c.seq == listings.c.record).order_by(listings.c.record.desc())
        rows = sorted(self._scope.db.rows(query.limit(MAX_RECORDS)), key=lambda row: (row.time, row.seq))
        return {sentence: row.id for row in rows for sentence in row.standing.split("\n")}

    def closeness(self, queries: Sequence[str], sentences: Mapping[str, str]) -> dict[str, float]:
        """How near each sentence is to its nearest query, from 0 to 1. `sentences` gives the id of each one's record.

        With no embedder that can read the queries, it goes by the terms that they share.
        """
        try:
            by_meaning = self._by_meaning(queries, sentences) if sentences else {}
        except EmbedderUnavailable:  # recall has told the user
            by_meaning = {}
        asked = {term for query in queries for term in terms(query)}
        return {
            each: by_meaning[each] if each in by_meaning else min(0.3 * len(asked.intersection(terms(each))), 0.6)
            for each in sentences
        }

    def _by_meaning(self, queries: Sequence[str], sentences: Mapping[str, str]) -> dict[str, float]:
        if not self._embedding.calibration().multilingual:
            queries = [query for query in queries if other_scripts(query) < 0.5]
        if not queries:
            return {}
        vectors = self._vectors(sentences)
        asked = np.array([self._embedding.query(query).vector for query in queries])
        cosines = (np.array(list(vectors.values())) @ asked.T).max(axis=1)
        return dict(zip(vectors, self._embedding.calibration().level(cosines).clip(0, 1).tolist(), strict=True))

    def _vectors(self, sentences: Mapping[str, str]) -> dict[str, Vector]:
        scope, (embedder, probe) = self._scope, self._embedding.loaded()
        names = {digest(f"{embedder.name} {len(probe)} {each}", 12): each for each in sentences}
        query = scope.select(sentence_vectors, *sentence_vectors.c["digest", "vector"])
        packed = dict(scope.db.rows(query.where(scope.among(sentence_vectors.c.digest, names))))
        if missing := [name for name in names if name not in packed][-CATCH_UP:]:
            embedded = self._embedding.passages([("", names[name]) for name in missing])
            packed |= {name: pack(chunks[0].vector) for name, chunks in zip(missing, embedded, strict=True)}
            with scope.db.transaction(durable=False):
                # Nothing is kept of a record that has been erased meanwhile.
                seqs = self._records.seqs(sentences[names[name]] for name in missing)
                owners = {name: seqs.get(sentences[names[name]]) for name in missing}
                rows = ({"digest": name, "record": seq, "vector": packed[name]} for name, seq in owners.items() if seq)
                scope.add(sentence_vectors, *rows)
        return dict(zip(map(names.__getitem__, packed), unpack(packed.values()), strict=True))

    def _read_older(self) -> None:
        """Records that were listed by an earlier release have not been read for standing statements."""
        scope = self._scope
        unread = scope.select(listings, listings.c.record).where(text("standing IS NULL"))
        if not (seqs := scope.db.values(unread.order_by(listings.c.record.desc()).limit(CATCH_UP))):
            return
        with scope.db.transaction(durable=False):
            found = self._records.at(seqs).items()
            rows = [{"seq": seq, "said": standing_in(record)} for seq, record in found]
            update = scope.update(listings).where(listings.c.record == bindparam("seq"))
            scope.db.write(update.values(standing=bindparam("said")), rows)
