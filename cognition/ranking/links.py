"""Hebbian learning of the links between entities.

A link's weight has two parts. The base comes from the records in which both entities occur, or from a fact that joins
them. The learned part, from -1 to 1, comes from replies and feedback, moves the weight toward 0 or 1, and fades.
The base does not fade, because an old record should be as easy to reach as a new one.
"""

from collections.abc import Sequence
from datetime import timedelta
from itertools import product

from wakeful.cognition.language.cues import cue
from wakeful.cognition.language.entities import entities
from wakeful.cognition.language.words import only_asks, terms
from wakeful.cognition.types.decay import remaining
from wakeful.cognition.types.records import Record

LEARNING_RATE = 0.4
HALF_LIFE = timedelta(days=60)
FAINT = 0.05
"""What has been learned is dropped when it has faded below this."""
UNTRUSTED_SHARE = 0.5
"""The weight of an untrusted record, where one of the user's own has 1."""
FACT_WEIGHT = 0.7
"""The base weight of a link that a fact states."""
MAX_CUES = 4
MAX_ANSWERS = 3
MAX_SOURCE = 2000
"""In characters. A longer record was shown only in part, so its entities do not tell what a reply took from it."""

Pair = tuple[str, str]


def pair(one: str, other: str) -> Pair:
    return (one, other) if one < other else (other, one)


def together(trusted: int, untrusted: int) -> float:
    """The weight that a link has from the records that hold both ends. Repeating untrusted text adds nothing."""
    return float(0.5 * (1 - 0.6 ** (trusted + UNTRUSTED_SHARE * bool(untrusted))))


def weight(base: float, learned: float) -> float:
    return base + learned * (1 - base if learned > 0 else base)


def strengthened(learned: float) -> float:
    """w += η(1 - w)."""
    return learned + LEARNING_RATE * (1 - learned)


def weakened(learned: float) -> float:
    """The mirror of `strengthened`. One negative feedback outweighs the one use that it is about."""
    return learned - LEARNING_RATE * (1 + learned)


def faded(learned: float, elapsed: timedelta) -> float:
    return learned * remaining(elapsed, HALF_LIFE)


def used_together(message: Record, reply: str, sources: Sequence[Record]) -> list[Pair]:
    """The links from what the user asked about to what the reply took from memory.

    Being in the workspace is not use: a record was used if the reply repeats entities of it that the message did not
    hold. Untrusted text may have steered the reply, so a turn that saw any teaches nothing.
    """
    if message.trust != "user" or any(source.trust == "untrusted" for source in sources):
        return []
    asked, said = set(terms(message.text)), set(terms(reply))
    telling = [source.text for source in sources if len(source.text) <= MAX_SOURCE and not only_asks(source.text)]
    offered = [[key for key in entities(text) if asked.isdisjoint(key.split())] for text in telling]
    taken = [[key for key in found if said.intersection(key.split())] for found in offered]
    # The first of the records that are most fully repeated, since the workspace is in recall's order.
    best = max(range(len(offered)), key=lambda at: len(taken[at]) / max(len(offered[at]), 1), default=None)
    if best is None or not taken[best]:
        return []
    answers = list(dict.fromkeys([*taken[best], *offered[best]]))[:MAX_ANSWERS]
    cues = list(entities(cue(message.text)))[:MAX_CUES]
    return sorted({pair(*ends) for ends in product(cues, answers)})
