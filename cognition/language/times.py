"""Parses a reminder's time from English or ISO 8601. An ambiguous time is an error."""

import re
from calendar import isleap
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta

from wakeful.cognition.language.dates import MONTHS, WEEKDAYS
from wakeful.cognition.language.numbers import NUMBER, read_number
from wakeful.cognition.types.errors import InvalidInput
from wakeful.cognition.types.schedules import Schedule

_HOURS = {
    "morning": 9,
    "noon": 12,
    "midday": 12,
    "afternoon": 15,
    "evening": 18,
    "night": 20,
    "tonight": 20,
    "midnight": 0,
}
_DEFAULT_HOUR = time(9)
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}

_WEEKDAY = "|".join(WEEKDAYS)
_MONTH = r"(?:jan|feb)(?:r?uary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|(?:sept?|oct|nov|dec)(?:[eo]m?ber)?"
_UNIT = r"sec(?:ond)?s?|min(?:ute)?s?|h(?:ou)?rs?|days?|weeks?|[smhd]"
_AMOUNT = rf"\b(?:half an? |\d{{1,6}}\.\d+ ?|{NUMBER} ?|an? )(?:{_UNIT})\b(?: and a half)?"
DURATION = rf"{_AMOUNT}(?:,? (?:and )?{_AMOUNT})*"
_PART = r"morning|afternoon|evening|night"
_CLOCK = r"\d{1,2}(?:[:.]\d\d)? ?[ap]\.?m\b\.?|\d{1,2}:\d\d|noon|midday|midnight"
_DATE = (
    rf"\d{{4}}-\d\d-\d\d|(?:the )?\d{{1,2}}(?:st|nd|rd|th)? (?:of )?(?:{_MONTH})\b(?:,? \d{{4}})?|"
    rf"(?:{_MONTH}) \d{{1,2}}(?:st|nd|rd|th)?\b(?:,? \d{{4}})?"
)
REPEATS = (
    rf"every (?:{DURATION}|hour|minute|week|(?:week)?day|{_PART}|(?:{_WEEKDAY})(?:(?:,|,? and) (?:{_WEEKDAY}))*)|"
    rf"(?:on )?(?:{_WEEKDAY}|weekday)s|daily|hourly|weekly"
)
HOUR = rf"(?:at |by )?(?:{_CLOCK})|at \d{{1,2}}|in the (?:{_PART})"
TIME_WORD = (
    rf"every|daily|weekly|monthly|today|tonight|tomorrow|(?:next|this|a) (?:week|month|year)|(?:{_WEEKDAY})s?|{_CLOCK}|"
    r"on (?:mon|tues?|wed|thu(?:rs)?|fri|sat|sun|the \d+(?:st|nd|rd|th)|\d+[/.]\d+)"
)
_PIECE = (
    rf"in {DURATION}|{DURATION} (?:from now|ago)|"
    rf"{REPEATS}|(?:the )?day after tomorrow|today|tonight|tomorrow|yesterday|"
    rf"(?:on |next |this )?(?:{_WEEKDAY})|"
    rf"(?:on )?(?:{_DATE})|(?:at |by )?(?:{_CLOCK})|at \d{{1,2}}(?: o'clock)?(?![\d/.:-]\d)|"
    rf"(?:in the |this |at )?(?:{_PART})"
)
PHRASE = rf"(?:{_PIECE})(?!\w)(?:,? (?:{_PIECE})(?!\w))*"
"""A pattern for a whole phrase of time, to be matched without regard to case."""
ZONED = re.compile(rf"(?i:{_CLOCK}) (?:UTC|GMT|[A-Z]{{1,2}}[SD]?T|CEST)\b")
_HELP = 'Write it like "in 2 hours", "tomorrow 9am", "every Monday at 17:30" or 2027-03-01T09:30.'


def read_when(text: str, now: datetime) -> Schedule:
    """A time in words or a cron expression, as a model may write either."""
    return Schedule(cron=text) if "*" in text else read_schedule(text, now)


def read_schedule(text: str, now: datetime) -> Schedule:
    """`now` is in the user's zone. A day with no hour means 09:00, and an hour with no day means the next such hour."""
    said = " ".join(text.lower().split())
    if re.match(r"\d{4}-\d\d-\d\d[t ]\d\d:", said):
        with suppress(ValueError):
            exact = datetime.fromisoformat(said.upper())
            return Schedule(at=exact if exact.tzinfo else exact.replace(tzinfo=now.tzinfo))
    if ZONED.search(text):
        raise InvalidInput(f"{text!r} names a zone. Give the time in your own, {now.tzinfo}, or as 2027-03-01T09:30Z.")
    if not re.fullmatch(PHRASE, said):
        raise InvalidInput(f"Cannot read {text!r} as a time. {_HELP}")
    try:
        if len(re.findall(rf"{_CLOCK}|at \d{{1,2}}\b(?! ?[ap]\.?m|[:.]\d)", said)) > 1:
            raise InvalidInput(f"{text!r} names two times. Set a reminder for each.")
        if re.search(REPEATS, said):
            return _recurring(said, now)
        return Schedule(at=_once(said, now), is_relative=said.startswith("in "))
    except InvalidInput:
        raise
    except (ValueError, OverflowError) as error:
        raise InvalidInput(f"There is no such time as {text!r}: {error}.") from error


