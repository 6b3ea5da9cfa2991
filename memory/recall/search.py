"""Gathers the candidates for a query, has them ranked, and returns the best as hits."""

import logging
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from pydantic import Field
from sqlalchemy import ColumnElement, or_

from wakeful.cognition.language.keywords import former_terms
from wakeful.cognition.language.query import MAX_CHARACTERS, Query, read_query
from wakeful.cognition.language.words import terms
from wakeful.cognition.ranking import coverage
from wakeful.cognition.ranking import scores as ranking
from wakeful.cognition.ranking.activation import Activation
from wakeful.cognition.ranking.excerpts import excerpt
from wakeful.cognition.ranking.pool import Pool, Similarity, rarity
from wakeful.cognition.ranking.restatements import group_restatements, lookalikes
from wakeful.cognition.types.errors import StoreError
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.records import Hit
from wakeful.memory.db.dialect import Conditions
from wakeful.memory.db.schema import records
from wakeful.memory.db.scope import Scope
from wakeful.memory.entity_graph.spreading import Spreading
from wakeful.memory.recall.embedders import EmbedderUnavailable
from wakeful.memory.recall.keywords import Corpus, Keywords
from wakeful.memory.recall.listings import UPDATE_BATCH, Listings
from wakeful.memory.recall.vector_search import VectorSearch
from wakeful.memory.recall.vectors import Vectors
from wakeful.memory.stores.records import Records
from wakeful.memory.stores.state import State

DEPTH = 50
"""How many candidates each kind of search returns. The neighbours of the better half are candidates too."""
CATCH_UP = 256
"""How many waiting records one recall will embed before it searches."""
LOCK_SECONDS = 2
"""How many seconds a recall waits for the write lock to store their vectors. Then it searches by keywords only."""
UNREADABLE = (
    "The embedder reads only English, so recall goes by keywords in this language. To recall by meaning and across "
    'languages, set WAKEFUL_EMBEDDER=multilingual, or pass embedder="multilingual".'
)

log = logging.getLogger("wakeful")


class RecallSettings(Frozen):
    enabled: bool = Field(True, description="Bring memories into turns. Everything is still stored when this is off.")


