"""Gathers the candidates for a query, has them ranked, and returns the best as hits."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np
from pydantic import Field
from sqlalchemy import ColumnElement, func, or_

from wakeful.cognition import ranking
from wakeful.cognition.excerpts import excerpt
from wakeful.cognition.frozen import Frozen
from wakeful.cognition.query import Query, read_query
from wakeful.cognition.records import Hit
from wakeful.cognition.trust import Trust
from wakeful.cognition.words import terms
from wakeful.memory.records import Records
from wakeful.memory.schema import records
from wakeful.memory.scope import Scope
from wakeful.memory.search.associations import Associations
from wakeful.memory.search.embedders import Chunk, EmbedderUnavailable, Vector
from wakeful.memory.search.listings import Corpus, Listings
from wakeful.memory.search.vectors import Likeness, Vectors

DEPTH = 50
"""How many candidates each way of searching brings."""
CATCH_UP = 256
"""How many waiting records one recall will embed before it searches."""

Conditions = Sequence[ColumnElement[bool]]


class RecallSettings(Frozen):
    enabled: bool = Field(True, description="Bring memories into turns. Everything is still stored when this is off.")


@dataclass(frozen=True)
class Filters:
    since: datetime | None = None
    until: datetime | None = None
    speaker: str | None = None
    thread: str | None = None
    trust: Collection[Trust] | None = None

    def conditions(self) -> list[ColumnElement[bool]]:
        wanted = [
            None if self.since is None else records.c.time >= self.since,
            None if self.until is None else records.c.time < self.until,
            None if self.speaker is None else func.lower(records.c.speaker) == func.lower(self.speaker),
            None if self.thread is None else records.c.thread == self.thread,
            None if self.trust is None else records.c.trust.in_(self.trust),
        ]
        return [condition for condition in wanted if condition is not None]


@dataclass(frozen=True)
class _Meaning:
    """The query as the embedder reads it."""

    space: str
    chunk: Chunk
    belief: float


class Recall:
    def __init__(
        self, scope: Scope, records: Records, listings: Listings, vectors: Vectors, associations: Associations
    ) -> None:
        self._associations = associations
        self._scope = scope
        self._records = records
        self._listings = listings
        self._vectors = vectors
        self.shortfall: str | None = None
        """Why the last search ran on keywords only, if it did."""

    def search(self, text: str, k: int, filters: Filters | None = None, skip: Collection[str] = ()) -> list[Hit]:
        """The best `k` records, leaving out those whose ids are in `skip`."""
        if not (corpus := self._listings.corpus()):
            return []
        query = read_query(text, corpus.speakers, self._scope.now(), corpus.years)
        if not (query.terms or query.spans):
            return []
        meaning = self._read(query)
        frequencies = self._listings.frequencies(query.terms)
        conditions = filters.conditions() if filters else []
        skipped = set(self._records.seqs(skip).values()) if skip else set()
        found = self._gather(query, frequencies, meaning, conditions, max(DEPTH, k), skipped)
        rows = self._listings.describe(self._listings.with_neighbours(found, 2, 2) - skipped, conditions)
        if not rows:
            return []
        seqs = [row.record for row in rows]
        rarity = {term: ranking.rarity(count, corpus.records) for term, count in frequencies.items()}
        likeness, token_weights = self._compare(seqs, meaning, rarity, corpus)
        pool = ranking.Pool(
            query=query,
            candidates=[
                ranking.Candidate(
                    r.speaker, r.time, r.sitting, r.position, r.terms.split(), r.new_terms, r.asks, r.mentions_time
                )
                for r in rows
            ],
            rarity=rarity,
            mean_length=corpus.mean_length,
            cosine=likeness.cosine,
            tokens=likeness.tokens,
            token_weights=token_weights,
            best_chunk=likeness.best_chunk,
            meaning=meaning.belief if meaning else 0,
        )
        return self._best(pool, seqs, likeness, k)

    def _read(self, query: Query) -> _Meaning | None:
        embedding = self._vectors.embedding
        self.shortfall = None
        try:
            space = self._vectors.space()
            if not self._vectors.catch_up(space, CATCH_UP):
                waiting = self._vectors.waiting(space)
                self.shortfall = f"Recall runs on keywords only: {waiting:,} records are still to be embedded."
                return None
            belief = 1.0 if embedding.loaded()[0].multilingual else query.latin
            return _Meaning(space, embedding.query(query.text), belief) if belief else None
        except EmbedderUnavailable as error:
            self.shortfall = f"Recall runs on keywords only: {error}."
            return None

    def _gather(
        self,
        query: Query,
        frequencies: Mapping[str, int],
        meaning: _Meaning | None,
        conditions: Conditions,
        depth: int,
        skipped: set[int],
    ) -> set[int]:
        """The best by keywords and by meaning, and the same again inside the dates that the query names."""
        searches = [conditions]
        lists = []
        if query.spans:
            dated = or_(*((records.c.time >= span.start) & (records.c.time < span.end) for span in query.spans[:40]))
            searches.append([*conditions, dated])
            lists.append(self._listings.latest(searches[-1], depth))
        for search in searches:
            lists.append(self._listings.search(frequencies, search, depth + len(skipped)))
            if meaning:
                lists.append(self._vectors.nearest(meaning.space, meaning.chunk.vector, search, depth + len(skipped)))
        return {seq for seqs in lists for seq in [seq for seq in seqs if seq not in skipped][:depth]}

    def _compare(
        self, seqs: Sequence[int], meaning: _Meaning | None, rarity: Mapping[str, float], corpus: Corpus
    ) -> tuple[Likeness, Vector]:
        if not meaning:
            return Likeness.none(len(seqs)), np.zeros(0, dtype=np.float32)
        unseen = ranking.rarity(0, corpus.records)
        weights = np.array(
            [max((rarity.get(term, unseen) for term in terms(word)), default=0) for word in meaning.chunk.words],
            dtype=np.float32,
        )
        weights /= max(float(weights.sum()), 1e-9)
        return self._vectors.compare(meaning.space, seqs, meaning.chunk, weights), weights

    def _best(self, pool: ranking.Pool, seqs: Sequence[int], likeness: Likeness, k: int) -> list[Hit]:
        given = ranking.contributions(pool)
        totals = np.sum(list(given.values()), axis=0).round(4)
        strengths = ranking.strengths(pool)
        best = sorted(range(len(seqs)), key=lambda at: (totals[at], pool.candidates[at].time, seqs[at]), reverse=True)[
            :k
        ]
        found = self._records.by_seq(records.c.seq.in_([seqs[at] for at in best]))
        return [
            Hit(
                **dict(record),
                score=round(float(totals[at]), 4),
                why={name: round(float(scores[at]), 4) for name, scores in given.items() if scores[at]},
                strength=round(float(strengths[at]), 3),
                excerpt=excerpt(record.text, pool.rarity, int(likeness.closest[at])),
            )
            for at in best
            if (record := found.get(seqs[at]))
        ]
