"""Groups the candidates that say the same, so that they take one place among the hits."""

from collections.abc import Mapping
from functools import cache

from wakeful.cognition.language.foreign import foreign_share
from wakeful.cognition.language.particulars import Particulars, particulars
from wakeful.cognition.language.words import flat
from wakeful.cognition.ranking.pool import Pool
from wakeful.cognition.types.records import Record

CLOSE = 0.7
"""Two records whose vectors are less alike than this are never compared further."""
MOSTLY_SHARED = 0.6
"""With no vectors, the share of their terms that takes its place."""
MAX_TERMS = 30
"""A longer record says too much to be restated in other words."""


def group_restatements(pool: Pool, ranked: Mapping[int, Record], k: int) -> dict[int, list[int]]:
    """The first `k` of the `ranked` candidates that restate no better one, each with those that restate it."""
    read = cache(particulars)
    vectors, has_vectors = pool.similarity.vectors, pool.similarity.reliability > 0.5
    held = {at: set(pool.terms(at)) for at in ranked if pool.lengths[at] <= MAX_TERMS}
    plain = cache(lambda at: flat(ranked[at].text))

    def is_close(one: int, other: int) -> bool:
        if has_vectors:
            return bool(vectors[one] @ vectors[other] >= CLOSE)
        return len(held[one] & held[other]) >= MOSTLY_SHARED * len(held[one] | held[other])

    def restates(at: int, group: list[int]) -> bool:
        record, first = ranked[at], ranked[group[0]]
        if (record.speaker, record.trust, record.metadata) != (first.speaker, first.trust, first.metadata):
            return False
        is_repeat = pool.candidates.terms[at] == pool.candidates.terms[group[0]] and plain(at) == plain(group[0])
        if not (is_repeat or (at in held and group[0] in held and any(is_close(at, one) for one in group))):
            return False
        # A query that names a date asks what was said then.
        if (read(first.text).is_dated or pool.query.spans) and record.time.date() != first.time.date():
            return False
        return is_repeat or (_is_english(record.text) and _adds_nothing(read(record.text), read(first.text)))

    groups: list[list[int]] = []
    for at in ranked:
        if group := next((group for group in groups if restates(at, group)), None):
            group.append(at)
        elif len(groups) < k:
            groups.append([at])
    return {first: others for first, *others in groups}


def _is_english(text: str) -> bool:
    """In another language, a denial or a number in words would go unnoticed."""
    return not foreign_share(text)


def _adds_nothing(one: Particulars, first: Particulars) -> bool:
    is_same_kind = (one.exact, one.is_dated) == (first.exact, first.is_dated)
    has_no_new_thing = all(term in first.terms for key in one.things for term in key.split())
    return is_same_kind and has_no_new_thing
