"""Parses the date ranges in a query, such as "last summer". The patterns here read English and Chinese."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache
from typing import Any

from wakeful.cognition.language.foreign_dates import split_foreign_dates
from wakeful.cognition.language.numbers import NUMBER, read_number


@dataclass(frozen=True)
class Span:
    """From `start` up to, but not including, `end`."""

    start: datetime
    end: datetime


MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in MONTHS) + "|sept"
_WEEKDAY = "|".join(WEEKDAYS)
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_AND_YEAR = rf"(?:,?\s*(?:of\s+)?{_YEAR}|,?\s+(?:of\s+)?(?P<which>this|last|next) year)?"
_PART = r"(?:(?P<part>early|beginning|start|mid|middle|late|end|first week|last week)(?:\s+of\s+|[\s-]+))?"
_HAN_NUMBER = r"\d{1,2}|[一二两三四五六七八九十]{1,3}"
_HAN_YEAR = rf"(?:{_YEAR}\s*年|(?P<which>今|去|昨|明)年)?[的の]?\s{{0,4}}"

_PART_DAYS = {
    **dict.fromkeys(("early", "beginning", "start", "初", "上旬"), (0, 10)),
    **dict.fromkeys(("mid", "middle", "中", "中旬"), (10, 20)),
    **dict.fromkeys(("late", "end", "底", "末", "下旬"), (20, 31)),
    "first week": (0, 7),
    "last week": (22, 31),
}
_SHIFTS = {
    **dict.fromkeys(("last", "去", "昨", "上"), -1),
    **dict.fromkeys(("this", "今", "这", "本"), 0),
    **dict.fromkeys(("next", "明", "下"), 1),
}
_DAYS_AWAY = {
    **dict.fromkeys(("day before yesterday", "前天"), -2),
    **dict.fromkeys(("yesterday", "last night", "昨天", "昨晚"), -1),
    **dict.fromkeys(("today", "tonight", "this morning", "this afternoon", "this evening", "今天"), 0),
}
_UNITS = {"天": "day", "周": "week", "星期": "week", "月": "month", "年": "year"}
_SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}  # northern, by first month
_LANGUAGES = ["en", "de", "fr", "es", "pt", "it", "nl", "sv", "pl", "ru", "zh", "ja", "ko"]
_OPENING = 1000  # characters of a record that are searched for dates in other languages, which costs more

Parts = dict[str, str]
Reader = Callable[[Parts, datetime, range], Iterator[Span]]


def _months(first: datetime, shift: int, length: int = 1) -> Span:
    def moved(by: int) -> datetime:
        year, month = divmod(first.year * 12 + first.month - 1 + by, 12)
        return first.replace(year=year, month=month + 1, day=1)

    return Span(moved(shift), moved(shift + length))


def start_of_day(now: datetime) -> datetime:
    return now.replace(hour=0, minute=0, second=0, microsecond=0)


def days_from(first: datetime, shift: int, length: int = 1) -> Span:
    return Span(first + timedelta(days=shift), first + timedelta(days=shift + length))


def period(today: datetime, unit: str, shift: int) -> Span:
    """The calendar day, week, weekend, month or year that is `shift` away from today's."""
    match _UNITS.get(unit, unit):
        case "day":
            return days_from(today, shift)
        case "week":
            return days_from(today, 7 * shift - today.weekday(), 7)
        case "weekend":
            return days_from(today, 7 * shift - today.weekday() + 5, 2)
        case "month":
            return _months(today, shift)
        case _:
            return _months(today.replace(month=1, day=1), 12 * shift, 12)


def _years(parts: Parts, today: datetime, known: range) -> range | list[int]:
    if "year" in parts:
        return [int(parts["year"])]
    return [today.year + _SHIFTS[parts["which"]]] if "which" in parts else known


def _calendar(parts: Parts, today: datetime, known: range) -> Iterator[Span]:
    """A day, part of a month, a month or a year. With no year, it stands for every year."""
    name = parts.get("month", "1")
    month = next((at for at, full in enumerate(MONTHS, 1) if full.startswith(name)), None) or read_number(name)
    for year in _years(parts, today, known):
        try:
            first = today.replace(year=year, month=month, day=read_number(parts.get("day", "1")))
        except ValueError:  # 30 February names no time
            continue
        whole = _months(first, 0, 1 if "month" in parts else 12)
        if "day" in parts:
            yield days_from(first, 0)
        elif "part" in parts:
            start, end = _PART_DAYS[parts["part"]]
            yield Span(first + timedelta(days=start), min(whole.end, first + timedelta(days=end)))
        else:
            yield whole


