"""Decides when a message is about an untrusted record, which may then enter the turn unasked, and taint it."""

from wakeful.cognition.language.cues import asks_anything, asks_for_a_memory, question
from wakeful.cognition.language.topics import asks_for_a_detail, is_personal, names_in, speaks_of_a_text, subject_of
from wakeful.cognition.language.words import fold, terms
from wakeful.cognition.types.records import STRONG_MATCH, Hit

COVERED = 0.6
"""The share of a personal question's terms that a record must hold. Of a general question it must hold all."""
LOOSE_MATCH = 0.3


def is_about(message: str, cue: str, hit: Hit) -> bool:
    """The message asks about the record's sender, about a mail or document like it, or for a detail that it holds.

    Sharing a word or a topic is not enough, and a message that asks nothing is never about a record.
    """
    if not asks_anything(message):
        return False
    sender, asked = set(terms(hit.speaker or "")), set(terms(cue))
    if ("speaker" in hit.why and fold(hit.speaker or "") in fold(cue)) or (
        sender & names_in(cue) and hit.strength >= LOOSE_MATCH
    ):
        return True
    if speaks_of_a_text(message):
        return hit.strength >= STRONG_MATCH or bool(sender & asked)
    asked = subject_of(question(message)) or asked
    held = asked & (sender | set(terms(hit.excerpt)))
    is_covered = len(held) >= (COVERED if is_personal(cue) else 1) * len(asked)
    return asks_for_a_memory(message) and asks_for_a_detail(cue) and is_covered and hit.strength >= STRONG_MATCH


def may_be_about(message: str, hit: Hit) -> bool:
    """Whether the hit is close enough to tell the model that the record exists, without showing its text."""
    could_be = speaks_of_a_text(message) or is_personal(message) or asks_for_a_memory(message)
    return asks_anything(message) and could_be and hit.strength >= LOOSE_MATCH
