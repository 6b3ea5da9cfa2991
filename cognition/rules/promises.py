"""Checks what a draft says that it has done, or will do, against what the stores show."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from wakeful.cognition.language.dates import WEEKDAYS
from wakeful.cognition.language.words import caseless, sentences, terms
from wakeful.cognition.rules.verdicts import Verdict
from wakeful.cognition.types.timers import Timer

_I_HAVE = r"\bI(?:'ve| have)?(?: (?:just|now|already|also|successfully|gone ahead and))* "
_IS_NOW = r"(?:has been|have been|is now|is|was) (?:successfully )?"
_THING = r"^(?:done\W+|ok\W+)?(?:your |the )?(?:[\w-]+ ){0,2}"
_REMINDS = caseless(
    r"\bI(?:'ll| will|'m going to| am going to)(?: be sure to| make sure to)? "
    r"(?:(?:remind|nudge|ping|notify|alert) you|(?:send|give) you a (?:reminder|nudge|ping|heads.up)|"
    r"set (?:\w+ ){1,2}reminder|"
    rf"let you know (?=on (?:{'|'.join(WEEKDAYS)})|tomorrow|at \d))|"
    rf"{_I_HAVE}(?:set|scheduled|created|added)(?: up)? (?:\w+ ){{0,3}}(?:reminder|timer|alarm)\b|"
    rf"{_THING}(?:reminder|alarm) (?:{_IS_NOW})?(?:set|scheduled)\b|\byou(?:'ll| will) (?:get|receive) a reminder"
)
_YOURS = (
    r"^(?:done\W+)?(?:your|the) (?:e-?mail|message|invite|invoice|meeting|order|booking|reminder|timer)(?: \w+){0,3} "
)
_DEEDS = {
    "sent": caseless(
        rf"{_I_HAVE}(?:sent|e-?mailed|forwarded|posted|texted|messaged)\b|{_YOURS}{_IS_NOW}sent(?: to \w+)?\W*$|"
        r"^(?:done\W+)?(?:e-?mail |message )?sent\W*$"
    ),
    "scheduled": caseless(rf"{_I_HAVE}(?:scheduled|booked|added .* to your calendar)\b"),
    "cancelled": caseless(
        rf"{_I_HAVE}(?:cancell?ed\b|(?:deleted|removed) .*\b(?:reminder|timer)\b)|{_YOURS}{_IS_NOW}cancell?ed\b|"
        r"^(?:done\W+)?(?:reminder |timer )?cancell?ed\W*$"
    ),
    "saved": caseless(
        rf"(?:{_I_HAVE}(?:saved|written)|^saved)\b.*\b(?:to|in|as) .*\b(?:notes?|file|disk|\w+\.(?:md|txt|csv))\b"
    ),
}
_NOT_A_CLAIM = caseless(
    r"(?<!, okay)(?<!, ok)\?$|\bif you(?:'d| would)? (?:like|want|wish)|^(?:if|once|had|tell me|give me|let me know)\b|"
    r"\bI \w+ no\b|\b(?:above|below|as follows)\b|:$"
)
_NOT_ITS_VOICE = re.compile(r"```.*?(?:```|\Z)|^[ \t]*>.*?$|\"[^\"\n]*\"|“[^”]*”", re.DOTALL | re.MULTILINE)
_ASKS_ABOUT_THE_PAST = caseless(
    r"\b(?:did|have|had) you\b|\byou(?:'ve)? (?:did|done|sent|saved)\b|\bwas (?:it|the|my)\b"
)
_DOES = {"saved": {"write_note"}, "cancelled": {"cancel_timer"}, "scheduled": {"set_timer"}, "sent": set()}
_OUR_TOOLS = {tool for tools in _DOES.values() for tool in tools}
"""What any other tool does is unknown, so it may have done what is claimed."""


@dataclass(frozen=True)
class Deeds:
    """What the stores show."""

    now: datetime
    timers: Sequence[Timer]
    done: Sequence[str]
    """The tools with effects that have succeeded in this episode."""
    done_before: Sequence[str]


def promises(draft: str) -> list[tuple[str, str]]:
    """What the draft claims, each with its sentence. "I'll remember that" is none: every message is stored."""
    found = []
    for sentence in sentences(_NOT_ITS_VOICE.sub("", draft.replace("’", "'").replace("*", ""))):
        if len(sentence) < 600 and not _NOT_A_CLAIM.search(sentence):
            if _REMINDS.search(sentence):
                found.append(("reminds", sentence))
            else:
                found += [(kind, sentence) for kind, form in _DEEDS.items() if form.search(sentence)]
    return found


def check_promises(claims: Sequence[tuple[str, str]], message: str, deeds: Deeds) -> list[Verdict]:
    verdicts = []
    for kind, sentence in claims:
        if kind == "reminds":
            kept = _has_timer(sentence, message, deeds)
            problem = "it promises a reminder, and no timer is set for that. Set one, or say that you have not"
        else:
            tools = [*deeds.done, *(deeds.done_before if _ASKS_ABOUT_THE_PAST.search(message) else ())]
            kept = any(tool in _DOES[kind] or tool not in _OUR_TOOLS for tool in tools)
            problem = f"it says that something was {kind}, and no tool call did that. Do it, or say that you have not"
        verdicts.append(Verdict(rule="promise", text="Claim only what was done", problem=None if kept else problem))
    return verdicts


def _has_timer(sentence: str, message: str, deeds: Deeds) -> bool:
    said = sentence.lower()
    days = {at for at, name in enumerate(WEEKDAYS) if name in said}
    if "tomorrow" in said:
        days.add((deeds.now + timedelta(days=1)).weekday())
    on_the_day = [
        timer for timer in deeds.timers if timer.due and (not days or timer.cron or timer.due.weekday() in days)
    ]
    if "set_timer" in deeds.done and on_the_day:
        return True
    about = set(terms(f"{sentence} {message[:2000]}")) - set(terms(" ".join(WEEKDAYS)))
    if any((days and not (timer.cron or timer.every)) or about & set(terms(timer.text)) for timer in on_the_day):
        return True
    return any(tool not in _OUR_TOOLS for tool in deeds.done)  # an app's own calendar
