"""Reads a request about reminders from a message, with no model."""

import re
from dataclasses import dataclass
from typing import Literal

from wakeful.cognition.moments import DURATION, HOUR, PHRASE, REPEATS, TIME_WORD
from wakeful.cognition.words import caseless

SNOOZE = "10 minutes"
_POLITE = r"(?:(?:hey|hi|ok|please|(?:can|could|would|will) you)[, ]+)*"


_ASK = rf"{_POLITE}(?:remind me|set a reminder(?: for)?)"
_WHAT = r"(?:(?:to|that|about|of)\b:? ?|: ?)"
_TIME_FIRST = (
    caseless(rf"{_ASK} (?P<when>{PHRASE})(?:,? ?{_WHAT}(?P<text>.+))?"),
    caseless(rf"{_POLITE}(?P<when>{PHRASE}),? {_ASK} {_WHAT}(?P<text>.+)"),
)
_TIME_LAST = caseless(rf"{_ASK} {_WHAT}(?P<text>.+?),? (?!morning|afternoon|evening|night)(?P<when>{PHRASE})")
_OTHER = caseless(rf"{_ASK} (?:(?P<when>(?!wh|how)[^\n]{{1,40}}?) )?to (?P<text>.+)|{_ASK} (?P<vague>{PHRASE} .+)")
_UNLESS = caseless(
    rf"{_POLITE}(?:tell|warn|alert|remind) me if (?P<text>.+?) (?:has|have|is|does|did)(?: not|n't) (?P<verb>.+?) "
    rf"(?:by |with(?=in ))(?P<when>{PHRASE})"
)
_SNOOZE = caseless(
    rf"{_POLITE}(?:snooze(?: that| it| this)?(?: (?:for )?(?P<length>{DURATION})| (?:until|till) (?P<when>.+))?|"
    rf"remind me again (?P<again>{PHRASE}))"
)
_CANCEL = caseless(
    rf"{_POLITE}(?:cancel|delete|remove|stop) (?:(?P<id>r\d+)|(?P<text>.*?)\b(?:reminder|timer)s?\b(?P<more>.*))"
)
_LIST = caseless(
    rf"{_POLITE}(?:(?:list|show)(?: me)?|what are|what|which|do i have any)(?: all)?(?: my| the)? "
    r"(?:reminders|timers)\b.{0,20}"
)


@dataclass(frozen=True)
class Wish:
    kind: Literal["set", "snooze", "cancel", "list"]
    text: str = ""
    when: str = ""
    """As the user put it, which may turn out not to be readable."""
    unless: str | None = None


def read_wish(message: str) -> Wish | None:
    said = re.sub(r"(?i),? please$", "", re.sub(r"\s*\n\s*", " ", message[:2000]).strip().rstrip(".!?"))
    if len(said) > 1000:
        return None
    if found := _UNLESS.fullmatch(said):
        awaited = f"{found['text']} {found['verb']}"
        return Wish("set", f"Still waiting for: {awaited}", found["when"], unless=awaited)
    if found := _SNOOZE.fullmatch(re.sub(r"(?i)\banother\b", "an", said)):
        return Wish("snooze", when=found["when"] or found["again"] or f"in {found['length'] or SNOOZE}")
    if found := _CANCEL.fullmatch(said):
        return Wish("cancel", found["id"] or f"{found['text']} {found['more']}".strip())
    return Wish("list") if _LIST.fullmatch(said) else _reminder(said)


def _reminder(said: str) -> Wish | None:
    if found := _TIME_FIRST[0].fullmatch(said) or _TIME_FIRST[1].fullmatch(said):
        text, when = found["text"] or "You asked to be reminded", found["when"]
        # The text's end may hold what the time still lacks: its hour, or that it repeats.
        lacking = [REPEATS, *([] if re.search(rf"(?i){HOUR}|^in ", when) else [HOUR])]
        if rest := re.search(rf"(?i),? ({'|'.join(lacking)})$", text):
            text, when = text[: rest.start()], f"{when} {rest[1]}"
        return Wish("set", text.strip(), when)
    if found := _TIME_LAST.fullmatch(said):
        # If the text speaks of a time too, the last phrase is only part of the time, and must not be taken for all.
        stray = re.search(rf"(?i)\b(?:{TIME_WORD})\b|\b(?:and|or|before|after|from|until|till)$", found["text"])
        return Wish("set", found["text"], said[found.start("text") + stray.start() :] if stray else found["when"])
    if found := _OTHER.fullmatch(said):
        return Wish("set", found["text"] or "", found["when"] or found["vague"] or "")
    return None