def _season(parts: Parts, today: datetime, known: range) -> Iterator[Span]:
    for year in _years(parts, today, known):
        yield _months(today.replace(year=year, month=_SEASONS[parts["season"]], day=1), 0, 3)


def _near_season(parts: Parts, today: datetime, known: range) -> Iterator[Span]:
    """In October "last summer" may be this year's or the one before, so it stands for both."""
    first = today.replace(month=_SEASONS[parts["season"]], day=1)
    seasons = [_months(first, -12 * back, 3) for back in range(3)]
    if parts["which"] == "this":  # a winter is that of the old year until the middle of the new
        yield seasons[1 if first.month == 12 and today.month <= 6 else 0]
    else:
        ended = [season for season in seasons if season.end <= today]
        yield from ended[: 2 if ended[0].start.year == today.year else 1]


def _named_day(parts: Parts, today: datetime, known: range) -> Iterator[Span]:
    yield days_from(today, _DAYS_AWAY[parts["name"]])


def _weekday(parts: Parts, today: datetime, known: range) -> Iterator[Span]:
    yield days_from(today, -((today.weekday() - WEEKDAYS.index(parts["name"])) % 7 or 7))


def _last_month_named(parts: Parts, today: datetime, known: range) -> Iterator[Span]:
    yield _months(today, -((today.month - MONTHS.index(parts["name"]) - 1) % 12 or 12))


def _shifted(parts: Parts, today: datetime, known: range) -> Iterator[Span]:
    yield period(today, parts["unit"], _SHIFTS[parts["which"]])


def _ago(parts: Parts, today: datetime, known: range) -> Iterator[Span]:
    if (count := read_number(parts["count"])) < 1000:
        yield period(today, parts["unit"], -count)


def _lately(parts: Parts, today: datetime, known: range) -> Iterator[Span]:
    days = read_number(parts.get("count", "1")) * {"day": 1, "week": 7, "month": 31, "year": 366}[parts["unit"]]
    if days < 100_000:
        yield days_from(today, -days, days + 1)


_UNIT = r"(?P<unit>day|week|month|year)s?"
_FORMS: list[tuple[re.Pattern[str], Reader]] = [
    (re.compile(pattern, re.ASCII | re.IGNORECASE), reader)
    for pattern, reader in [
        (rf"\b{_YEAR}[-/.](?P<month>\d{{1,2}})[-/.](?P<day>\d{{1,2}})(?!\d)", _calendar),
        (rf"\b{_YEAR}-(?P<month>0[1-9]|1[0-2])\b", _calendar),
        (rf"\b{_DAY}\s+(?:of\s+)?(?P<month>{_MONTH})\b{_AND_YEAR}", _calendar),
        (rf"\b(?P<month>{_MONTH})\.?[\s-]+(?:the\s+)?{_DAY}\b{_AND_YEAR}", _calendar),
        (rf"\b{_PART}(?P<month>{_MONTH}),?\s+(?:of\s+)?{_YEAR}\b", _calendar),
        (rf"(?<!the )\blast (?P<name>{'|'.join(MONTHS)})\b", _last_month_named),
        # "May" and "march" are also verbs, and several months are also names, so a month alone needs a preposition.
        (
            r"\b(?:(?:in|of|during|since|from|to|until|by|around|between|and|through|this|for)\s+(?:the\s+)?|"
            rf"(?=early|mid|late)){_PART}(?P<month>{'|'.join(MONTHS)})\b(?!'s| i\b| be\b| have\b){_AND_YEAR}",
            _calendar,
        ),
        (rf"\b(?P<season>{'|'.join(_SEASONS)}),? (?:of )?{_YEAR}\b", _season),
        (rf"\b(?P<which>this|last) (?P<season>{'|'.join(_SEASONS)})\b", _near_season),
        (rf"{_HAN_YEAR}(?P<month>{_HAN_NUMBER})\s*月\s*(?P<day>{_HAN_NUMBER})\s*[日号]", _calendar),
        (rf"{_HAN_YEAR}(?P<month>{_HAN_NUMBER})\s*月份?(?P<part>[上中下]旬|[初中底末])?", _calendar),
        (rf"(?:\b(?:in|of|during|since|from|throughout)\s+|(?=\d{{4}}年)){_YEAR}\b", _calendar),
        (rf"(?P<name>{'|'.join(_DAYS_AWAY)})", _named_day),
        (rf"\b(?:last|this past) (?P<name>{_WEEKDAY})\b", _weekday),
        (rf"\b(?:past|the last|last(?= {NUMBER} )) (?:(?P<count>{NUMBER}) )?{_UNIT}\b(?! of)", _lately),
        (r"\b(?P<which>this|last) (?P<unit>weekend|week|month|year)\b(?! of)", _shifted),
        (r"(?P<which>[上这本去今])个?(?P<unit>周|星期|月|年)", _shifted),
        (rf"\b(?P<count>{NUMBER}|an?) {_UNIT} ago\b", _ago),
        (rf"(?P<count>{_HAN_NUMBER})个?(?P<unit>天|周|星期|月|年)前", _ago),
    ]
]
_RANGE = re.compile(r"\bbetween\b.{0,200}\band\b|\bfrom\b.{0,200}\b(?:to|until|through)\b|[日号月][到至]")
_ON_A_PAST_WEEKDAY = re.compile(rf"\b(?:did|was|were|happened)\b[^.?!]{{0,200}}\bon (?P<name>{_WEEKDAY})\b")
_TIME_EXPRESSION = re.compile(
    rf"\b(?:yesterday|today|tonight|tomorrow|ago|recently|weekend|{_WEEKDAY}|(?:19|20)\d\d|\d{{1,2}}:\d\d|"
    rf"{'|'.join(name for name in MONTHS if name != 'may')}|"
    r"(?:last|next|this|past) (?:night|week|month|year|summer|winter|spring|fall|autumn|mon|tues?|wed|thu|fri|sat|sun)|"
    r"(?:days|weeks|months|years))\b|\d[月日号点]|[昨今明前]天|[上下本]周",
    re.IGNORECASE,
)


