"""Reads the events of an iCalendar file, and works out when the recurring ones take place."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, tzinfo
from typing import Any

from wakeful.cognition.language.schedule_words import rule_in_words
from wakeful.cognition.types.appointments import HORIZON, Appointment, Slot, instant
from wakeful.cognition.types.errors import InvalidInput
from wakeful.cognition.types.limits import YEARS, clip, storable
from wakeful.cognition.types.recurrence import read_rule
from wakeful.memory.importers.items import Skipped, Unreadable, fault, identify

MAX_BYTES = 50_000_000
MOST_A_DAY = 24
DESCRIPTION_TOKENS = 5000
_FOLD = re.compile(rb"\r?\n[ \t]")
_TIMES = ("DTSTART", "DTEND", "DURATION", "RECURRENCE-ID", "RRULE", "RDATE", "EXDATE")
_PLACE_IN_SERIES = "X-WAKEFUL-PLACE"


@dataclass
class Contents:
    appointments: list[Appointment] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    """The events that could not be read."""


def read_ics(data: bytes, now: datetime, zone: tzinfo) -> Contents:
    """Raises `Unreadable` unless it is a whole calendar. Cancelled events are left out."""
    found: dict[str, Appointment] = {}
    skipped = []
    for calendar in calendars_in(data):
        for series in _series(calendar):
            try:
                for appointment in list(_appointments(series, calendar, now, zone)):
                    known = found.setdefault(appointment.id, appointment)
                    known.slots[:] = dict.fromkeys([*known.slots, *appointment.slots])
            except Exception as error:  # noqa: BLE001 - a boundary: parsers raise anything, and it is reported
                skipped.append(fault(f'"{text_of(series[0], "SUMMARY")[:60]}"', error))
    return Contents([*found.values()], skipped)


def calendars_in(data: bytes) -> list[Any]:
    """Raises `Unreadable` unless the data is one or more whole calendars."""
    from icalendar import Calendar

    try:
        text = _FOLD.sub(b"", data).decode("utf-8-sig")  # a fold may stand inside a character
    except UnicodeDecodeError as error:
        raise Unreadable("it is not UTF-8 text, as a calendar must be: export it again") from error
    lines = [line.rstrip() for line in re.split(r"[\r\n]+", text.strip())]
    if lines[0].upper() != "BEGIN:VCALENDAR":
        raise Unreadable("it is not a calendar in the ICS format. A sign-in page looks so too")
    if lines[-1].upper() != "END:VCALENDAR":
        raise Unreadable("it does not end with END:VCALENDAR, so it may have been cut short")
    try:
        calendars: list[Any] = Calendar.from_ical("\r\n".join(lines).encode(), multiple=True)
    except ValueError as error:  # its message quotes the line, which may be the calendar's own address
        raise Unreadable("it is damaged outside its events: export it again") from error
    if not calendars or any(calendar.name != "VCALENDAR" for calendar in calendars):
        raise Unreadable("its BEGIN and END lines do not match: export it again")
    return calendars


def _series(calendar: Any) -> list[list[Any]]:
    """Each event, together with those that change one of its occurrences."""
    series = defaultdict(list)
    for number, event in enumerate(calendar.walk("VEVENT")):
        series[str(event.get("UID") or number)].append(event)
    return [*series.values()]


def _appointments(series: Sequence[Any], calendar: Any, now: datetime, zone: tzinfo) -> Iterator[Appointment]:
    import recurring_ical_events

    if all(_is_cancelled(event) for event in [each for each in series if "RECURRENCE-ID" not in each] or series):
        return
    alone = calendar.copy()  # its properties without its events, so that one bad series spoils no other
    for place, event in enumerate(series):
        require_readable(event)
        event[_PLACE_IN_SERIES] = place
        alone.add_component(event)
    query, recurs = recurring_ical_events.of(alone), any("RRULE" in event for event in series)
    window = (now - HORIZON, now + HORIZON) if recurs else (date(YEARS[0], 1, 1), date(YEARS[-1], 1, 1))
    slots = defaultdict(list)
    for occurrence in query.between(*window):
        slots[int(occurrence[_PLACE_IN_SERIES])].append(Slot(occurrence["DTSTART"].dt, occurrence["DTEND"].dt))
    for place, event in enumerate(series):
        if slots[place] and not _is_cancelled(event):
            yield _appointment(event, sorted(slots[place], key=lambda slot: slot.instants(zone)), now, zone)


def _appointment(event: Any, slots: list[Slot], now: datetime, zone: tzinfo) -> Appointment:
    title, place = (" ".join(text_of(event, name).split())[:200] for name in ("SUMMARY", "LOCATION"))
    heading = (title or "(no title)") + f", at {place}" * bool(place)
    heading += " (tentative)" * (text_of(event, "STATUS").upper() == "TENTATIVE")
    description, rules = clip(text_of(event, "DESCRIPTION"), DESCRIPTION_TOKENS), rules_of(event)
    if rules or len(slots) > 1:
        first, own_zone = event["DTSTART"].dt, getattr(slots[0].start, "tzinfo", None) or zone
        timing = [first.isoformat(), *(rule.to_ical() for rule in rules)]
        first = instant(first, own_zone) if isinstance(first, datetime) else first
        how = recurrence_in_words(first, rules, own_zone, zone)
        when = f"{how}, first on {Slot(first, first).describe(zone)}. Single dates may differ."
    else:
        first = slots[0].start
        when, timing = slots[0].describe(zone), [str(slots[0])]
    return Appointment(
        id=identify("appointment", heading, description, *timing),
        text=f"{heading}\nWhen: {when}\n{description}".strip(),
        start=instant(first, zone) if first.year in YEARS else now,
        slots=slots,
    )


def recurrence_in_words(first: date, rules: Sequence[Any], own_zone: tzinfo, zone: tzinfo) -> str:
    """A rule keeps the hour of its own zone, which may change its clocks on other days than the user's."""
    how = "repeats"
    with suppress(InvalidInput):  # calendars hold rules that a timer would refuse
        for rule in rules:
            how = rule_in_words(read_rule(rule.to_ical().decode(), own_zone), instant(first, own_zone))
            how += f" ({own_zone} time)" * (str(own_zone) != str(zone))
    if not isinstance(first, datetime):
        how = how.replace(" at 00:00", "")
    return how


