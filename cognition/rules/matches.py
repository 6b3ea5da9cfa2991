"""Decides whether a search found anything that matches well. Recall returns the closest records even if none does."""

from collections.abc import Sequence

from wakeful.cognition.types.records import Hit

GOOD_MATCH = 0.3
"""A strength that one word shared by chance seldom reaches. `benchmarks/no_match.py` measures it."""
NO_GOOD_MATCH = "Nothing matches well. The closest records:"


def has_good_match(hits: Sequence[Hit]) -> bool:
    """Stricter than `Hit.is_a_match`, since in a large memory some record shares a word with nearly any query."""
    return any(hit.strength >= GOOD_MATCH or "learned" in hit.why for hit in hits)


def caveat(hits: Sequence[Hit]) -> str | None:
    """What to say above the hits, if there are some and none matches well."""
    return NO_GOOD_MATCH if hits and not has_good_match(hits) else None
