"""Groups the candidates that say the same, so that they take one place among the hits."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from wakeful.cognition.language.foreign import foreign_share
from wakeful.cognition.language.particulars import particulars
from wakeful.cognition.language.words import flat
from wakeful.cognition.ranking.pool import Pool
from wakeful.cognition.types.records import Record

CLOSE = 0.65
"""Two records whose vectors are less alike than this are never compared further."""
VERY_CLOSE = 0.85
"""From here a restatement may have a few words of its own, if they name nothing."""
OWN_WORDS = 3
MAX_TERMS = 30
"""A longer record says too much to be restated in other words."""


def group_restatements(pool: Pool, ranked: Mapping[int, Record], k: int) -> dict[int, list[int]]:
    """The first `k` of the `ranked` candidates that restate no better one, each with those that restate it."""
    read, terms = cache(particulars), pool.candidates.terms
    likeness = _likeness(pool, list(ranked))

    def restates(at: int, group: list[int]) -> bool:
        record, first = ranked[at], ranked[group[0]]
        is_repeat = terms[at] == terms[group[0]] and flat(record.text) == flat(first.text)
        closest = max(likeness[at][other] for other in group)
        if not (is_repeat or closest >= CLOSE) or _origin(record) != _origin(first):
            return False
        # A query that names a date asks what was said then.
        if record.time.date() != first.time.date() and (pool.query.spans or read(first.text).is_dated):
            return False
        if is_repeat:
            return True
        # In another language, a denial or a number in words would go unnoticed.
        if foreign_share(record.text) or foreign_share(first.text):
            return False
        differing = read(record.text).differing_words(read(first.text))
        return differing is not None and differing <= (OWN_WORDS if closest >= VERY_CLOSE else 0)

    groups: list[list[int]] = []
    for at in ranked:
        if group := next((group for group in groups if restates(at, group)), None):
            group.append(at)
        elif len(groups) < k:
            groups.append([at])
    return {first: others for first, *others in groups}


def _likeness(pool: Pool, places: list[int]) -> dict[int, dict[int, float]]:
    """The cosine of each pair of short records. With no vectors, any two that share most of their terms are close."""
    if pool.similarity.reliability > 0.5:
        vectors = pool.similarity.vectors[places]
        alike = vectors @ vectors.T
    else:
        held = [set(pool.terms(at)) for at in places]
        alike = CLOSE * np.array([[2 * len(one & other) >= len(one) for other in held] for one in held])
    is_short = pool.lengths[places] <= MAX_TERMS
    rows = (alike * np.outer(is_short, is_short)).tolist()
    return {at: dict(zip(places, row, strict=True)) for at, row in zip(places, rows, strict=True)}


def _origin(record: Record) -> tuple[object, ...]:
    return record.speaker, record.trust, record.metadata