def read_spans(text: str, now: datetime, years: range) -> list[Span]:
    """The spans that `text` names, in the zone of `now`. `years` are those that a date with no year may mean."""
    today = start_of_day(now)
    foreign, rest = split_foreign_dates(text)
    rest = rest.lower()
    found = [list((_ago if "unit" in date.parts else _calendar)(date.parts, today, years)) for date in foreign]
    for pattern, reader in _FORMS:
        for match in pattern.finditer(rest):
            parts = {name: value for name, value in match.groupdict().items() if value}
            found.append(list(reader(parts, today, years)))
        rest = pattern.sub(" ", rest)
    if not found and (past := _ON_A_PAST_WEEKDAY.search(rest)):
        return list(_weekday(past.groupdict(), today, years))
    if len(found) == 2 and (_RANGE.search(text.lower()) or any(date.ends_range for date in foreign)):
        joined = [
            Span(min(a.start, b.start), max(a.end, b.end))
            for a in found[0]
            for b in found[1]
            if a.start.year == b.start.year or len(found[0]) == len(found[1]) == 1
        ]
        if joined:
            return joined
    return [span for spans in found for span in spans]


def without_dates(text: str) -> str:
    _, text = split_foreign_dates(text)
    for pattern, _ in _FORMS:
        text = pattern.sub(" ", text)
    return text


def mentions_time(text: str) -> bool:
    return bool(_TIME_EXPRESSION.search(text) or split_foreign_dates(text[:_OPENING])[0])


def weekdays_named(text: str, now: datetime) -> set[int]:
    """The days of the week that the text names, outright or as "tomorrow". Monday is 0."""
    named = {day for day, name in enumerate(WEEKDAYS) if name in text.lower()}
    return named | {(now.weekday() + 1) % 7} if "tomorrow" in text.lower() else named


def read_written_date(text: str, *, year_first: bool) -> datetime | None:
    """A full date with a month's or a zone's name, in any of thirteen languages."""
    found: datetime | None = _date_parser(year_first=year_first).get_date_data(text).date_obj
    return found


@cache
def _date_parser(*, year_first: bool) -> Any:
    from dateparser.date import DateDataParser

    settings = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"], **({"DATE_ORDER": "YMD"} if year_first else {})}
    return DateDataParser(languages=_LANGUAGES, settings=settings)
