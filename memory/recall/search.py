"""Gathers the candidates for a query, has them ranked, and returns the best as hits."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np
from pydantic import Field
from sqlalchemy import ColumnElement, or_

from wakeful.cognition.language.query import Query, read_query
from wakeful.cognition.language.words import terms
from wakeful.cognition.ranking import scores as ranking
from wakeful.cognition.ranking.activation import Activation, spread
from wakeful.cognition.ranking.excerpts import excerpt
from wakeful.cognition.ranking.pool import Pool, Similarity, rarity
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.records import Hit
from wakeful.memory.db.dialect import Conditions
from wakeful.memory.db.schema import records
from wakeful.memory.db.scope import Scope
from wakeful.memory.entity_graph.associations import Associations
from wakeful.memory.recall.embedders import Chunk, EmbedderUnavailable
from wakeful.memory.recall.keywords import Corpus, Listings
from wakeful.memory.recall.vectors import Vectors
from wakeful.memory.stores.records import Records

DEPTH = 50
"""How many candidates each way of searching brings. The better half bring their neighbours."""
ANCHORS = 8
"""How many of the best keyword matches activation spreads through."""
CATCH_UP = 256
"""How many waiting records one recall will embed before it searches."""


class RecallSettings(Frozen):
    enabled: bool = Field(True, description="Bring memories into turns. Everything is still stored when this is off.")


class Found(NamedTuple):
    hits: list[Hit]
    shortfall: str | None = None
    """Why the search ran on keywords only, if it did."""


@dataclass(frozen=True)
class _QueryVector:
    """The query's embedding, the space to search, and how far the embedder can be relied on for this query."""

    space: str
    chunk: Chunk
    reliability: float


@dataclass(frozen=True)
class _Search:
    """The parameters that the keyword and vector searches of one query share."""

    query: Query
    corpus: Corpus
    frequencies: Mapping[str, int]
    rarities: Mapping[str, float]
    conditions: Conditions
    depth: int
    skipped: set[int]

    def gather(self, best: Callable[[Conditions, int], list[int]]) -> list[list[int]]:
        """Run a search, and run it again within the dates that the query names, if it names any."""
        searches = [self.conditions, [*self.conditions, _within(self.query)]] if self.query.spans else [self.conditions]
        lists = (best(search, self.depth + len(self.skipped)) for search in searches)
        return [[seq for seq in seqs if seq not in self.skipped][: self.depth] for seqs in lists]


class Recall:
    def __init__(
        self, scope: Scope, records: Records, listings: Listings, vectors: Vectors, associations: Associations
    ) -> None:
        self._associations = associations
        self._scope = scope
        self._records = records
        self._listings = listings
        self._vectors = vectors

    def search(self, text: str, k: int, conditions: Conditions = (), skip: Collection[str] = ()) -> Found:
        """The best `k` records that meet the conditions, leaving out those whose ids are in `skip`."""
        if not (corpus := self._listings.corpus()):
            return Found([])
        query = read_query(text, corpus.speakers, self._scope.now(), corpus.years)
        if not (query.terms or query.spans):
            return Found([])
        skipped = set(self._records.seqs(skip).values()) if skip else set()
        frequencies = self._listings.frequencies(query.terms)
        rarities = {term: rarity(count, corpus.records) for term, count in frequencies.items()}
        request = _Search(query, corpus, frequencies, rarities, conditions, max(DEPTH, k), skipped)
        meaning, shortfall = self._embed(query, skipped)
        near = request.gather(partial(self._vectors.nearest, meaning.space, meaning.chunk.vector)) if meaning else []
        matching, active, linked = self._by_words(request)
        found = self._with_neighbours([*near, *matching]).union(linked)
        if query.spans:
            found.update(self._listings.latest([*conditions, _within(query)], request.depth))
        if not (candidates := self._listings.describe(found - skipped, conditions)):
            return Found([], shortfall)
        similarity = self._compare(candidates.record, meaning, rarities, corpus)
        pool = Pool(query, candidates, rarities, corpus.mean_length, similarity, active)
        return Found(self._best(pool, k), shortfall)

    def _embed(self, query: Query, skipped: set[int]) -> tuple[_QueryVector | None, str | None]:
        """Embed the query and any waiting records. Returns the query's vector, or why there is none."""
        embedding = self._vectors.embedding
        try:
            space = self._vectors.space()
            reliability = 1.0 if embedding.calibration().multilingual else query.latin
            chunk = embedding.query(query.text) if reliability else None
            if not self._vectors.catch_up(space, CATCH_UP, skipped):
                waiting = self._vectors.waiting(space)
                return None, f"Recall runs on keywords only: {waiting:,} records are still to be embedded."
            return _QueryVector(space, chunk, reliability) if chunk else None, None
        except EmbedderUnavailable as error:
            return None, f"Recall runs on keywords only: {error}."

    def _by_words(self, request: _Search) -> tuple[list[list[int]], list[Activation], list[int]]:
        """The best by keywords, the entities that they lead to in the graph, and the records that hold those."""
        search = partial(self._listings.search, request.corpus)
        lists = request.gather(partial(search, request.frequencies))
        known = {term: request.rarities[term] for term, count in request.frequencies.items() if count}
        if not (self._associations.settings.enabled and known):
            return lists, [], []
        whole = sum(request.rarities.values())
        anchors, learned = self._associations.mentions(lists[0][:ANCHORS]), self._associations.learned(known)
        counts = self._listings.frequencies(chain(*(anchor.entities for anchor in anchors), *learned))
        active = spread({term: worth / whole for term, worth in known.items()}, anchors, learned, counts)
        return lists, active, search({one.entity: counts[one.entity] for one in active}, request.conditions, DEPTH // 2)

    def _with_neighbours(self, lists: Sequence[Sequence[int]]) -> set[int]:
        return self._listings.neighbours({seq for seqs in lists for seq in seqs[: DEPTH // 2]}).union(*lists)

    def _compare(
        self, seqs: Sequence[int], meaning: _QueryVector | None, rarities: Mapping[str, float], corpus: Corpus
    ) -> Similarity:
        if not meaning:
            return Similarity.none(len(seqs))
        unseen = rarity(0, corpus.records)
        weights = np.array(
            [max((rarities.get(term, unseen) for term in terms(word)), default=0) for word in meaning.chunk.words],
            dtype=np.float32,
        )
        weights /= max(float(weights.sum()), 1e-9)
        return self._vectors.compare(meaning.space, seqs, meaning.chunk, weights, meaning.reliability)

    def _best(self, pool: Pool, k: int) -> list[Hit]:
        given, seqs = ranking.contributions(pool), pool.candidates.record
        totals, strengths, best = ranking.total(given), ranking.strengths(pool), ranking.order(pool, given)
        best = best[~ranking.bystanders(pool, given)[best]][:k]
        found = self._records.at([seqs[at] for at in best])
        parts = np.array(list(given.values()), dtype=np.float64).T[best].round(4).tolist()
        return [
            Hit(
                **vars(record),
                score=float(totals[at]),
                why={name: part for name, part in zip(given, its_parts, strict=True) if part},
                strength=round(float(strengths[at]), 3),
                excerpt=excerpt(record.text, pool.rarity, int(pool.similarity.closest[at])),
            )
            for at, its_parts in zip(best, parts, strict=True)
            if (record := found.get(seqs[at]))
        ]


def _within(query: Query) -> ColumnElement[bool]:
    return or_(*((records.c.time >= span.start) & (records.c.time < span.end) for span in query.spans[:40]))
