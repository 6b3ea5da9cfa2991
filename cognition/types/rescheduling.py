"""Completes the new schedule of a timer from its old one, so that an edit changes only what it names."""

import re
from dataclasses import replace
from datetime import datetime, timedelta

from wakeful.cognition.types.errors import InvalidInput
from wakeful.cognition.types.schedules import Schedule

_NAMES_ITS_DAYS = re.compile(r"(?i)DAILY|HOURLY|MINUTELY|BY\w*DAY")
_ONE_CLOCK_PART = re.compile(r"(?i);BY(?:HOUR|MINUTE)=\d+(?=;|$)")


def rescheduled(old: Schedule, due: datetime | None, new: Schedule, now: datetime) -> Schedule:
    """A new rule alone keeps the time, and a new time alone keeps the repetition. `due` is in the zone of `now`."""
    if new.rrule and not new.at and "DTSTART" not in new.rrule.upper() and due and due > now:
        return replace(new, at=_start_of(new.rrule, due, now))
    if (new.at or new.cron) and new.assumed and due:
        given = new.at or new.first(now)
        day, hour = (due, given) if new.assumed == "day" else (given, due)
        at = datetime.combine(day.date(), hour.timetz())
        new = _moved(new, at) if at > now or new.cron or new.rrule or old.rrule else new
    if new.describe() or not (new.at and old.describe()):
        return new
    moved = _moved(old, new.at.astimezone(now.tzinfo))
    if new.assumed != "day" and moved.first(now) != new.first(now):
        raise InvalidInput(
            f"It repeats {old.describe()}, and {new.first(now):%a %Y-%m-%d %H:%M} does not fit that. "
            'Give its whole schedule, such as "every weekday at 8am".'
        )
    return moved


def _start_of(rule: str, due: datetime, now: datetime) -> datetime | None:
    """The first time for a new rule. A monthly timer that is made daily must not wait for its old day."""
    if not _NAMES_ITS_DAYS.search(rule):
        return due
    if re.search(r"(?i)BYHOUR|HOURLY|MINUTELY", rule):
        return None
    today = datetime.combine(now.date(), due.timetz())
    return today if today > now else today + timedelta(days=1)


def _moved(old: Schedule, at: datetime) -> Schedule:
    """The schedule at a new time of day. One with several times a day keeps them."""
    if old.cron:
        return Schedule(cron=re.sub(r"^\s*\d+\s+\d+(?=\s)", f"{at.minute} {at.hour}", old.cron))
    return replace(old, at=at, rrule=old.rrule and _ONE_CLOCK_PART.sub("", old.rrule))
