"""Gives the hits of a search in an order that is the same for every page."""

from collections.abc import Callable

from wakeful.cognition.types.records import Hit
from wakeful.memory.memory import MAX_HITS

DEPTHS = (51, 251, MAX_HITS)
"""A first page of 50 takes one quick search, with one hit more to tell whether there is another page."""


def in_a_fixed_order(recall: Callable[[int], list[Hit]], needed: int) -> list[Hit]:
    """At least `needed` hits, if there are so many. `recall` takes the number of hits to find.

    Recall ranks its candidates against each other, so asking for more changes the order of the first. The searches
    therefore have fixed depths, and a deeper one only adds what the others did not find.
    """
    hits: list[Hit] = []
    for depth in DEPTHS:
        seen = {id_ for hit in hits for id_ in (hit.id, *hit.restatements)}
        found = recall(depth)
        hits += [hit for hit in found if hit.id not in seen]
        if len(hits) >= needed or sum(hit.count for hit in found) < depth:
            break
    return hits[:MAX_HITS]
