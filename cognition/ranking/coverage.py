"""More signals, for a question that asks for a list. They favour records that each bring an item of their own."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from wakeful.cognition.language.entities import is_name
from wakeful.cognition.language.words import terms
from wakeful.cognition.ranking.activation import Mention
from wakeful.cognition.ranking.pool import Pool, Scores
from wakeful.cognition.ranking.scores import order, total

LEADERS = 30
"""How many of the best candidates have their entities read."""
WEIGHTS = {"telling": 2, "instance": 1, "introduces": 3, "new names": 2, "sitting": -1}
"""A deeper pool, word vectors for entities and maximal marginal relevance each gave about a point at most."""


def contributions(
    pool: Pool, given: Mapping[str, Scores], leaders: Sequence[Mention], frequencies: Mapping[str, int]
) -> dict[str, Scores]:
    """What each signal adds to those already `given`. `frequencies` are those of the leaders' entities."""
    introduces, new_names = _first_mentions(pool, total(given), leaders, frequencies)
    found = {"telling": _telling(pool), "instance": _instance(pool), "introduces": introduces, "new names": new_names}
    added = {name: WEIGHTS[name] * scores for name, scores in found.items()}
    return {**added, "sitting": WEIGHTS["sitting"] * _better_in_sitting(pool, {**given, **added})}


def _telling(pool: Pool) -> Scores:
    """Its speaker tells of what they did, and when, where others only remark or ask."""
    found = pool.candidates
    first_hand = np.array([share or 0 for share in found.first_hand])
    return np.asarray(0.5 * first_hand + 0.7 * np.array(found.mentions_time) - 0.5 * np.array(found.asks))


def _instance(pool: Pool) -> Scores:
    """It has a word that is like the kind asked for, but not that word itself: "tennis" for "sports"."""
    kind, similarity = pool.query.kind, pool.similarity
    tokens = [at for at, word in enumerate(similarity.words) if kind in terms(word)]
    if not (tokens and len(similarity.token_weights) and (lacking := ~pool.holds(kind)).any()):
        return np.zeros(len(pool))
    likeness = similarity.tokens[:, tokens].mean(axis=1)
    standing_out = (likeness - likeness[lacking].mean()) / (likeness[lacking].std() + 0.03)
    return np.asarray(standing_out.clip(0, 3) * lacking * similarity.reliability)


def _first_mentions(
    pool: Pool, scores: Scores, leaders: Sequence[Mention], frequencies: Mapping[str, int]
) -> tuple[Scores, Scores]:
    """It is the first to speak of an entity that the leaders share, and the first to use a name.

    People describe a thing in full when it first comes up. Later records only refer to it, yet match equally well.
    """
    levels = dict(zip(pool.candidates.record, np.exp((scores - scores.max()) / 3).tolist(), strict=True))
    written = {key: name for one in leaders for key, name in one.entities.items() if key not in pool.query.terms}
    mentions: dict[str, dict[int, float]] = {key: {} for key in written}
    for one in leaders:
        for key in one.entities.keys() & written.keys():
            mentions[key][one.record] = levels[one.record]
    introduces, names = np.zeros(len(pool)), np.zeros(len(pool))
    for key, leading in mentions.items():
        if holders := np.flatnonzero(pool.holds(key)).tolist():
            first, records = min(holders, key=pool.seconds.__getitem__), max(frequencies[key], len(holders))
            introduces[first] = max(introduces[first], sum(leading.values()) / math.sqrt(records) * (len(holders) > 1))
            if is_name(written[key]) and pool.candidates.record[first] in leading:
                names[first] += len(holders) / records  # an earlier holder may lie outside the pool
    return introduces, np.log1p(names)


def _better_in_sitting(pool: Pool, given: Mapping[str, Scores]) -> Scores:
    """Better candidates come from its sitting, and probably speak of the same item."""
    better, seen = np.zeros(len(pool)), Counter[int]()
    for at in order(pool, given).tolist():
        better[at] = seen[pool.candidates.sitting[at]]
        seen[pool.candidates.sitting[at]] += 1
    return np.log1p(better)
