"""Scores the candidates of one query as a weighted sum of small named signals."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wakeful.cognition.ranking import signals
from wakeful.cognition.ranking.pool import Places, Pool, Scores

LEADERS = 5
"""How many of the best candidates set the theme."""
RIVALS = 20
"""How many of the best candidates are compared to find the newer of two that say the same."""
EQUAL = 0.75
"""Two records match equally well if their own signals differ by less than this."""


class Weight(NamedTuple):
    with_tokens: float
    without: float
    """When there are no token vectors, or the embedder cannot read the query's language."""


# Tried and left out, as each gave about a point at most: weighting or centring the query's vector, putting "I" for a
# speaker's name, matching phrases, first-person wording, and a record's place in its thread.
SIGNALS: dict[str, tuple[Callable[[Pool], Scores], Weight]] = {
    "tokens": (signals.tokens, Weight(1.75, 0)),
    "passage": (lambda pool: pool.similarity.passage, Weight(5, 0)),
    "meaning": (lambda pool: pool.similarity.cosine * pool.similarity.reliability, Weight(4, 12)),
    "keywords": (lambda pool: pool.keywords, Weight(1.5, 6)),
    "fragments": (lambda pool: pool.fragments, Weight(5, 16)),
    "context": (signals.context, Weight(1, 3)),
    "period": (signals.period, Weight(3, 5)),
    "answer": (signals.answer, Weight(1.5, 1.5)),
    "response": (signals.response, Weight(1, 1)),
    "association": (signals.association, Weight(5, 5)),
    "learned": (signals.learned, Weight(10, 10)),
    "date": (signals.date, Weight(7, 7)),
    "speaker": (signals.speaker, Weight(3.5, 3.5)),
    "assistant": (signals.assistant, Weight(-0.5, -0.5)),
    "length": (signals.length, Weight(-1.25, -1.25)),
    "news": (signals.news, Weight(0.5, 0.25)),
    "when": (signals.when, Weight(1, 1)),
}
# These compare each candidate with those that lead on the signals above.
THEMES: dict[str, tuple[Callable[[Pool, Places], Scores], Weight]] = {
    "theme": (lambda pool, leaders: signals.theme(pool, leaders) * pool.similarity.reliability, Weight(5, 5)),
    "theme words": (signals.theme_words, Weight(0, 4)),
}
_OWN = ("passage", "meaning", "keywords", "fragments", "association", "learned", "date", "when")
"""The signals that score a record itself, and not its neighbours or its speaker."""


def contributions(pool: Pool) -> dict[str, Scores]:
    """What each signal gives to each candidate."""
    by_tokens = pool.similarity.reliability if len(pool.similarity.token_weights) else 0

    def blend(weight: Weight) -> float:
        return weight.with_tokens * by_tokens + weight.without * (1 - by_tokens)

    given = {name: blend(weight) * measure(pool) for name, (measure, weight) in SIGNALS.items() if blend(weight)}
    if len(pool) > 4 * LEADERS:  # in a smaller pool the leaders are no better than the rest
        leaders = order(pool, given)[:LEADERS]
        given |= {name: blend(w) * measure(pool, leaders) for name, (measure, w) in THEMES.items() if blend(w)}
    return {**given, "newer": _newer(pool, given)}


def order(pool: Pool, given: Mapping[str, Scores]) -> Places:
    """The candidates, best first, and among equals the newest."""
    return np.lexsort((np.array(pool.candidates.record), pool.seconds, total(given)))[::-1]


def total(given: Mapping[str, Scores]) -> Scores:
    return np.asarray(np.sum(list(given.values()), axis=0, dtype=np.float64).round(4))


def _newer(pool: Pool, given: Mapping[str, Scores]) -> Scores:
    """Lifts a record just above an older one of the same speaker that says nearly the same and matches no better."""
    before, found = total(given), pool.candidates
    after = before.copy()
    own = total({name: given[name] for name in _OWN if name in given}).tolist()
    rivals = sorted(order(pool, given)[:RIVALS].tolist(), key=lambda at: (found.time[at], found.record[at]))
    rivals = [at for at in rivals if not pool.is_document[at]]
    said = {at: set(pool.terms(at)) for at in rivals}
    for place, new in enumerate(rivals):
        for old in rivals[:place]:
            if (
                own[old] - own[new] < EQUAL
                and given["date"][old] <= given["date"][new]
                and 2 * len(said[old] & said[new]) >= len(said[old] | said[new])
                and (found.speaker[old], found.trust[old]) == (found.speaker[new], found.trust[new])
                and said[old].intersection(pool.rarity) <= said[new]
            ):
                after[new] = max(after[new], after[old] + 0.01)
    return after - before


def strengths(pool: Pool) -> Scores:
    """How well each candidate matches, on a scale that does not depend on the others."""
    coverage = (pool.matches > 0) @ pool.term_weights
    similarity = np.clip((pool.similarity.cosine - 0.12) / 0.5, 0, 1) * pool.similarity.reliability
    on_topic = 1 - (1 - 0.9 * coverage) * (1 - 0.9 * similarity)
    return np.asarray(np.maximum(on_topic, 0.5 * (signals.date(pool) == 1)))


def bystanders(pool: Pool, given: Mapping[str, Scores]) -> NDArray[np.bool_]:
    """Which candidates are only neighbours of a match, and have no speaker or thread that relates them to it."""
    loose = np.array([not (s or t) for s, t in zip(pool.candidates.speaker, pool.candidates.thread, strict=True)])
    return np.asarray(loose & ~np.any([given[name] for name in _OWN if name in given and name != "when"], axis=0))
