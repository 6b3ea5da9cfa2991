"""An appointment is an event in the user's calendar, with the times at which it takes place."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo

HORIZON = timedelta(days=400)
"""How far back and ahead the occurrences of a recurring event are worked out."""


@dataclass(frozen=True)
class Slot:
    """When an event takes place. An all-day event has dates, and `end` is the day after its last day.

    A time with no zone is in the user's.
    """

    start: date | datetime
    end: date | datetime

    def __str__(self) -> str:
        return f"{self.start.isoformat()}/{self.end.isoformat()}"

    @classmethod
    def parse(cls, text: str) -> "Slot":
        return cls(*((datetime if "T" in part else date).fromisoformat(part) for part in text.split("/")))

    def instants(self, zone: tzinfo) -> tuple[datetime, datetime]:
        return instant(self.start, zone), instant(self.end, zone)

    def overlaps(self, since: datetime, until: datetime, zone: tzinfo) -> bool:
        start, end = self.instants(zone)
        return start < until and (end > since or start >= since)

    def describe(self, zone: tzinfo) -> str:
        start, end = self.instants(zone)
        if not isinstance(self.start, datetime):
            last = end - timedelta(days=1)
            return f"{start:%a %Y-%m-%d}{f' to {last:%a %Y-%m-%d}' * (last > start)}, all day"
        until = f"-{end:%H:%M}" if end.date() == start.date() else f" to {end:%a %Y-%m-%d %H:%M}"
        return f"{start:%a %Y-%m-%d %H:%M}{until * (self.end != self.start)}"


@dataclass(frozen=True)
class Appointment:
    id: str
    """It depends on the content, so an event that is moved or renamed has a new one."""
    text: str
    """Its first line has the title and the place."""
    start: datetime
    slots: list[Slot]


@dataclass(frozen=True)
class Occurrence:
    record: str
    title: str
    slot: Slot


def instant(when: date | datetime, zone: tzinfo) -> datetime:
    """A date or a time as a time in `zone`. A date means its midnight."""
    when = when if isinstance(when, datetime) else datetime.combine(when, time())
    return when.astimezone(zone) if when.tzinfo else when.replace(tzinfo=zone)
