"""Parses requests to set, snooze, cancel and list reminders, with no model."""

import re

from wakeful.cognition.language.new_reminders import read_new_reminder
from wakeful.cognition.language.reminder_requests import MAX_CHARACTERS, POLITE, Doubt, ReminderRequest, tidy
from wakeful.cognition.language.time_phrases import DURATION, find_pieces, whole_phrase
from wakeful.cognition.language.words import caseless, is_question, sentences
from wakeful.cognition.language.yes_no import is_bare_yes

SNOOZE = "10 minutes"
_UNLESS = caseless(
    rf"{POLITE}(?:tell|warn|alert|remind) me if (?P<text>.+?) (?:has|have|is|does|did)(?: not|n't) (?P<verb>.+?) "
    r"(?:by |with(?=in ))(?P<when>.+)"
)
_SNOOZE = caseless(
    rf"{POLITE}(?:snooze(?: that| it| this)?(?: (?:for )?(?P<length>{DURATION})| (?:(?:until|till) )?(?P<when>.+))?|"
    r"remind me again (?P<again>.+))"
)
_CANCEL = caseless(
    rf"{POLITE}(?:(?:cancel|delete|remove|stop) (?:(?P<id>r\d+)|"
    r"(?P<text>.*?)\b(?:reminder|timer|alarm)s?\b(?P<more>.*))|stop reminding me(?P<of>.*))"
)
_CHANGE = caseless(
    rf"{POLITE}(?:(?:move|change|reschedule|postpone|push|pause) (?:r\d+|.*\b(?:reminder|timer|alarm))\b.*|"
    r"(?:(?:actually|no|sorry),? )?make (?:it|that) (?P<when>.+))"
)
_LIST = caseless(
    rf"{POLITE}(?:(?:list|show)(?: me)?|what are|what|which|do i have any)(?: all)?(?: my| the)? "
    r"(?:reminders|timers)\b.{0,20}"
)
_WANTS_ONE = caseless(
    r"\b(?:remind|ping|nudge|alert|wake) (?:me|us)\b(?! (?:again )?(?:wh|how))|\bdon['’]?t let (?:me|us) forget|"
    r"\b(?:set|add|make|create|put|need|want|like|give me)(?: \w+){0,3} (?:reminder|timer|alarm)s?\b|提醒我"
)
_WANTS_NONE = caseless(r"(?:\b(?:not|never|no|stop)\b|n['’]t\b)(?! let)")
_OFFERS_ONE = caseless(r"\bremind")


def asks_for_a_reminder(message: str, reply_before: str = "") -> bool:
    """Whether the user asks for one, or says yes to the offer of one."""
    if is_bare_yes(message):
        return any(is_question(last) and _OFFERS_ONE.search(last) for last in sentences(reply_before)[-1:])
    asked = (_WANTS_ONE.search(sentence) for sentence in sentences(message[:4000]))
    return any(found and not _WANTS_NONE.search(found.string[: found.start()]) for found in asked)


def read_reminder_request(message: str) -> ReminderRequest | None:
    said = tidy(message)
    if len(said) > MAX_CHARACTERS:
        opening = read_reminder_request(sentences(said)[0][:MAX_CHARACTERS])
        is_asked = opening and opening.kind == "set"
        return ReminderRequest("set", said, doubts=[Doubt("all", "so long a message")]) if is_asked else None
    if (found := _UNLESS.fullmatch(said)) and find_pieces(found["when"].split()):
        awaited = f"{found['text']} {found['verb']}"
        return ReminderRequest("set", f"Still waiting for: {awaited}", found["when"], unless=awaited)
    found = _SNOOZE.fullmatch(re.sub(r"(?i)\banother\b", "an", said))
    if found and (not found["again"] or whole_phrase(found["again"])):
        return ReminderRequest("snooze", phrase=found["when"] or found["again"] or f"in {found['length'] or SNOOZE}")
    if found := _CANCEL.fullmatch(said):
        return ReminderRequest("cancel", " ".join(filter(None, found.group("id", "text", "more", "of"))).strip())
    if (found := _CHANGE.fullmatch(said)) and (not found["when"] or whole_phrase(found["when"])):
        return ReminderRequest("change")
    return ReminderRequest("list") if _LIST.fullmatch(said) else read_new_reminder(said)
