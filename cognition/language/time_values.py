"""The value of each piece of a phrase of time: its length, its days or its hours."""

import re
from calendar import monthrange
from contextlib import suppress
from datetime import date, time, timedelta

from dateutil.relativedelta import relativedelta

from wakeful.cognition.language.dates import MONTHS, WEEKDAYS
from wakeful.cognition.language.numbers import read_number
from wakeful.cognition.language.time_phrases import AMOUNT, HOUR, MINUTES, MONTH, ORDINAL, PAST, WEEKDAY

DEFAULT_HOUR = time(9)
_HOURS = {"morning": 9, "thing": 9, "lunch": 12, "afternoon": 15, "evening": 18, "night": 20}
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800, "f": 1_209_600}
_FRACTIONS = {"half a": 0.5, "quarter": 0.25, "couple": 2}
_DAY_NAMES = [day[:3] for day in WEEKDAYS]
_A_CLOCK = rf"(noon|midday|midnight)|\b({PAST})?(\d\d(?=\d\d)|{HOUR})({MINUTES}|\d\d)?(?: o'clock)? ?(?:([ap])\.?m\b)?"


class Unclear(Exception):
    """The words could mean several things. The message asks which."""


def length(said: str) -> relativedelta:
    months = seconds = 0.0
    for count, unit, half in re.findall(rf"\b{AMOUNT}( and a half)?", said):
        number = _number(count.strip()) + 0.5 * bool(half)
        if unit.startswith(("mo", "y")):
            months += number * (12 if unit[0] == "y" else 1)
        else:
            seconds += number * _SECONDS[unit[0]]
    if months % 1:
        raise Unclear("how many days is that?")
    whole = timedelta(seconds=min(seconds, 10**10))
    return relativedelta(months=int(months), days=whole.days, seconds=whole.seconds)


def _number(said: str) -> float:
    if said.endswith(" and a half"):
        return read_number(said.removesuffix(" and a half")) + 0.5
    named = [value for word, value in _FRACTIONS.items() if word in said]
    return named[0] if named else float(said) if "." in said else read_number(said)


def fixed(span: relativedelta) -> timedelta:
    """A length that holds no months."""
    return timedelta(days=span.days, hours=span.hours, minutes=span.minutes, seconds=span.seconds)


def clocks(said: str, part: str) -> list[time]:
    """The times of day in `said`. `part` holds any words such as "evening", which settle am or pm, or stand alone."""
    usual = next((hour for word, hour in _HOURS.items() if word in part), None)
    found = [_clock(each, usual) for each in re.finditer(_A_CLOCK, re.sub(r"12 (?=noon|mid)", "", said))]
    return found or ([time(usual)] if usual else [])


def _clock(found: re.Match[str], usual: int | None) -> time:
    named, past, hours, minutes, half = found.groups(default="")
    if named:
        return time(0 if named == "midnight" else 12)
    hour, minute = read_number(hours), read_number(minutes.strip(":. "))
    if half and not 1 <= hour <= 12:
        raise ValueError("am and pm go with the hours 1 to 12")
    if usual and not half and 1 <= hour <= 12 and not (hours[0] == "0" and usual == 20 and hour < 6):
        half = "a" if usual == 9 or (usual == 20 and hour % 12 < 6) else "p"
    if half:
        hour = hour % 12 + 12 * (half == "p")
    elif 1 <= hour <= (6 if minutes[:1] == ":" or minutes.isdigit() else 12) and hours[0] != "0":
        raise Unclear(f'"{found[0].strip()}" could be morning or evening. Is it am or pm?')
    if usual and (hour >= 12 if usual == 9 else usual != 20 and hour < 11):
        raise Unclear(f"{hour:02}:{minute:02} is not in that part of the day. Which is it?")
    if past:
        minute = 30 if "half" in past else 15 if "quarter" in past else read_number(past.split()[0])
        return time((hour - 1) % 24, 60 - minute) if " to " in past else time(hour, minute)
    return time(hour, minute)


