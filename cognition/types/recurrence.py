"""An RFC 5545 recurrence rule: checks its text, and gives its times on the user's wall clock."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from itertools import islice
from zoneinfo import ZoneInfo

from dateutil.rrule import rrulestr

from wakeful.cognition.types.errors import InvalidInput
from wakeful.cognition.types.limits import YEARS, accept_text

DAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
UNITS = {"MINUTELY": "minute", "HOURLY": "hour", "DAILY": "day", "WEEKLY": "week", "MONTHLY": "month", "YEARLY": "year"}
MAX_COUNT = 10_000
_RANGES = {
    "INTERVAL": (1, 100_000),
    "COUNT": (1, MAX_COUNT),
    "BYSECOND": (0, 59),
    "BYMINUTE": (0, 59),
    "BYHOUR": (0, 23),
    "BYMONTH": (1, 12),
    "BYMONTHDAY": (-31, 31),
    "BYYEARDAY": (-366, 366),
    "BYWEEKNO": (-53, 53),
    "BYSETPOS": (-366, 366),
}
_OF_DAYS = ("BYMONTH", "BYMONTHDAY", "BYYEARDAY", "BYWEEKNO", "BYSETPOS")
_MAX_POSITIONS = 12


@dataclass(frozen=True)
class Recurrence:
    frequency: str
    numbers: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    """The parts that hold numbers, by name, such as BYMONTH."""
    weekdays: tuple[tuple[int, int], ...] = ()
    """BYDAY: which one of the month or year (0 for each), and the day (0 for Monday)."""
    week_start: int = 0
    start: datetime | None = None
    until: datetime | None = None
    excluded: tuple[date, ...] = ()
    """EXDATE: whole days, or single times."""

    def __getitem__(self, part: str) -> tuple[int, ...]:
        return self.numbers.get(part, ())

    @property
    def interval(self) -> int:
        return max(self["INTERVAL"], default=1)

    @property
    def count(self) -> int | None:
        return max(self["COUNT"], default=None)

    @property
    def step(self) -> int:
        """The minutes between the times of an hourly or minutely rule, and 0 for any other."""
        return {"MINUTELY": 1, "HOURLY": 60}.get(self.frequency, 0) * self.interval

    def completed(self, start: datetime) -> "Recurrence":
        """The rule with the parts that it leaves out, such as the hour, taken from `start`."""
        implied: dict[str, tuple[int, ...]] = {"BYSECOND": (start.second,)}
        if self.frequency != "MINUTELY":
            implied["BYMINUTE"] = (start.minute,)
        if not self.step:
            implied["BYHOUR"] = (start.hour,)
        weekdays = self.weekdays
        if not (weekdays or self["BYMONTHDAY"] or self["BYYEARDAY"]):
            if self.frequency == "WEEKLY" or self["BYWEEKNO"]:
                weekdays = ((0, start.weekday()),)
            elif self.frequency in ("MONTHLY", "YEARLY"):
                implied |= self._day_of_month(start)
        return replace(self, numbers={**implied, **self.numbers}, weekdays=weekdays)

    def _day_of_month(self, start: date) -> dict[str, tuple[int, ...]]:
        """The standard skips a month that lacks the start's day. People expect that month's last day instead."""
        month = {"BYMONTH": (start.month,)} if self.frequency == "YEARLY" else {}
        may_lack = (
            (start.month, start.day, self["BYMONTH"]) in ((2, 29, ()), (2, 29, (2,))) if month else start.day > 28
        )
        if may_lack and not self["BYSETPOS"]:
            return month | {"BYMONTHDAY": tuple(range(28, start.day + 1)), "BYSETPOS": (-1,)}
        return month | {"BYMONTHDAY": (start.day,)}

    def after(self, start: datetime, moment: datetime) -> datetime | None:
        """The first time past `moment` of the rule that began at `start`, whose zone is the user's."""
        since = start if self.count else max(start, moment.astimezone(start.tzinfo))
        for due in islice(self.completed(start).times(start, since.date() - timedelta(days=1)), self.count):
            if self.until and due > self.until:
                break
            local = due.astimezone(start.tzinfo)
            if due > moment and local.date() not in self.excluded and due not in self.excluded:
                return local
        return None

    def times(self, start: datetime, since: date) -> Iterator[datetime]:
        """A completed rule's times, in UTC. When the clocks change, a skipped time comes late, a repeated one once."""
        step, clocks = self.step or 1, defaultdict(list)
        for hour in self["BYHOUR"] or range(24):
            for minute in self["BYMINUTE"] or range(60):
                clocks[self._tick(hour, minute) % step].append(time(hour, minute, self["BYSECOND"][0]))
        folds = (0, 1) if 0 < self.step <= 60 else (0,)  # these go on through a repeated hour
        last = start.replace(microsecond=0).astimezone(UTC) - timedelta(seconds=1)
        for day in self._days(start.date(), since):
            phase = (self._tick(start.hour, start.minute) - (day - start.date()).days * 1440) % step
            walls = (datetime.combine(day, clock, start.tzinfo) for clock in clocks[phase])
            times = {max(wall.replace(fold=n).astimezone(UTC) for n in {0, fold}) for wall in walls for fold in folds}
            for due in sorted(times):
                if due > last:
                    yield (last := due)

    def _tick(self, hour: int, minute: int) -> int:
        """The minute of the day at which this time's hour or minute began."""
        return hour * 60 + (minute if self.frequency == "MINUTELY" else 0)

    def _days(self, start: date, since: date) -> Iterator[date]:
        parts = ["FREQ=DAILY" if self.step else f"FREQ={self.frequency};INTERVAL={self.interval}"]
        parts += [f"{name}={','.join(map(str, self[name]))}" for name in _OF_DAYS if self[name]]
        parts += [f"WKST={DAYS[self.week_start]}"]
        if self.weekdays:
            parts.append("BYDAY=" + ",".join(f"{nth or ''}{DAYS[day]}" for nth, day in self.weekdays))
        if self.frequency == "WEEKLY":  # BYSETPOS counts in whole weeks
            start -= timedelta(days=(start.weekday() - self.week_start) % 7)
        # dateutil seeks a day that never comes until the year 9999. The calendar repeats every 400 years, so the
        # search is made in the last cycle before that, where it ends soon.
        shift = max(9900 - since.year, 0) // 400 * 400
        for found in rrulestr(
            ";".join(parts), dtstart=datetime(start.year + shift, start.month, start.day, tzinfo=UTC)
        ):
            if (day := found.date().replace(year=found.year - shift)) >= since:
                yield day