def read_duration(text: str) -> timedelta:
    if not re.fullmatch(DURATION, said := text.lower().strip()):
        raise InvalidInput(f'Cannot read {text!r} as a length of time. Write it like "90 minutes" or "2 days".')
    seconds = 0.0
    for amount in re.findall(_AMOUNT, said):
        count, unit, half = re.fullmatch(rf"(.+?) ?({_UNIT})( and a half)?", amount).groups()  # type: ignore[union-attr]
        number = 0.5 if count.startswith("half") else float(count) if "." in count else read_number(count)
        seconds += (number + 0.5 * bool(half)) * _SECONDS[unit[0]]
    return timedelta(seconds=min(seconds, 10**10))


def _once(said: str, now: datetime) -> datetime:
    hour = _time_of_day(said)
    if away := re.search(rf"\bin ({DURATION})|({DURATION}) (from now|ago)", said):
        length = read_duration(away[1] or away[2]) * (-1 if away[3] == "ago" else 1)
        if not re.search(r"day|week|\dd\b", away[0]):  # hours pass on the clock of the world, days on that of the wall
            if away[0] != said:
                raise InvalidInput(f"{said!r} names two times. {_HELP}")
            return now.astimezone(UTC) + length
        if _days(said, now.date()):
            raise InvalidInput(f"{said!r} names two days. {_HELP}")
        return datetime.combine((now + length).date(), hour, now.tzinfo) if hour else now + length
    named = _days(said, now.date())
    days = named or [now.date(), now.date() + timedelta(days=1)]
    moments = [datetime.combine(day, hour or _DEFAULT_HOUR, now.tzinfo) for day in days]
    if named and "night" in said and hour and hour < time(6):  # a night runs into the next day
        return moments[0] + timedelta(days=1)
    due = next((moment for moment in moments if moment.astimezone(UTC) > now), moments[0])
    if any(weekday != WEEKDAYS[due.weekday()] for weekday in re.findall(_WEEKDAY, said)):
        raise InvalidInput(f"{said!r} names two days: {due:%Y-%m-%d} is a {due:%A}.")
    return due


def _days(said: str, today: date) -> list[date]:
    """The days that may be meant, earliest first."""
    if written := re.search(_DATE, said):
        if re.fullmatch(r"[\d-]+", written[0]):
            return [date.fromisoformat(written[0])]
        month = next(number for number, name in enumerate(MONTHS, 1) if name[:3] in written[0])
        day, *year = map(int, re.findall(r"\d+", written[0]))
        years = year or [today.year, today.year + 1]
        if (month, day) == (2, 29):
            years = [*filter(isleap, years)] or years
        return [date(each, month, day) for each in years]
    for words, away in [("after tomorrow", 2), ("tomorrow", 1), ("yesterday", -1), ("today|tonight", 0)]:
        if re.search(words, said):
            return [today + timedelta(days=away)]
    if named := re.search(rf"(next )?({_WEEKDAY})", said):
        ahead = (WEEKDAYS.index(named[2]) - today.weekday()) % 7 or (7 if named[1] else 0)
        return [today + timedelta(days=ahead), today + timedelta(days=ahead + 7)]
    return [today] if "this " in said else []


def _time_of_day(said: str) -> time | None:
    part = next((word for word in re.findall(r"[a-z]+", said) if word in _HOURS), None)
    precise = re.search(r"(?<![\d:.])(\d\d?)(?:[:.](\d\d))? ?([ap])\.?m\b", said) or re.search(
        r"(\d\d?):(\d\d)()", said
    )
    if not (clock := precise or re.search(r"\bat (\d\d?)()()\b", said)):
        return time(_HOURS[part]) if part else None
    hour, minute = int(clock[1]), int(clock[2] or 0)
    is_early = part == "morning" or (part in ("night", "tonight") and hour % 12 < 6)
    half = clock[3] or (part and 1 <= hour <= 12 and ("a" if is_early else "p"))
    if half:
        if not 1 <= hour <= 12:
            raise ValueError("am and pm go with the hours 1 to 12")
        return time(hour % 12 + 12 * (half == "p"), minute)
    if 1 <= hour <= (6 if precise else 12) and not clock[1].startswith("0"):
        raise InvalidInput(f'"{clock[0]}" could be morning or evening. Add am or pm.')
    return time(hour, minute)


def _recurring(said: str, now: datetime) -> Schedule:
    hour = _time_of_day(said) or _DEFAULT_HOUR
    interval = re.search(rf"every ({DURATION})", said)
    if interval or re.search("hourly|every (?:hour|minute)", said):
        every = read_duration(interval[1] if interval else "1 minute" if "minute" in said else "1 hour")
        start = re.sub(REPEATS, "", said).strip(", ")
        first = _once(start, now) if start else None
        return Schedule(every=every, at=first)
    if re.search(rf"{_DATE}|today|tomorrow|\bin {DURATION}", said):
        raise InvalidInput(f"{said!r} both repeats and names a day to start. Give only one.")
    named = [str((WEEKDAYS.index(day) + 1) % 7) for day in re.findall(_WEEKDAY, said)]
    weekly = [str(now.isoweekday() % 7)] if re.search(r"weekly|every week\b", said) else []
    days = "1-5" if "weekday" in said else ",".join(named or weekly) or "*"
    return Schedule(cron=f"{hour.minute} {hour.hour} * * {days}")
