"""Parses a reminder's time from English or ISO 8601. A word that is left over, or an ambiguous time, is an error."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from typing import Literal

from wakeful.cognition.language.repeats import read_repeats
from wakeful.cognition.language.time_phrases import (
    DURATION,
    HOURS_OR_MINUTES,
    NOT_FORTNIGHT,
    Piece,
    find_pieces,
    joined,
    spelled,
)
from wakeful.cognition.language.time_values import DEFAULT_HOUR, Unclear, clocks, days_meant, days_within, fixed, length
from wakeful.cognition.types.errors import InvalidInput
from wakeful.cognition.types.schedules import Schedule

ZONED = re.compile(
    r"(?i:\d\d?:\d\d|[\d:.]+ ?[ap]\.?m\.?|noon|midnight) \(?"
    r"(?:[A-Z]{1,2}[SD]?T|(?i:utc|gmt|bst|ces?t|[ecmp][sd]t|"
    r"eastern|pacific|central|(?!in |on |every )(?:\w+ ){1,2}time(?= to\b|\W*$)))\b"
)
_IMPLIES_REPEATS = r"nth:.* the month|span:for the next .*days"
_IMPLIES_THE_HOUR = rf"{NOT_FORTNIGHT}night|{HOURS_OR_MINUTES}|\d ?[hm]\b|twice|times (?:a|per|daily)"
_MAX_CHARACTERS = 300
HELP = 'Write it like "in 2 hours", "tomorrow 9am", "every Monday at 17:30" or 2027-03-01T09:30.'


def read_when(text: str, now: datetime) -> Schedule:
    """A time in words or a cron expression, as a model may write either."""
    return Schedule(cron=text) if "*" in text else read_schedule(text, now)


def read_schedule(text: str, now: datetime) -> Schedule:
    """`now` is in the user's zone. A day with no hour means 09:00, and an hour with no day means the next such hour."""
    if len(text) > _MAX_CHARACTERS:
        raise InvalidInput(f"Cannot read a time of more than {_MAX_CHARACTERS} characters. {HELP}")
    words = text.split()
    if re.match(r"(?i)\d{4}-\d\d-\d\d[t ]\d\d:", said := " ".join(words)):
        with suppress(ValueError):
            exact = datetime.fromisoformat(said.upper())
            return Schedule(at=exact if exact.tzinfo else exact.replace(tzinfo=now.tzinfo))
    if ZONED.search(text):
        raise InvalidInput(f"{text!r} names a zone. Give the time in your own, {now.tzinfo}, or as 2027-03-01T09:30Z.")
    pieces = find_pieces(words)
    used = {place for piece in pieces for place in range(piece.start, piece.end)}
    if (unused := " ".join(word for place, word in enumerate(words) if place not in used)) or not pieces:
        raise InvalidInput(f"Cannot read {text!r} as a time{f', because of {unused!r}' if pieces else ''}. {HELP}")
    try:
        parts = _by_kind(pieces)
        if _repeats(pieces):
            schedule = read_repeats(parts, now)
        else:
            schedule = Schedule(at=_once(parts, now), is_relative=parts.get("offset", "").startswith("in "))
        return replace(schedule, assumed=_assumed(pieces))
    except Unclear as doubt:
        raise InvalidInput(f"Cannot read {text!r}: {doubt}") from doubt
    except InvalidInput:
        raise
    except (ValueError, OverflowError) as error:
        raise InvalidInput(f"There is no such time as {text!r}: {error}.") from error


def read_duration(text: str) -> timedelta:
    said = " ".join(map(spelled, text[: _MAX_CHARACTERS + 1].split()))
    if len(text) > _MAX_CHARACTERS or not re.fullmatch(DURATION, said) or re.search("month|year", said):
        raise InvalidInput(f'Cannot read {text!r} as a length of time. Write it like "90 minutes" or "2 days".')
    return fixed(length(said))


def _by_kind(pieces: list[Piece]) -> dict[str, str]:
    """Each kind's words. The day that follows "starting" goes under that, as its kind and its words."""
    parts: dict[str, str] = {}
    for before, piece in zip([None, *pieces], pieces, strict=False):
        if before and before.kind == "starting" and piece.aspect == "day":
            parts["starting"] = f"{piece.kind}:{piece.text}"
        elif parts.setdefault(piece.kind, piece.text) != piece.text:
            raise Unclear(f"it names two {'days' if piece.aspect == 'day' else 'times'}. Set a reminder for each.")
    return parts


