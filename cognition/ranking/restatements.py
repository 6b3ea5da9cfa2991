"""Groups the candidates that say the same, so that they take one place among the hits."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from wakeful.cognition.language.foreign import foreign_share
from wakeful.cognition.language.particulars import STANCE, particulars
from wakeful.cognition.language.words import flat
from wakeful.cognition.ranking.pool import Pool
from wakeful.cognition.types.records import Record

CLOSE = 0.65
"""Two records whose vectors are less alike than this are never compared further."""
VERY_CLOSE = 0.85
"""At this likeness or more, a restatement may have a few words of its own, if they name nothing."""
OWN_WORDS = 3
MAX_TERMS = 30
"""A longer record says too much to be restated in other words."""
Lookalikes = dict[int, dict[int, float]]
"""For a candidate, the better ones that it may restate, with how alike the two are."""


def lookalikes(pool: Pool, ranked: Sequence[int]) -> Lookalikes:
    """Sifts the candidates by their terms and vectors, so that few texts need be read."""
    terms, found = pool.candidates.terms, defaultdict[int, dict[int, float]](dict)
    held = [set(pool.terms(at)) - STANCE if pool.lengths[at] <= MAX_TERMS else {terms[at]} for at in ranked]
    alike = np.full((len(ranked), len(ranked)), CLOSE)
    if pool.similarity.reliability > 0.5:
        vectors = pool.similarity.vectors[ranked]
        alike = np.einsum("ad,bd->ab", vectors, vectors)  # `@` would wake OpenBLAS's threads
    for worse, better in np.argwhere(np.tril(alike >= CLOSE, -1)).tolist():
        if held[worse] & held[better] and len(held[worse] ^ held[better]) <= OWN_WORDS:
            found[ranked[worse]][ranked[better]] = float(alike[worse, better])
    return found


def group_restatements(pool: Pool, ranked: Mapping[int, Record], alike: Lookalikes, k: int) -> dict[int, list[int]]:
    """The first `k` of the `ranked` candidates that restate no better one, each with those that restate it."""
    read = cache(particulars)

    def restates(at: int, group: list[int]) -> bool:
        record, first = ranked[at], ranked[group[0]]
        closest = max(alike[at].get(other, 0) for other in group)
        if not closest or _origin(record) != _origin(first):
            return False
        # A query that names a date asks what was said then.
        if record.time.date() != first.time.date() and (pool.query.spans or read(first.text).is_dated):
            return False
        if flat(record.text) == flat(first.text):
            return True
        # In another language, a denial or a number in words would go unnoticed.
        if pool.lengths[at] > MAX_TERMS or foreign_share(record.text) or foreign_share(first.text):
            return False
        differing = read(record.text).differing_words(read(first.text))
        return differing is not None and differing <= (OWN_WORDS if closest >= VERY_CLOSE else 0)

    groups: list[list[int]] = []
    for at in ranked:
        if at in alike and (group := next((group for group in groups if restates(at, group)), None)):
            group.append(at)
        elif len(groups) < k:
            groups.append([at])
    return {first: others for first, *others in groups}


def _origin(record: Record) -> tuple[object, ...]:
    return record.speaker, record.trust, record.metadata
