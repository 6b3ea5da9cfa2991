"""Parses requests to set, snooze, cancel and list reminders, with no model."""

import re
from dataclasses import dataclass
from typing import Literal

from wakeful.cognition.language.statements import is_bare_yes
from wakeful.cognition.language.times import DURATION, HOUR, PHRASE, REPEATS, TIME_WORD, ZONED
from wakeful.cognition.language.words import caseless, is_question, sentences

SNOOZE = "10 minutes"
_POLITE = r"(?:(?:hey|hi|ok|please|(?:can|could|would|will) you)[, ]+)*"


_ASK = rf"{_POLITE}(?:remind me|set a reminder(?: for)?)"
_WHAT = r"(?:(?P<link>to|that|about|of)\b:? ?|: ?)"
_LEADS_ON = "before|after|from|until|till|for"
_PART_OF_DAY = caseless("morning|afternoon|evening|night")
_CLASH = caseless(r"morning.*(?:\d ?p\.?m|\b(?:1[3-9]|2\d):)|(?:afternoon|evening).*\d ?a\.?m")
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


@dataclass(frozen=True)
class Wish:
    """A parsed request about reminders."""

    kind: Literal["set", "snooze", "cancel", "list"]
    text: str = ""
    when: str = ""
    """As the user put it, which may turn out not to be readable."""
    unless: str | None = None

    @property
    def names_all(self) -> bool:
        return self.text.lower() in ("all", "all my")

    @property
    def names_the_last(self) -> bool:
        return self.text.lower() in ("that", "this")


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
        return _time_first(found["when"], found["text"] or "You asked to be reminded", _states(found))
    if found := _TIME_LAST.fullmatch(said):
        text, start = found["text"], found.start("text")
        if "set a reminder" in said.lower():  # there, "for" leads to the reminder's own time
            text = text.removesuffix(" for")
        # If the text speaks of a time too, the last phrase is only part of the time, and must not be taken for all.
        if stray := re.search(rf"(?i)\b(?:{TIME_WORD})\b|\b(?:and|or|{_LEADS_ON})$", text):
            return Wish("set", text, said[start + stray.start() :])
        return Wish("set", said[start:] if _states(found) else text, found["when"])
    if zoned := re.match(rf"(?i){_ASK} ", said) and ZONED.search(said):
        return Wish("set", when=zoned[0])
    if found := _OTHER.fullmatch(said):
        return Wish("set", found["text"] or "", found["when"] or found["vague"] or "")
    return None


def _time_first(when: str, text: str, is_statement: bool) -> Wish:
    """The text's end may hold what the time still lacks: its hour, or that it repeats."""
    if rest := re.search(rf"(?i),? ({REPEATS})$", text):
        return Wish("set", text[: rest.start()].strip(), f"{when} {rest[1]}")
    rest = None if re.search(rf"(?i){HOUR}|^in ", when) else re.search(rf"(?i),? ({HOUR})$", text)
    if rest is None or re.search(rf"(?i)\b(?:{_LEADS_ON})$", text[: rest.start()]):
        return Wish("set", text.strip(), when)
    whole = f"{when} {rest[1]}"
    if _CLASH.search(whole) or (is_statement and _PART_OF_DAY.search(when)):  # the hour is the event's
        return Wish("set", text.strip(), when)
    return Wish("set", text[: rest.start()].strip(), f"{when} … {rest[1]}" if is_statement else whole)


def _states(found: re.Match[str]) -> bool:
    """Whether it is "remind me that", whose time may be that of the thing itself."""
    return (found["link"] or "").lower() == "that"