def require_readable(event: Any) -> None:
    if broken := next((time for name, error in event.errors for time in _TIMES if time in (name or error)), None):
        raise Unreadable(f"its {broken} is not in the ICS format")
    if "DTSTART" not in event:
        raise Unreadable("it has no start")
    for time in filter(None, map(event.get, ("DTSTART", "DTEND"))):
        if "TZID" in time.params and isinstance(time.dt, datetime) and not time.dt.tzinfo:
            raise Unreadable(f"its time zone, {time.params['TZID']}, is unknown")
    for rule in rules_of(event):
        a_day = math.prod(len(rule.get(part, [0])) for part in ("BYHOUR", "BYMINUTE", "BYSECOND"))
        a_day *= {"HOURLY": 24, "MINUTELY": 1440, "SECONDLY": 86400}.get(str(rule.get("FREQ", [""])[0]), 1)
        interval = rule.get("INTERVAL", [1])[0]
        if interval < 1:
            raise Unreadable("it repeats at an interval of 0")
        if a_day > MOST_A_DAY * interval:
            raise Unreadable(f"it repeats more than {MOST_A_DAY} times a day")


def rules_of(event: Any) -> list[Any]:
    return all_of(event, "RRULE") if event.get("RRULE") else []


def all_of(event: Any, name: str) -> list[Any]:
    """A property may stand once or several times."""
    values = event.get(name, [])
    return values if isinstance(values, list) else [values]


def _is_cancelled(event: Any) -> bool:
    return text_of(event, "STATUS").upper() == "CANCELLED"


def text_of(event: Any, name: str) -> str:
    value = event.get(name, "")
    return storable(" ".join(map(str, value)) if isinstance(value, list) else str(value)).strip()
