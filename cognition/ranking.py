"""Scores the candidates of one query as a weighted sum of small named signals."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wakeful.cognition.dates import Span
from wakeful.cognition.query import Query
from wakeful.cognition.trust import ASSISTANT

Scores = NDArray[np.floating[Any]]


@dataclass(frozen=True)
class Candidate:
    """What ranking needs to know of a record."""

    speaker: str | None
    time: datetime
    sitting: str
    position: int | None
    """Its place in the sitting. A record with no thread has none, and so no neighbours."""
    terms: Sequence[str]
    new_terms: int
    asks: bool
    mentions_time: bool


@dataclass(frozen=True)
class Pool:
    """The candidates, and how each matches the query."""

    query: Query
    candidates: Sequence[Candidate]
    rarity: Mapping[str, float]
    """The inverse document frequency of each query term."""
    mean_length: float
    cosine: Scores
    """For each candidate, the cosine of its best chunk."""
    tokens: Scores
    """For each candidate and query token, the best match among the candidate's tokens."""
    token_weights: Scores
    best_chunk: Scores
    """For each candidate, the token match of its best chunk."""
    meaning: float
    """How far the embedder can be believed for this query, from 0 to 1."""

    def each(self, value: Callable[[Candidate], float]) -> Scores:
        return np.array([value(candidate) for candidate in self.candidates], dtype=np.float32)

    def neighbour(self, offset: int) -> NDArray[np.intp]:
        """The index of each candidate's neighbour in its sitting, or -1."""
        places = self._places
        found = [
            -1 if c.position is None else places.get((c.sitting, c.position + offset), -1) for c in self.candidates
        ]
        return np.array(found, dtype=np.intp)

    def best_in_sitting(self, scores: Scores) -> Scores:
        best = np.zeros(len(self.candidates), dtype=np.float32)
        np.maximum.at(best, self._sittings, scores)
        return best[self._sittings]

    @cached_property
    def counts(self) -> Scores:
        """For each candidate and query term, how often the term occurs."""
        found = [[c.terms.count(term) for term in self.rarity] for c in self.candidates]
        return np.array(found, dtype=np.float32)

    @cached_property
    def bm25(self) -> Scores:
        """BM25, as a share of the pool's best."""
        damping = 1.2 * (0.25 + 0.75 * self.each(lambda c: len(c.terms)) / self.mean_length)
        scores: Scores = self.counts / (self.counts + damping[:, None]) @ self.term_weights
        return scores / max(float(scores.max()), 1e-9)

    @cached_property
    def term_weights(self) -> Scores:
        weights = np.array(list(self.rarity.values()), dtype=np.float32)
        return weights / max(float(weights.sum()), 1e-9)

    @cached_property
    def _places(self) -> dict[tuple[str, int | None], int]:
        return {(c.sitting, c.position): at for at, c in enumerate(self.candidates)}

    @cached_property
    def _sittings(self) -> NDArray[np.intp]:
        numbers: dict[str, int] = {}
        return np.array([numbers.setdefault(c.sitting, len(numbers)) for c in self.candidates], dtype=np.intp)


def window(pool: Pool) -> Scores:
    """The query's tokens are matched in the record, the two before it or the one after."""
    best = pool.tokens
    for offset in (-2, -1, 1):
        beside = pool.neighbour(offset)
        best = np.where(beside[:, None] >= 0, np.maximum(best, pool.tokens[beside]), best)
    return best @ pool.token_weights


def answer(pool: Pool) -> Scores:
    """The record before it asks a question that is like the query."""
    match = pool.tokens @ pool.token_weights
    asked = pool.each(lambda c: c.asks) * np.maximum(match - np.quantile(match, 0.25), 0)
    before = pool.neighbour(-1)
    return np.where(before >= 0, asked[before], 0).astype(np.float32)


def date(pool: Pool) -> Scores:
    """It is in a span that the query names, or near one."""
    return pool.each(lambda c: max((_nearness(c.time, span) for span in pool.query.spans), default=0))


def _nearness(time: datetime, span: Span) -> float:
    # People tell of things after they happen, so the days after a span count for more than the days before.
    return math.exp(-max((time - span.end) / timedelta(days=7), (span.start - time) / timedelta(days=2), 0))


@dataclass(frozen=True)
class Signal:
    name: str
    measure: Callable[[Pool], Scores]
    weight: float
    without_meaning: float
    """Its weight when there is no embedder, or the embedder cannot read the query's script."""


SIGNALS = (
    Signal("tokens", window, 5, 0),
    Signal("meaning", lambda pool: pool.cosine, 4.5, 0),
    Signal("sitting", lambda pool: pool.best_in_sitting(pool.best_chunk), 5, 0),
    Signal("answer", answer, 2.5, 0),
    Signal("keywords", lambda pool: pool.bm25, 1.5, 5),
    Signal("sitting keywords", lambda pool: pool.best_in_sitting(pool.bm25), 0, 3),
    Signal("date", date, 6, 6),
    Signal("speaker", lambda pool: pool.each(lambda c: c.speaker in pool.query.speakers), 2.5, 2.5),
    Signal("assistant", lambda pool: pool.each(lambda c: c.speaker == ASSISTANT), -1, -1),
    Signal("length", lambda pool: pool.each(lambda c: math.log(max(len(c.terms), 1))), -0.5, -0.5),
    Signal("news", lambda pool: pool.each(lambda c: math.log1p(c.new_terms)), 0.45, 0.45),
    Signal("when", lambda pool: pool.each(lambda c: pool.query.asks_when and c.mentions_time), 1.5, 1.5),
    Signal("question", lambda pool: pool.each(lambda c: c.asks), -0.4, -0.4),
)


def contributions(pool: Pool) -> dict[str, Scores]:
    """What each signal gives to each candidate."""
    weights = {s: s.weight * pool.meaning + s.without_meaning * (1 - pool.meaning) for s in SIGNALS}
    return {signal.name: weight * signal.measure(pool) for signal, weight in weights.items() if weight}


def strengths(pool: Pool) -> Scores:
    """How well each candidate matches, on a scale that does not depend on the others."""
    coverage = (pool.counts > 0) @ pool.term_weights
    likeness = np.clip((pool.cosine - 0.15) / 0.5, 0, 1) * pool.meaning
    on_topic = 1 - (1 - 0.9 * coverage) * (1 - 0.9 * likeness)
    return np.asarray(np.maximum(on_topic, 0.5 * (date(pool) == 1)))


def rarity(records_with_term: int, records: int) -> float:
    return math.log(1 + records / (1 + records_with_term))
