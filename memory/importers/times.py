"""Reads dates and times as people and programs write them, and never guesses which number is the month."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from wakeful.cognition.language.dates import read_written_date
from wakeful.cognition.types.limits import YEARS
from wakeful.memory.importers.advice import Advice
from wakeful.memory.importers.items import Unreadable
from wakeful.memory.importers.options import DateOrder

_NUMERIC_DATE = re.compile(r"(?<![\d:.])(\d{1,4})([./-]) ?(\d{1,2})\2 ?(\d{4}|\d{1,2})(?![\d:])\.?")
_CLOCK = re.compile(r"[,\s]*(?:(\d{1,2})[:.](\d\d)(?:[:.](\d\d))?\s*(?:([ap])\.?\s?m\.?)?)?", re.IGNORECASE)
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_SURE_DATE = re.compile(r"\d{4}|\d/\d\d?/\d\d|\d\d([.-])\d\d\1\d\d|\d\W*[^\W\d]{3,}\W*\d\d")
"""A score or a version number, such as 1.2.10, has none of these."""
_BUDDHIST_YEAR = re.compile(r"(?<![\d:+])(?:25[0-9]\d(?=[./-]\d\d?[./-])|(?<=\d[./-])25[0-9]\d(?![\d:]))")
_LAST_CENTURY = re.compile(r"^(\d\d?[./-](?:\d\d?|[^\W\d]{3,9})[./-])(?=[5-9]\d\b)")
BUDDHIST_ERA = 543
MAX_DATE_CHARACTERS = 100
_ORDERS = Advice("date_order", ("dmy", "mdy"))
_SPREADSHEET_EPOCH = datetime.fromisoformat("1899-12-30")


def detect_date_order(dates: Iterable[tuple[str, str]]) -> DateOrder:
    """Work out from a file's dates, given as (place, text), whether day or month comes first. Raises if unclear."""
    proofs: dict[DateOrder, str] = {}
    doubt = None
    for place, written in dates:
        if (date := _NUMERIC_DATE.search(written)) and len(date[1]) <= 2:
            first, second, example = int(date[1]), int(date[3]), f"{date[0]} in {place}"
            if second <= 12 < first <= 31:
                proofs.setdefault("dmy", example)
            elif first <= 12 < second <= 31:
                proofs.setdefault("mdy", example)
            elif first != second and max(first, second) <= 12:
                doubt = doubt or example
    if doubt and len(proofs) != 1:
        clash = f", since it has both {' and '.join(proofs.values())}" if proofs else ""
        raise Unreadable(f"the file does not show whether {doubt} has the day first{clash}", _ORDERS)
    return next(iter(proofs), "dmy")


def has_numeric_date(written: str) -> bool:
    return bool(_NUMERIC_DATE.search(written[:MAX_DATE_CHARACTERS]))


def is_date(written: str, *, numbers: bool) -> bool:
    """Whether a cell holds a date, in either order. A plain number counts only if `numbers` do."""
    if not (numbers if _NUMBER.fullmatch(written) else _SURE_DATE.search(written[:MAX_DATE_CHARACTERS])):
        return False
    for order in ("dmy", "mdy") if has_numeric_date(written) else ("dmy",):
        with suppress(Unreadable):
            return bool(read_time(with_full_year(written), order))
    return False


def with_full_year(written: str) -> str:
    """A date with a Thai year, as in 13/03/2567, in the common era. As in a spreadsheet, 14/06/65 is in 1965."""
    written = _BUDDHIST_YEAR.sub(lambda year: str(int(year[0]) - BUDDHIST_ERA), written)
    return _LAST_CENTURY.sub(r"\g<1>19", written, count=1)


@lru_cache(maxsize=64)  # rows often share a date, and a month's name is slow to read
def read_time(written: str, order: DateOrder) -> datetime:
    """A time that has a zone only if one is written."""
    text = " ".join(written.split())
    try:
        time = _read(text, order) if len(text) <= MAX_DATE_CHARACTERS else None
    except (ValueError, OverflowError, OSError):
        time = None
    if time is None or time.year not in YEARS:
        how = f" in the order {order}" if _NUMERIC_DATE.search(text) else ""
        raise Unreadable(f'"{text[:60]}" is not a date with day, month and year{how}')
    return time


def time_or_none(written: object) -> datetime | None:
    """A time that a program wrote. If it cannot be read, its item takes its conversation's or its file's."""
    try:
        return read_time(str(written), "ymd") if written else None
    except Unreadable:
        return None


def _read(text: str, order: DateOrder) -> datetime | None:
    if _NUMBER.fullmatch(text) and not (text.isdigit() and len(text) == 8):  # a date without its dashes
        return _counted(float(text.replace(",", ".")))
    if date := _NUMERIC_DATE.search(text):
        day = _day(date, order)
        if not date.start() and (clock := _CLOCK.fullmatch(text, date.end())):
            return _at(day, clock)
        text = f"{text[: date.start()]}{day:%Y-%m-%d}{text[date.end() :]}"
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    return read_written_date(text, year_first=bool(date))  # last, since it is a hundred times slower


def _counted(number: float) -> datetime | None:
    """A spreadsheet counts days, and a program seconds since 1970, or their thousandths, millionths or billionths."""
    if 20_000 <= number < 80_000:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    seconds = (number / unit for unit in (1, 1e3, 1e6, 1e9))
    return next((datetime.fromtimestamp(count, UTC) for count in seconds if 1e8 <= count < 1e10), None)


def _day(date: re.Match[str], order: DateOrder) -> datetime:
    parts = dict(zip("ymd" if len(date[1]) == 4 else order, map(int, date.group(1, 3, 4)), strict=True))
    year = parts["y"] if parts["y"] >= 100 else parts["y"] + (2000 if parts["y"] < 69 else 1900)
    return datetime(year, parts["m"], parts["d"])  # noqa: DTZ001 - the user's zone is applied on storing


def _at(day: datetime, clock: re.Match[str]) -> datetime:
    hour, minute, second = (int(part or 0) for part in clock.group(1, 2, 3))
    if half := clock[4]:
        hour = hour % 12 + (12 if half in "pP" else 0)
    return day.replace(hour=hour, minute=minute, second=second)
