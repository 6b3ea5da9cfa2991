"""The candidates of one query, as the arrays that the signals read."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, lru_cache
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wakeful.cognition.language.query import Query
from wakeful.cognition.ranking.activation import Activation
from wakeful.cognition.types.trust import Trust

Scores = NDArray[np.floating[Any]]
Places = NDArray[np.intp]
REACH = 2
"""How many records on each side are a record's neighbours."""
DOCUMENT_TERMS = 2000
"""A record with more terms than this is a document. It covers too much to be compared with others by its words."""
_LONGEST_SCANNED = 16_000
"""For speed, a string of terms with more characters than this is counted once, and not scanned for each term."""
BY_CHANCE = 0.12
"""A record that holds less of a query's fragments than this, by weight, and none of its words, does not match."""


class Candidates(NamedTuple):
    """The ranking features of some records, as one column for each feature."""

    record: Sequence[int]
    speaker: Sequence[str | None]
    thread: Sequence[str | None]
    trust: Sequence[Trust]
    time: Sequence[datetime]
    sitting: Sequence[int]
    """A sitting is a run of records that belong together, such as one conversation."""
    position: Sequence[int]
    """Each record's place in its sitting."""
    terms: Sequence[str]
    """Each record's terms, with spaces between."""
    fragments: Sequence[str | None]
    new_terms: Sequence[int]
    asks: Sequence[bool]
    mentions_time: Sequence[bool]
    first_hand: Sequence[float | None]


@dataclass(frozen=True)
class Similarity:
    """The embedding similarity of each candidate to the query. Unrelated texts are near 0."""

    reliability: float
    """How far the embedder can be relied on for this query, from 0 to 1."""
    vectors: Scores
    cosine: Scores
    """The cosine of each candidate's best chunk."""
    closest: Places
    """Where in the text that chunk starts."""
    tokens: Scores
    """For each candidate and query token, the best match among the candidate's tokens."""
    token_weights: Scores
    passage: Scores
    """The token match of the best chunk."""
    words: Sequence[str] = ()
    """The word that each query token is part of."""

    @classmethod
    def none(cls, records: int) -> "Similarity":
        flat, empty = np.zeros(records), np.zeros((records, 0))
        return cls(0, empty, flat, flat.astype(np.intp), empty, flat[:0], flat)


@dataclass(frozen=True)
class Pool:
    query: Query
    candidates: Candidates
    rarity: Mapping[str, float]
    """The inverse document frequency of each query term."""
    mean_length: float
    similarity: Similarity
    active: Sequence[Activation]

    def __len__(self) -> int:
        return len(self.candidates.record)

    def terms(self, at: int) -> list[str]:
        return self.candidates.terms[at].split()

    @cached_property
    def lengths(self) -> Places:
        """How many terms each candidate has."""
        held = self.candidates.terms
        return np.array([_counted(terms).total() if _is_long(terms) else terms.count(" ") + 1 for terms in held])

    @cached_property
    def is_document(self) -> NDArray[np.bool_]:
        return self.lengths > DOCUMENT_TERMS

    @cached_property
    def seconds(self) -> Scores:
        return np.array([time.timestamp() for time in self.candidates.time])

    @cached_property
    def term_weights(self) -> Scores:
        weights: Scores = np.array(list(self.rarity.values())) ** (1.5 if self.query.fragments else 1)
        return weights / max(float(weights.sum()), 1e-9)

    @cached_property
    def matches(self) -> Scores:
        """`saturated` for the query's terms, without the candidates that share only a few fragments with it."""
        found = self.saturated(list(self.rarity))
        if self.query.fragments:  # any two texts in a language share a few
            found[~self._holds_a_word(found) & ((found > 0) @ self.term_weights < BY_CHANCE)] = 0
        return found

    @cached_property
    def keywords(self) -> Scores:
        """BM25, as a share of the pool's best. It is 0 for a record that holds no whole word of the query."""
        return np.asarray(share(self.matches @ self.term_weights) * self._holds_a_word(self.matches))

    @cached_property
    def fragments(self) -> Scores:
        """Like `keywords`, whether or not a whole word matches. It is 0 for an English query."""
        return share(self.matches @ self.term_weights) * bool(self.query.fragments)

    def rarity_of_matches(self, at: int) -> dict[str, float]:
        """The rarity of each query term that a candidate holds."""
        return dict(compress(self.rarity.items(), self.matches[at]))

    def saturated(self, terms: Sequence[str]) -> Scores:
        """BM25's term frequency, from 0 to 1, for each candidate and term."""
        found = [_times(term, held) for term in terms for held in self._held]
        counts = np.array(found, np.float64).reshape(len(terms), len(self)).T
        # BM25's k1 and b. Fragments repeat by chance, so a second one counts for less.
        k1, b = (0.4, 0.6) if self.query.fragments else (1.2, 0.75)
        damping = k1 * (1 - b + b * self.lengths / self.mean_length)
        return np.asarray(counts / (counts + damping[:, None]))

    def holds(self, term: str) -> NDArray[np.bool_]:
        return np.array([_times(term, held) > 0 for held in self._held])

    def beside(self, scores: Scores, offset: int) -> Scores:
        """The scores of each candidate's neighbour in its sitting, or 0."""
        places = list(zip(self.candidates.sitting, self.candidates.position, strict=True))
        index = {place: at for at, place in enumerate(places)}
        padded: Scores = np.concatenate([scores, np.zeros_like(scores[:1])])
        return padded[[index.get((sitting, position + offset), -1) for sitting, position in places]]

    def _holds_a_word(self, matches: Scores) -> NDArray[np.bool_]:
        return np.asarray(matches[:, : len(self.query.terms)].any(axis=1))  # the words come before the fragments

    @cached_property
    def _held(self) -> list[str | Counter[str]]:
        """Each candidate's terms: as a string with a space at each end, or as counts if that string is long."""
        found = zip(self.candidates.terms, self.candidates.fragments, strict=True)
        texts = (f"{terms} {fragments}" if self.query.fragments else terms for terms, fragments in found)
        return [_counted(text) if _is_long(text) else f" {text} " for text in texts]


def _is_long(terms: str) -> bool:
    return len(terms) > _LONGEST_SCANNED


@lru_cache(maxsize=64)
def _counted(terms: str) -> Counter[str]:
    return Counter(terms.split())


def _times(term: str, held: str | Counter[str]) -> int:
    """How often a term occurs. Counts have no word order, so there a name occurs as often as its rarest word."""
    return held.count(f" {term} ") if isinstance(held, str) else min(held[word] for word in term.split())


def share(scores: Scores) -> Scores:
    """Scale scores so that the best is 1."""
    return scores / max(float(scores.max()), 1e-9)


def rarity(records_with_term: int, records: int) -> float:
    """A term's inverse document frequency."""
    return math.log(1 + records / (1 + records_with_term))