def _assumed(pieces: list[Piece]) -> Literal["day", "hour"] | None:
    """The part of the time that the words leave out."""
    said = joined(pieces)
    if all(piece.aspect == "hour" and not piece.repeats for piece in pieces):
        return None if "this " in said else "day"
    tells_the_hour = any(piece.aspect == "hour" or piece.kind == "offset" for piece in pieces)
    return None if tells_the_hour or re.search(_IMPLIES_THE_HOUR, said) else "hour"


def _repeats(pieces: list[Piece]) -> bool:
    if any(piece.text.endswith(" once") for piece in pieces):
        return False
    if any(piece.repeats or re.match(_IMPLIES_REPEATS, f"{piece.kind}:{piece.text}") for piece in pieces):
        return True
    if any(re.search(r"(?:\d..|day) of the month", piece.text) for piece in pieces):
        raise Unclear("is that just once, or every month?")
    return False


def _once(parts: dict[str, str], now: datetime) -> datetime:
    if parts.keys() & {"until", "span", "count", "except", "starting", "window"}:
        raise Unclear('how often should it come? Say it like "every day".')
    if "nth" in parts and not re.search(" (?:of|in) ", parts["nth"]):
        raise Unclear("which date is that?")
    part = f"{parts.get('part', '')} {parts.get('near', '')}"
    hours = clocks(parts.get("clock", ""), part)
    hour = hours[0] if hours else None
    if hours[1:]:
        raise Unclear('it names two times. Set a reminder for each, or add "every day".')
    if offset := parts.get("offset"):
        return _after(offset, parts, hour, now)
    named = _days(parts, now.date())
    days = named or [now.date(), now.date() + timedelta(days=1)]
    # A night runs into the next day.
    late = timedelta(days=bool(named and hour and hour < time(6) and "night" in part + parts.get("clock", "")))
    moments = [datetime.combine(day + late, hour or DEFAULT_HOUR, now.tzinfo) for day in days]
    due = next((moment for moment in moments if moment.astimezone(UTC) > now), moments[0])
    if not hour and named == [now.date()] and due <= now:
        raise Unclear("at what time today?")
    return due


def _after(offset: str, parts: dict[str, str], hour: time | None, now: datetime) -> datetime:
    away = length(f"{offset} minutes" if offset[-1].isdigit() else offset) * (-1 if offset.endswith("ago") else 1)
    if parts.keys() - {"offset", "clock", "part", "period"}:
        raise Unclear("it names two days. Which one is it?")
    if re.search(
        r"day|week|fortnight|month|year|\d ?[dw]\b", offset
    ):  # days keep the local time when the clocks change
        return datetime.combine((now + away).date(), hour, now.tzinfo) if hour else now + away
    if hour:
        raise Unclear("it names two times. Which one is it?")
    return now.astimezone(UTC) + away


def _days(parts: dict[str, str], today: date) -> list[date]:
    """The days that all the pieces allow, earliest first."""
    kinds = [kind for kind in ("date", "near", "nth", "monthday", "weekdays") if kind in parts]
    if not kinds:
        if "week" in parts:
            raise Unclear("which day?")
        return [today] if "this " in parts.get("part", "") else []
    days, *others = (days_meant(kind, parts[kind], today) for kind in kinds)
    if others:  # "Friday the 12th" is the coming 12th, which must be a Friday
        days = [day for day in days if day >= today][:1] or days
        if not all(_agrees(days[0], kind, other) for kind, other in zip(kinds[1:], others, strict=True)):
            raise Unclear(f"it names two days: {days[0]:%Y-%m-%d} is a {days[0]:%A}. Which one is it?")
    if "week" in parts and not (days := [day for day in days if day in days_within(parts["week"], today)][:2]):
        raise Unclear("it names two days. Which one is it?")
    if "week" in parts and kinds == ["weekdays"] and "week" not in parts["week"]:
        raise Unclear("which date is that?")
    if shift := parts.get("shift"):
        if re.search(f"{HOURS_OR_MINUTES}|sec", shift):
            raise Unclear("at what time is that?")
        return [day + length(shift.replace("the day", "1 day")) * (-1 if "before" in shift else 1) for day in days]
    return days


def _agrees(day: date, kind: str, others: list[date]) -> bool:
    return day.weekday() == others[0].weekday() if kind == "weekdays" else day in others
