"""Reads a request about reminders from a message, with no model."""

import re
from dataclasses import dataclass
from typing import Literal

from wakeful.cognition.moments import DURATION, PHRASE

_POLITE = r"(?:(?:hey|hi|ok|please|(?:can|could|would|will) you)[, ]+)*"


def _regex(pattern: str) -> re.Pattern[str]:
    return re.compile(_POLITE + pattern, re.IGNORECASE | re.DOTALL)


_ASK = r"(?:remind me|set a reminder(?: for(?= \d| to[mdn]))?)"
_WHAT = r"(?:to|that|about|of|:) ?"
_SET = [
    _regex(rf"{_ASK} (?P<when>{PHRASE})(?:,? ?{_WHAT}\b(?P<text>.+?)(?: (?P<more>at \d[\d:.]* ?(?:[ap]m)?))?)?"),
    _regex(rf"(?P<when>{PHRASE}),? {_POLITE}{_ASK} {_WHAT}\b(?P<text>.+)"),
    _regex(rf"{_ASK} {_WHAT}\b(?P<text>.+?),? (?P<when>{PHRASE})"),
    _regex(rf"{_ASK} (?:(?P<when>(?!wh|how)[^\n]{{1,40}}?) )?to (?P<text>.+)"),
]
_UNLESS = _regex(
    rf"(?:tell|warn|alert|remind) me if (?P<text>.+?) (?:(?:has|have|is|does|did)(?: not|n't) (?P<verb>.+?)) "
    rf"(?:by |with(?=in ))(?P<when>{PHRASE})"
)
_SNOOZE = _regex(rf"snooze(?: that| it| this)?(?: (?:for )?(?P<length>{DURATION})| (?:until|till) (?P<when>.+))?")
_CANCEL = _regex(r"(?:cancel|delete|remove|stop) (?:the |my |that )?(?P<text>.*?)\b(?:reminder|timer)\b(?P<more>.*)")
_LIST = _regex(
    r"(?:(?:list|show)(?: me)?|what are|what|which|do i have any)(?: all)?(?: my| the)? (?:reminders|timers)\b.{0,20}"
)
SNOOZE = "10 minutes"


@dataclass(frozen=True)
class Wish:
    kind: Literal["set", "snooze", "cancel", "list"]
    text: str = ""
    when: str = ""
    unless: str | None = None


def read_wish(message: str) -> Wish | None:
    said = re.sub(r",? please$", "", message.strip().rstrip(".!?"), flags=re.IGNORECASE)
    if len(said) > 1000:
        return None
    if found := _UNLESS.fullmatch(said):
        awaited = f"{found['text']} {found['verb']}"
        return Wish("set", f"Still waiting for: {awaited}", found["when"], unless=awaited)
    for form in _SET:
        if found := form.fullmatch(said):
            when = " ".join(filter(None, [found["when"], found.groupdict().get("more")]))
            return Wish("set", (found["text"] or "You asked to be reminded").strip(), when)
    if found := _SNOOZE.fullmatch(said):
        return Wish("snooze", when=found["when"] or f"in {found['length'] or SNOOZE}")
    if found := _CANCEL.fullmatch(said):
        return Wish("cancel", f"{found['text']} {found['more']}".strip())
    return Wish("list") if _LIST.fullmatch(said) else None