def weekdays(said: str) -> list[int]:
    """0 for Monday."""
    days = [_DAY_NAMES.index(name[:3]) for name in re.findall(rf"\b{WEEKDAY}s?\b", said)]
    if len(days) == 2 and re.search(r"[-\u2013]| (?:to|through|until) ", said):
        days = [(days[0] + step) % 7 for step in range((days[1] - days[0]) % 7 + 1)]
    working = range(5) if re.search(r"(?:week|work|working|business) ?day", said) else ()
    return sorted({*days, *working, *((5, 6) if "weekend" in said else ())})


def ordinals(said: str) -> list[int]:
    """-1 for the last."""
    words = {"second": 2, "last": -1, "end": -1, "start": 1, "beginning": 1}
    return [words.get(word) or int(word[:-2]) for word in re.findall(rf"\b(?:{ORDINAL}|{'|'.join(words)})\b", said)]


def month_in(said: str) -> int | None:
    found = re.search(rf"\b{MONTH}\b", said)
    return [name[:3] for name in MONTHS].index(found[0][:3]) + 1 if found else None


def dates(said: str, today: date) -> list[date]:
    """The days that a written date may mean, earliest first."""
    if iso := re.search(r"\d{4}-\d\d-\d\d", said):
        return [date.fromisoformat(iso[0])]
    day, *years = map(int, re.findall(r"\d+", said.replace("second", "2")))
    if not (month := month_in(said)):
        month, *years = years
        if day != month and max(day, month) <= 12:
            raise Unclear("either number could be the month. Which day is it, with the month's name?")
        day, month = max(day, month), min(day, month)
    if years:
        return [date(years[0] + 2000 * (years[0] < 100), month, day)]
    found = []
    for year in range(today.year, today.year + 9):
        with suppress(ValueError):
            found.append(date(year, month, day))
    return found or [date(today.year, month, day)]  # which says why there is no such day


def days_of_month(said: str, today: date) -> list[date]:
    """The days that "the 25th", "the last Friday" or "the end of April" may mean, earliest first."""
    nth, *others = ordinals(said)
    if others:
        raise Unclear("it names two days. Which one is it, or is it every month?")
    named, ahead = weekdays(said), [1] if "next month" in said else [0] if "this month" in said else range(24)
    found = []
    for first in (today + relativedelta(months=months, day=1) for months in ahead):
        month = (first.replace(day=day + 1) for day in range(monthrange(first.year, first.month)[1]))
        days = [day for day in month if not named or day.weekday() in named]
        if month_in(said) in (None, first.month) and 0 < abs(nth) <= len(days):
            found.append(days[nth - (nth > 0)])
    if not found:
        raise ValueError("the month has no such day")
    return found


def days_meant(kind: str, said: str, today: date) -> list[date]:
    """The days that a piece of this kind may mean, earliest first."""
    if kind == "date":
        return dates(said, today)
    if kind in ("nth", "monthday"):
        return days_of_month(said, today)
    if kind == "near":
        away = 2 if "after" in said else 1 if "tomorrow" in said else -1 if "yesterday" in said else 0
        return [today + timedelta(days=away)]
    if len(named := weekdays(said)) != 1:
        raise Unclear('which one day is it? Say it with "every" if it repeats.')
    ahead = (named[0] - today.weekday()) % 7 or (7 if "next" in said else 0)
    return [today + timedelta(days=ahead), today + timedelta(days=ahead + 7)]


def days_within(said: str, today: date) -> list[date]:
    """All the days of "next week", "this month", "in April" or "next year"."""
    if month := month_in(said):
        first, step = date(today.year + (month < today.month), month, 1), relativedelta(months=1)
    elif "week" in said:
        first, step = today - timedelta(days=today.weekday()), relativedelta(weeks=1)
    elif "month" in said:
        first, step = today.replace(day=1), relativedelta(months=1)
    else:
        first, step = today.replace(month=1, day=1), relativedelta(years=1)
    first += step * ("next" in said)
    return [first + timedelta(days=day) for day in range((first + step - first).days)]
