"""When a timer is due: once, at intervals, by cron, or by a recurrence rule."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from cronsim import CronSim, CronSimError

from wakeful.cognition.language.words import plural
from wakeful.cognition.types.errors import InvalidInput
from wakeful.cognition.types.limits import YEARS

SHORTEST_INTERVAL = timedelta(minutes=1)
LONGEST_INTERVAL = timedelta(days=3660)


@dataclass(frozen=True)
class Schedule:
    at: datetime | None = None
    cron: str | None = None
    every: timedelta | None = None
    is_relative: bool = False
    """`at` was given as a length of time from now."""
    rrule: str | None = None
    """An RFC 5545 recurrence rule, which counts from `at`."""

    def first(self, now: datetime) -> datetime:
        """When it is first due. Raises `InvalidInput` if that is never."""
        if self.cron and (self.at or self.every):
            raise InvalidInput("Give a cron expression or a time, not both.")
        if self.every is not None and self.every < SHORTEST_INTERVAL:
            raise InvalidInput("A timer may repeat once a minute at most.")
        if (self.every and self.every > LONGEST_INTERVAL) or (self.at and self.at.year not in YEARS):
            raise InvalidInput("That time is too far off.")
        if self.at and self.at.astimezone(UTC) <= now:
            raise InvalidInput(
                f"{self.at.astimezone(now.tzinfo):%Y-%m-%d %H:%M} is in the past. It is {now:%Y-%m-%d %H:%M}."
            )
        if not (due := self.at or self.after(now, now)):
            raise InvalidInput("Say when: give a time, an interval or a cron expression that comes to pass.")
        return due.astimezone(UTC).astimezone(now.tzinfo)

    def origin(self, first: datetime) -> datetime:
        """What the intervals count from. If the clocks skip the first time, only that one is an hour late."""
        asked = self.at.astimezone(first.tzinfo) if self.at else first
        is_skipped = asked.time() != first.time()
        return asked - self.every if is_skipped and self.every and not self.every % timedelta(days=1) else first

    def after(self, due: datetime, now: datetime) -> datetime | None:
        """The next time past `now`, however many were missed since `due`."""
        if self.every:
            # Whole days keep their hour on the wall when the clocks change.
            zone = UTC if self.every % timedelta(days=1) else now.tzinfo
            start = due.astimezone(zone)
            return start + self.every * (max((now.astimezone(zone) - start) // self.every, 0) + 1)
        if not self.cron:
            return None
        try:
            if len(self.cron.split()) != 5:
                raise CronSimError("it needs five fields")
            return next((time for time in CronSim(self.cron, now) if time.astimezone(UTC) > now), None)
        except CronSimError as error:
            raise InvalidInput(f"Cannot read the cron expression {self.cron!r}: {error}.") from error

    def describe(self) -> str:
        """How it repeats, in words, such as "every 14 days". Empty if it does not. `at` is its first time."""
        return f"by {self.cron}" if self.cron else f"every {in_words(self.every)}" if self.every else ""


def in_words(interval: timedelta) -> str:
    """What follows "every": "day", "14 days" or "1 hour 30 minutes"."""
    minutes, seconds = divmod(interval.seconds, 60)
    counts = {"day": interval.days, "hour": minutes // 60, "minute": minutes % 60, "second": seconds}
    parts = [f"{count} {plural(unit, count)}" for unit, count in counts.items() if count]
    return " ".join(parts) if parts[1:] else parts[0].removeprefix("1 ")
