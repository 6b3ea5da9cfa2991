"""Reads the days that a question to a calendar names. Unlike `dates`, it looks ahead: "Friday" is the next one."""

import re
from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta
from functools import cache
from typing import Any

from wakeful.cognition.language.dates import WEEKDAYS, Span, days_from, period, read_spans, start_of_day, without_dates
from wakeful.cognition.language.numbers import NUMBER, read_number
from wakeful.cognition.language.words import caseless, fold

Meaning = tuple[str, int]
"""A unit and how many of it from now, or "weekday" and its number."""

_SHORT_DAYS = {"mon": 0, "tue": 1, "tues": 1, "wed": 2, "thu": 3, "thur": 3, "thurs": 3, "fri": 4, "sat": 5, "sun": 6}
_WEEKDAYS = {name: number for number, name in enumerate(WEEKDAYS)} | _SHORT_DAYS
_ENGLISH: dict[str, Meaning] = {
    **dict.fromkeys(("tomorrow", "tomorow", "tommorow", "tommorrow", "tmrw", "tmr"), ("day", 1)),
    **dict.fromkeys(("the weekend", "my weekend", "coming weekend"), ("weekend", 0)),
    **{f"next {unit}": (unit, 1) for unit in ("week", "weekend", "month", "year")},
    **{f"{word} {unit}": (unit, 0) for word in ("rest of the", "end of the") for unit in ("week", "month")},
    "day after tomorrow": ("day", 2),
    "week after next": ("week", 2),
    **{name: ("weekday", number) for name, number in _WEEKDAYS.items()},
}
_ALSO: dict[str, dict[str, Meaning]] = {
    "de": {"wochenende": ("weekend", 0), "nachsten woche": ("week", 1)},
    "es": {"fin de semana": ("weekend", 0), "proxima semana": ("week", 1), "semana que viene": ("week", 1)},
    "fr": {"week-end": ("weekend", 0), "aujourd'hui": ("day", 0)},
    "it": {"prossima settimana": ("week", 1)},
    "pt": {"semana que vem": ("week", 1)},
    "ru": {"выходны": ("weekend", 0)},
    "zh": {"周末": ("weekend", 0), **{f"周{name}": ("weekday", day) for day, name in enumerate("一二三四五六日")}},
    "ja": {"週末": ("weekend", 0)},
}
"""Common wordings that CLDR lacks."""
_DAYS = {"day": 1, "week": 7, "fortnight": 14, "month": 31}
_COUNTED = caseless(
    rf"\b(?:(?P<at>in)|next|coming) (?:(?P<count>{NUMBER}|an?) |(?P<few>few|couple of) |(?=fortnight|days|weeks))"
    rf"(?P<unit>{'|'.join(_DAYS)})s?\b"
)
_DAY_OF_MONTH = caseless(r"\bthe ([12]?\d|3[01])(?:st|nd|rd|th)\b")
_RANGE = caseless(r"\b(?:between|from|until|till|through)\b|day ?(?:to |-)")
_TO_TODAY = caseless(r"\b(?:until|till|before|by|since)\b(?! \d\d?(?::|\s?[ap]m| o'|\W*$)| noon| lunch)")
_PAST = caseless(r"\b(?:was|were|did|had|happened|ago|since|past|last (?:\d+ |few )?(?:day|week|month|year)s?)\b")
_NEXT = caseless(r"\bnext\b")
_LOOKING_BACK = timedelta(days=60)
"""A date with no year that lies further back than this means next year's, unless the question is in the past tense."""


