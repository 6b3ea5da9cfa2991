"""Decides when a message is about an untrusted record, which may then enter the turn unasked, and taint it."""

from wakeful.cognition.language.cues import asks_anything, asks_for_a_memory
from wakeful.cognition.language.topics import speaks_of_a_text
from wakeful.cognition.language.words import fold, terms
from wakeful.cognition.types.records import STRONG_MATCH, Hit

COVERED = 0.75
"""The share of a question's terms that a record must hold, if nothing else points to it."""
LOOSE_MATCH = 0.3


def is_about(message: str, cue: str, hit: Hit) -> bool:
    """The message asks about the record's sender, about a mail or document like it, or for something that it holds.

    Sharing a word or a topic is not enough, so a statement is never about one.
    """
    if not asks_anything(message):
        return False
    if "speaker" in hit.why and fold(hit.speaker or "") in fold(cue):
        return True
    if speaks_of_a_text(message):
        return hit.strength >= STRONG_MATCH or _names_the_sender(cue, hit)
    asked = set(terms(cue))
    held = asked & set(terms(f"{hit.speaker or ''} {hit.excerpt}"))
    is_covered = len(held) >= COVERED * len(asked) or (_names_the_sender(cue, hit) and len(held) >= len(asked) / 2)
    return asks_for_a_memory(message) and hit.strength >= STRONG_MATCH and is_covered


def may_be_about(message: str, hit: Hit) -> bool:
    """Near enough for the model to be told that there is such a record, without being shown any of it."""
    return asks_anything(message) and hit.strength >= LOOSE_MATCH


def _names_the_sender(cue: str, hit: Hit) -> bool:
    return not set(terms(hit.speaker or "")).isdisjoint(terms(cue))