def read_rule(text: str, zone: tzinfo | None) -> Recurrence:
    """A rule, with or without "RRULE:", and any DTSTART and EXDATE lines. Times with no zone are in `zone`."""
    lines: dict[str, list[str]] = defaultdict(list)
    tidy = re.sub(r" *([;,=:]) *", r"\1", " ".join(accept_text(text, "recurrence rule", 2000).split()))
    for line in re.split(r"(?i) |\\n|;(?=RRULE:|EXDATE|DTSTART)", tidy):
        name = re.match(r"(?i)(?:DTSTART|EXDATE|RDATE|EXRULE)?", line)[0].upper()  # type: ignore[index]
        lines[name] += [line] if line else []
    try:
        if len(lines[""]) != 1 or lines["RDATE"] or lines["EXRULE"]:
            raise ValueError("it must be one RRULE, with or without DTSTART and EXDATE")
        rule = _rule(lines[""][0].upper().removeprefix("RRULE:"), zone)
        starts = [_on_day(each, time(9), zone) for line in lines["DTSTART"] for each in _dates(line, zone)]
        excluded = tuple(each for line in lines["EXDATE"] for each in _dates(line, zone))
    except (ValueError, KeyError, OSError) as error:  # the last two are an unknown zone's
        raise InvalidInput(
            f'Cannot use the recurrence rule {text[:200]!r}: {error}. Write it like "FREQ=MONTHLY;BYDAY=-1FR".'
        ) from error
    return replace(rule, start=min(starts, default=None), excluded=excluded)