def read_coming(text: str, now: datetime, language: str = "en", *, is_past: bool = False) -> tuple[list[Span], str]:
    """The spans in their order, and the rest of the text. Where a word may mean either of two days, both are given."""
    today = start_of_day(now)
    is_past = is_past or (language == "en" and bool(_PAST.search(text)))
    spans = [span for found in _COUNTED.finditer(text) for span in _counted(found, today)]
    rest = _COUNTED.sub(" ", text)
    spans += _dated(rest, today, is_past=is_past)
    rest = fold(without_dates(rest)).replace("’", "'")
    spans += [span for day in _DAY_OF_MONTH.findall(rest) for span in _day_of_month(int(day), today)]
    pattern, meanings = _phrases(language)
    named = [meanings[phrase] for phrase in pattern.findall(rest)]
    spans += [period(today, unit, shift) for unit, shift in named if unit != "weekday"]
    is_range = bool(_RANGE.search(text))
    for day in (number for unit, number in named if unit == "weekday"):
        if is_range and spans:  # "Monday to Friday" ends on the Friday after that Monday
            spans += _weekday(day, spans[-1].start, is_next=False, is_past=False)[:1]
        elif not any(_holds(span, day) for span in spans):  # as in "Friday next week" and "Friday 12 March"
            spans += _weekday(day, today, is_next=bool(_NEXT.search(text)), is_past=is_past)[: 1 if is_range else 2]
    if len(spans) == 1 and _TO_TODAY.search(text):
        spans, is_range = [*spans, days_from(today, 0)], True
    if spans and is_range:
        spans = [Span(min(span.start for span in spans), max(span.end for span in spans))]
    if not is_past:  # of "this week", what is left
        spans = [Span(today, span.end) if span.start < today < span.end else span for span in spans]
    return sorted(set(spans), key=lambda span: span.start), pattern.sub(" ", _DAY_OF_MONTH.sub(" ", rest))


def _dated(text: str, today: datetime, *, is_past: bool) -> list[Span]:
    """What `read_spans` reads, with the likeliest year for each date that has none."""
    readings = [read_spans(text, today, range(year, year + 1)) for year in range(today.year - 1, today.year + 2)]
    aim = today + (_LOOKING_BACK - timedelta(days=182)) * (1 if is_past else -1)
    if len({len(spans) for spans in readings}) > 1:  # 29 February
        return max(readings, key=len)
    return [min(choices, key=lambda span: abs(span.start - aim)) for choices in zip(*readings, strict=True)]


def _counted(found: re.Match[str], today: datetime) -> Iterator[Span]:
    unit = found["unit"].lower()
    count = read_number(found["count"].lower()) if found["count"] not in (None, "a", "an") else 1
    count = 4 if found["few"] or (not found["count"] and unit != "fortnight") else min(count, 1000)
    if not found["at"] or found["few"]:
        yield days_from(today, 0, count * _DAYS[unit] + 1)
    else:
        yield period(today, "week", count * 2) if unit == "fortnight" else period(today, unit, count)


def _day_of_month(day: int, today: datetime) -> list[Span]:
    return [span for shift in range(62) if (span := days_from(today, shift)).start.day == day][:1]


def _holds(span: Span, weekday: int) -> bool:
    return span.end - span.start >= timedelta(days=7) or span.start.weekday() == weekday


def _weekday(day: int, today: datetime, *, is_next: bool, is_past: bool) -> list[Span]:
    ahead = (day - today.weekday()) % 7
    if is_past:
        return [days_from(today, ahead - 7)]
    is_doubtful = not ahead or (is_next and day > today.weekday())
    return [days_from(today, ahead + 7 * week) for week in range(1 + is_doubtful)]


@cache
def _phrases(language: str) -> tuple[re.Pattern[str], Mapping[str, Meaning]]:
    meanings = _ENGLISH if language == "en" else _from_cldr(language) | _ALSO.get(language, {})
    longest_first = sorted(meanings, key=len, reverse=True)
    either = "|".join(rf"\b{phrase}\b" if phrase.isascii() else re.escape(phrase) for phrase in longest_first)
    return re.compile(either), meanings


def _from_cldr(language: str) -> dict[str, Meaning]:
    from babel.localedata import LocaleDataDict, load

    stored: Any = load(language)
    data = LocaleDataDict(stored)
    phrases = {
        fold(text): (unit, shift)
        for unit in ("day", "week", "month")
        for shift, text in data["date_fields"][unit].get("relative", {}).items()
    }
    for day, name in data["days"]["format"]["wide"].items():  # without the endings that speech changes or drops
        phrases[re.sub(r"(?:[ая]|-feira|日)$(?<!星期日)", "", fold(name))] = "weekday", day
    return phrases