class Found(NamedTuple):
    hits: list[Hit]
    shortfall: str | None = None
    """Why the search ran on keywords only, if it did."""
    is_unreadable: bool = False
    """The query is in a language that the embedder cannot read."""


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
        self,
        scope: Scope,
        records: Records,
        listings: Listings,
        keywords: Keywords,
        vectors: Vectors,
        spreading: Spreading,
        state: State,
    ) -> None:
        self._state = state
        self._spreading = spreading
        self._scope = scope
        self._records = records
        self._listings = listings
        self._keywords = keywords
        self._vectors = vectors

    def search(
        self, text: str, k: int, conditions: Conditions = (), skip: Collection[str] = (), *, distinct: bool = True
    ) -> Found:
        """The best `k` records that meet the conditions, leaving out those whose ids are in `skip`.

        If `distinct`, the restatements of a hit share its place.
        """
        self._update_listings(text, conditions)
        if not (corpus := self._keywords.corpus()):
            return Found([])
        query = read_query(text, corpus.speakers, self._scope.now(), corpus.years, corpus.foreign)
        if not (query.terms or query.spans):
            return Found([])
        skipped = set(self._records.seqs(skip).values()) if skip else set()
        frequencies = self._keywords.frequencies([*query.terms, *query.fragments])
        rarities = {term: rarity(count, corpus.records) for term, count in frequencies.items()}
        request = _Search(query, corpus, frequencies, rarities, conditions, max(DEPTH, k), skipped)
        meaning, shortfall = self._embed(query, corpus, skipped)
        near = request.gather(meaning.nearest) if meaning else []
        matching, active, linked = self._by_words(request)
        found = self._with_neighbours([*near, *matching]).union(linked)
        if query.spans:
            found.update(self._listings.latest([*conditions, _within(query)], request.depth))
        is_unreadable = not (shortfall or query.foreign < 0.5 or self._vectors.embedding.calibration().multilingual)
        if not (candidates := self._listings.describe(found - skipped, conditions)):
            return Found([], shortfall, is_unreadable)
        similarity = self._compare(candidates.record, meaning, rarities, corpus)
        pool = Pool(query, candidates, rarities, corpus.mean_length, similarity, active)
        return Found(self._best(pool, k, distinct=distinct), shortfall, is_unreadable)

    def warning(self, found: Found) -> str | None:
        """What to tell the user about a search. That the embedder cannot read their language is told only once."""
        told = f"unreadable:{self._vectors.embedding.name}"
        if not found.is_unreadable or self._state.is_marked(told):
            return found.shortfall
        self._state.mark(told, True)
        log.warning(UNREADABLE)
        return UNREADABLE

    def _update_listings(self, text: str, conditions: Conditions) -> None:
        """After an upgrade, list some records again: the newest, and those that the query finds by their old terms."""
        if (newest := self._listings.outdated(UPDATE_BATCH)) and (corpus := self._keywords.corpus()):
            frequencies = self._keywords.frequencies(former_terms(text[:MAX_CHARACTERS]))
            self._listings.update([*newest, *self._keywords.search(corpus, frequencies, conditions, UPDATE_BATCH)])

    def _embed(self, query: Query, corpus: Corpus, skipped: set[int]) -> tuple[VectorSearch | None, str | None]:
        """Embed the query and any waiting records. Returns the search by meaning, or why there is none."""
        embedding = self._vectors.embedding
        try:
            space = self._vectors.space()
            reliability = embedding.calibration().reliability(query, corpus.foreign)
            chunk = embedding.query(query.text) if reliability else None
            if not self._vectors.catch_up(space, CATCH_UP, skipped, LOCK_SECONDS):
                waiting = self._vectors.waiting(space)
                return None, f"Recall runs on keywords only: {waiting:,} records are still to be embedded."
            return VectorSearch(self._scope, self._vectors.index, space, chunk, reliability) if chunk else None, None
        except EmbedderUnavailable as error:
            return None, f"Recall runs on keywords only: {error}."
        except StoreError as error:
            return None, f"Recall runs on keywords only, since the newest records' vectors cannot be stored. {error}"

    def _by_words(self, request: _Search) -> tuple[list[list[int]], list[Activation], list[int]]:
        """The best by keywords, the entities that they lead to in the graph, and the records that hold those."""
        search = partial(self._keywords.search, request.corpus)
        lists = request.gather(partial(search, request.frequencies))
        active = self._spreading.from_query(request.query, request.rarities, request.frequencies, lists[0])
        reached = {term: one.records for one in active for term in one.entity.split()}
        return lists, active, search(reached, request.conditions, DEPTH // 2)

    def _with_neighbours(self, lists: Sequence[Sequence[int]]) -> set[int]:
        return self._listings.neighbours({seq for seqs in lists for seq in seqs[: DEPTH // 2]}).union(*lists)

    def _compare(
        self, seqs: Sequence[int], meaning: VectorSearch | None, rarities: Mapping[str, float], corpus: Corpus
    ) -> Similarity:
        if not meaning:
            return Similarity.none(len(seqs))
        unseen = rarity(0, corpus.records)
        weights = np.array(
            [max((rarities.get(term, unseen) for term in terms(word)), default=0) for word in meaning.query.words],
            dtype=np.float32,
        )
        weights /= max(float(weights.sum()), 1e-9)
        return meaning.compare(seqs, weights, self._vectors.embedding.calibration())

    def _best(self, pool: Pool, k: int, *, distinct: bool) -> list[Hit]:
        given, seqs = ranking.contributions(pool), pool.candidates.record
        if pool.query.asks_several:
            leaders = [seqs[at] for at in ranking.order(pool, given)[: coverage.LEADERS]]
            given |= coverage.contributions(pool, given, *self._spreading.entities_of(leaders))
        totals, strengths, order = ranking.total(given), ranking.strengths(pool), ranking.order(pool, given)
        best = order[~ranking.bystanders(pool, given)[order]][: k + DEPTH].tolist()
        alike = lookalikes(pool, best) if distinct else {}
        wanted = [at for place, at in enumerate(best) if place < k + len(alike) or at in alike]
        found = self._records.at([seqs[at] for at in wanted])
        ranked = {at: found[seqs[at]] for at in wanted if seqs[at] in found}
        return [
            Hit(
                **vars(ranked[at]),
                score=float(totals[at]),
                why={name: part for name, parts in given.items() if (part := round(float(parts[at]), 4))},
                strength=round(float(strengths[at]), 3),
                excerpt=excerpt(ranked[at].text, pool.rarity_of_matches(at), int(pool.similarity.closest[at])),
                restatements=[ranked[other].id for other in others],
            )
            for at, others in group_restatements(pool, ranked, alike, k).items()
        ]


def _within(query: Query) -> ColumnElement[bool]:
    return or_(*((records.c.time >= span.start) & (records.c.time < span.end) for span in query.spans[:40]))
