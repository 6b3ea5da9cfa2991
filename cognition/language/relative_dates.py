"""Works out what an English "yesterday" or "next week" meant on the day when it was said."""

import re
from datetime import datetime, timedelta

from wakeful.cognition.language.dates import MONTHS, WEEKDAYS, Span, period, start_of_day
from wakeful.cognition.language.numbers import NUMBER, read_number
from wakeful.cognition.language.words import CODE_OR_QUOTE, caseless

LONGEST_AGO = 100

_DAYS_AWAY = {
    "day before yesterday": -2,
    "yesterday": -1,
    "last night": -1,
    "today": 0,
    "tonight": 0,
    "tomorrow": 1,
    "day after tomorrow": 2,
}
_SHIFTS = {"last": -1, "this past": -1, "this": 0, "next": 1}
_PHRASE = (
    rf"(?P<day>{'|'.join(_DAYS_AWAY)})"
    rf"|(?:last|this past) (?P<weekday>{'|'.join(WEEKDAYS)})"
    rf"|(?!this weekend|next weekend)(?P<which>{'|'.join(_SHIFTS)}) (?P<period>weekend|week|month|year)"
    rf"|(?P<count>{NUMBER}|an?) (?P<unit>day|week|month|year)s? ago"
)
_UNCLEAR = (
    rf'{CODE_OR_QUOTE}|`[^`\n]*`|"[^"\n]*"|“[^”\n]*”'  # said by someone else, on some other day
    r"|\b(?:the|my|your|his|her|its|our|their) (?:last|next) \w+"
    r"|\blike (?:it (?:was|were) )?(?:just |only )?yesterday"
    rf"|\b(?:(?:{NUMBER}|an?) )?(?:day|week|month|year)s? (?:ago|from) (?:today|tomorrow|yesterday)"
    rf"|\b(?:half|{NUMBER} (?:or|to)) (?:{NUMBER}|an?) \w+ ago"
)
_FOUND = caseless(rf"{_UNCLEAR}|(?<![^\s(*_])(?P<phrase>(?a:{_PHRASE}))(?![\w'’/-]|\.\w| of\b)")


def with_dates(text: str, said: datetime) -> str:
    """The text with a date after the first use of each such phrase: "yesterday (7 May 2023)"."""
    seen = set()

    def explained(found: re.Match[str]) -> str:
        phrase = (found["phrase"] or "").lower()
        if not phrase or phrase in seen or read_number(found["count"] or "0") > LONGEST_AGO:
            return found[0]
        seen.add(phrase)
        unit, shift = _distance(found, said)
        return f"{found[0]} ({_written(period(start_of_day(said), unit, shift), unit)})"

    return _FOUND.sub(explained, text)


def _distance(found: re.Match[str], said: datetime) -> tuple[str, int]:
    """A unit, and how many of it lie between the saying and what is meant."""
    parts = {name: value.lower() for name, value in found.groupdict().items() if value}
    if "day" in parts:
        return "day", _DAYS_AWAY[parts["day"]]
    if "weekday" in parts:
        return "day", -((said.weekday() - WEEKDAYS.index(parts["weekday"])) % 7 or 7)
    if "which" in parts:
        return parts["period"], _SHIFTS[parts["which"]]
    return parts["unit"], -read_number(parts["count"])


def _written(span: Span, unit: str) -> str:
    """A span's first day is written without what it shares with its last: "12 to 18 June 2023"."""
    first, last = (
        [str(t.day), MONTHS[t.month - 1].title(), str(t.year)] for t in (span.start, span.end - timedelta(1))
    )
    if unit not in ("week", "weekend"):
        return " ".join(first[("day", "month", "year").index(unit) :])
    return " ".join([*(own for own, other in zip(first, last, strict=True) if own != other), "to", *last])