def _rule(line: str, zone: tzinfo | None) -> Recurrence:
    pairs = [part.partition("=")[::2] for part in line.split(";") if part]
    if len(parts := dict(pairs)) < len(pairs):
        raise ValueError("it gives a part twice")
    if (frequency := parts.pop("FREQ", "")) == "SECONDLY" or "," in parts.get("BYSECOND", ""):
        raise ValueError("a timer may repeat once a minute at most")
    if frequency not in UNITS:
        raise ValueError(f"FREQ must be one of {', '.join(UNITS)}")
    if (week_start := parts.pop("WKST", "MO")) not in DAYS:
        raise ValueError("WKST must be a day, such as MO")
    until = _on_day(_date(parts.pop("UNTIL"), zone), time(23, 59, 59), zone) if "UNTIL" in parts else None
    days = {_weekday(day, frequency, parts) for day in parts.pop("BYDAY").split(",")} if "BYDAY" in parts else ()
    if len({not nth for nth, _ in days}) > 1:
        raise ValueError("BYDAY must number all of its days or none")
    numbers = {name: _numbers(name, value) for name, value in parts.items()}
    rule = Recurrence(frequency, numbers, tuple(sorted(days)), DAYS.index(week_start), until=until)
    if rule["BYSETPOS"] and (
        UNITS[frequency] in ("minute", "hour", "day") or rule["BYHOUR"][1:] or rule["BYMINUTE"][1:]
    ):
        raise ValueError("BYSETPOS picks days of a week, month or year, at one time of day")
    return rule


def _numbers(name: str, value: str) -> tuple[int, ...]:
    if name not in _RANGES:
        raise ValueError(f"{name} is no part of a rule")
    low, high = _RANGES[name]
    numbers = {int(each) if re.fullmatch(r"[+-]?\d{1,9}", each) else high + 1 for each in value.split(",")}
    if not all(low <= number <= high for number in numbers) or (low and 0 in numbers):
        raise ValueError(f"{name} must be from {low} to {high:,}{', and not 0' if low < 0 else ''}")
    if len(numbers) > {"COUNT": 1, "INTERVAL": 1, "BYSETPOS": _MAX_POSITIONS}.get(name, len(numbers)):
        raise ValueError(f"{name} has too many values")
    return tuple(sorted(numbers, key=lambda number: (number < 0, number)))


def _weekday(text: str, frequency: str, parts: Mapping[str, str]) -> tuple[int, int]:
    if not (found := re.fullmatch(rf"([+-]?[1-9]\d?)?({'|'.join(DAYS)})", text)):
        raise ValueError("BYDAY takes days such as MO, or -1FR for the last Friday")
    most = {"MONTHLY": 5, "YEARLY": 5 if "BYMONTH" in parts else 53}.get(frequency, 0)
    if abs(nth := int(found[1] or 0)) > most:
        raise ValueError(f"a {UNITS[frequency]} has no {text}")
    return nth, DAYS.index(found[2])


def _dates(line: str, zone: tzinfo | None) -> list[date]:
    named = re.search(r'(?i);TZID="?([^;:"]+)', line)
    values = re.sub(r"^\w+(?:;[^:]*)?[:=]", "", line).split(",")
    return [_date(value.upper(), ZoneInfo(named[1]) if named else zone) for value in values]


def _date(text: str, zone: tzinfo | None) -> date:
    """A day, or a time in UTC."""
    found = datetime.fromisoformat(text)
    if found.year not in YEARS:
        raise ValueError(f"{text} is too far off")
    return found.replace(tzinfo=found.tzinfo or zone).astimezone(UTC) if "T" in text else found.date()


def _on_day(when: date, clock: time, zone: tzinfo | None) -> datetime:
    return when if isinstance(when, datetime) else datetime.combine(when, clock, zone)
