"""Reads what a message asks of the to-do list, and a task's due date, in English."""

import re
from dataclasses import dataclass
from datetime import datetime, time
from typing import Literal

from wakeful.cognition.language.time_phrases import HOURS_OR_MINUTES, NOT_FORTNIGHT, spelled
from wakeful.cognition.language.times import HELP, read_schedule
from wakeful.cognition.language.words import caseless
from wakeful.cognition.types.errors import InvalidInput
from wakeful.cognition.types.tasks import END_OF_DAY

TO_DO_LIST = r"(?:my |the |our |your )?(?:(?:to[- ]?do|task) list|to[- ]?dos?|tasks)"
_POLITE = r"(?:(?:please|ok|okay|and|also|hey|can you|could you),? )*"
_TASK = r"(?:task )?(?P<text>t\d+)"
_FORMS = {
    "list": [
        rf"(?:what(?:'s|s| is| are)(?: still| left)?(?: on)?|show(?: me)?|list|read(?: me)?) {TO_DO_LIST}",
        rf"{TO_DO_LIST}|what (?:tasks|to[- ]?dos) (?:do i have|are (?:open|left))",
        r"(?:what are|show(?: me)?|list) (?:all )?(?:my |the )?open (?:tasks|to[- ]?dos)",
        r"what do i (?:still )?(?:have|need) to do|what(?:'s| is) (?:left to do|on my list)",
    ],
    "add": [
        rf"(?:add|put) (?P<text>.+?) (?:to|on|onto) (?:{TO_DO_LIST}|my list)(?:,? (?:due|by|for) (?P<due>.+))?",
        rf"(?:(?:add to )?{TO_DO_LIST}:|(?:add (?:a )?|new )(?:task|to[- ]?do)(?::| to)?|task:) (?P<text>.+)",
    ],
    "done": [
        r"mark (?:task )?(?P<text>.+?) (?:as )?(?:done|finished|completed?)",
        rf"(?:tick|check|cross) (?P<text>.+?) off(?: {TO_DO_LIST}| my list)?",
        r"(?:(?:tick|cross|check) off|done:|(?:finish|complete) task) (?P<text>.+)",
        rf"{_TASK} (?:is )?(?:done|finished)",
        rf"(?:i(?:'ve| have)? )?(?:done|did|finish(?:ed)?|completed?) {_TASK}",
    ],
    "drop": [
        rf"(?:remove|delete|drop|take) (?P<text>.+?) (?:from|off) (?:{TO_DO_LIST}|my list)",
        rf"(?:remove|delete|drop) {_TASK}",
    ],
    "due": [
        rf"(?:make |move |set )?{_TASK} (?:is due|due|to) (?P<due>.+)",
        r"(?:make |move |set )?the (?P<text>.+?) task (?:is due|due|to) (?P<due>.+)",
    ],
}
_DUE = caseless(r"(.+?),? (?:due(?: by)?|by) (.+)")
_DUE_HELP = 'Write it like "Friday", "tomorrow 9am", "in 2 weeks" or 2027-03-01.'
_AN_HOUR = caseless(
    rf"\d ?[ap]\.?m\b|\d:\d|\bat \d|o'clock|noon|midday|lunch|1st thing|{NOT_FORTNIGHT}night|morning|evening|"
    rf"{HOURS_OR_MINUTES}|\d ?(?:[hms]|secs?|seconds?)\b"
)


@dataclass(frozen=True)
class TaskRequest:
    kind: Literal["list", "add", "done", "drop", "due"]
    text: str = ""
    """The new task, or the id or words of an existing one."""
    due: str | None = None


def read_task_request(message: str, now: datetime) -> TaskRequest | None:
    said = " ".join(message[:2000].replace("’", "'").split()).rstrip(".!?").removesuffix(" please").rstrip(",")
    for kind, forms in _FORMS.items():
        for form in forms:
            if found := re.fullmatch(f"{_POLITE}(?:{form})", said, re.IGNORECASE):
                text, due = (found.groupdict().get(part) for part in ("text", "due"))
                text, due = split_due(text, now) if text and kind == "add" and not due else (text, due)
                return TaskRequest(kind, (text or "").strip("\"“”'"), due)  # type: ignore[arg-type]
    return None


def split_due(text: str, now: datetime) -> tuple[str, str | None]:
    """ "Pay the rent by Friday" as its text and its due date. "Read the book by Eliot" has none."""
    if not (found := _DUE.fullmatch(text)):
        return text, None
    try:
        read_due(found[2], now)
    except InvalidInput:
        return text, None
    return found[1], found[2]


def read_due(text: str, now: datetime) -> datetime:
    """A day with no hour means the end of that day. It may be in the past."""
    has_hour = _AN_HOUR.search(" ".join(map(spelled, text[:1000].split())))
    try:
        schedule = read_schedule(text, now if has_hour else datetime.combine(now.date(), time(), now.tzinfo))
    except InvalidInput as error:  # a task cannot repeat, so it has examples of its own
        raise InvalidInput(str(error).replace(HELP, _DUE_HELP)) from error
    if schedule.describe() or not schedule.at:
        raise InvalidInput(f"A task has one due date, and {text!r} repeats. Set a reminder for that.")
    return schedule.at if has_hour else datetime.combine(schedule.at.date(), END_OF_DAY, now.tzinfo)
