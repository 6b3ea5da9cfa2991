"""When a timer is due: once, at intervals, by cron, or by a recurrence rule."""

import re
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Literal

from cronsim import CronSim, CronSimError

from wakeful.cognition.language.schedule_words import cron_in_words, in_words, rule_in_words
from wakeful.cognition.types.errors import InvalidInput
from wakeful.cognition.types.limits import YEARS, accept_text
from wakeful.cognition.types.recurrence import Recurrence, read_rule

SHORTEST_INTERVAL = timedelta(minutes=1)
LONGEST_INTERVAL = timedelta(days=3660)
_ANY_MORNING = datetime(2001, 1, 1, 9, tzinfo=UTC)


@dataclass(frozen=True)
class Schedule:
    at: datetime | None = None
    cron: str | None = None
    every: timedelta | None = None
    is_relative: bool = False
    """`at` was given as a length of time from now."""
    rrule: str | None = None
    """An RFC 5545 recurrence rule, which counts from `at`. It is first due at the first time from then that fits."""
    assumed: Literal["day", "hour"] | None = field(default=None, compare=False)
    """The part of `at` that its words did not give. An edit keeps the timer's own."""

    def __post_init__(self) -> None:
        # A time that the clocks skip cannot be stored, so the rule keeps its hour for the days that follow.
        if isinstance(self.rrule, str) and self.at and self.at.year in YEARS and _is_skipped(self.at):
            clock = {"BYHOUR": self.at.hour, "BYMINUTE": self.at.minute}
            parts = "".join(f";{name}={value}" for name, value in clock.items() if name not in self.rrule.upper())
            pinned = re.sub(r"(?i)FREQ=(?:DAI|WEEK|MONTH|YEAR)LY", rf"\g<0>{parts}", self.rrule)
            object.__setattr__(self, "rrule", pinned)

    def first(self, now: datetime) -> datetime:
        """When it is first due. Raises `InvalidInput` if that is never."""
        if self.cron:
            accept_text(self.cron, "cron expression", 2000)
        if self.cron and (self.at or self.every):
            raise InvalidInput("Give a cron expression or a time, not both.")
        if self.rrule is not None and (self.cron or self.every):
            raise InvalidInput("Give one way to repeat: a recurrence rule, an interval or a cron expression.")
        if self.every is not None and self.every < SHORTEST_INTERVAL:
            raise InvalidInput("A timer may repeat once a minute at most.")
        if (self.every and self.every > LONGEST_INTERVAL) or (self.at and self.at.year not in YEARS):
            limits = f"the year {YEARS[-1]}, and a repeat every {LONGEST_INTERVAL.days:,} days"
            raise InvalidInput(f"That time is too far off. The limits are {limits}.")
        if self.rrule is not None:
            return self._first_by(read_rule(self.rrule, now.tzinfo), now)
        if self.at:
            _refuse_past(self.at, now)
        if not (due := self.at or self.after(now, now)):
            raise InvalidInput("Say when: give a time, an interval or a cron expression that comes to pass.")
        return due.astimezone(UTC).astimezone(now.tzinfo)

    def _first_by(self, rule: Recurrence, now: datetime) -> datetime:
        start = self.at or rule.start
        if start and rule.start and start.astimezone(UTC) != rule.start.astimezone(UTC):
            raise InvalidInput("The rule's DTSTART is not the first time that was given. Give only one of them.")
        if start and rule.count:  # a start in the past would use up some of the count
            _refuse_past(start, now)
        start = (start or _default_start(rule, now)).astimezone(now.tzinfo)
        if not (due := rule.after(start, now)):
            raise InvalidInput(f'From {start:%Y-%m-%d %H:%M}, "{rule_in_words(rule, start)}" never comes.')
        return due

    def origin(self, first: datetime) -> datetime:
        """What the repeats count from. If the clocks skip the first time, only that one is an hour late."""
        if self.rrule:
            return (self.at or read_rule(self.rrule, first.tzinfo).start or first).astimezone(first.tzinfo)
        asked = self.at.astimezone(first.tzinfo) if self.at else first
        is_skipped = asked.time() != first.time()
        return asked - self.every if is_skipped and self.every and self._is_in_whole_days else first

    def after(self, start: datetime, now: datetime) -> datetime | None:
        """The next time past `now`, however many were missed. `start` is the `origin`."""
        if self.rrule:
            return read_rule(self.rrule, now.tzinfo).after(start.astimezone(now.tzinfo), now)
        if self.every:
            # An interval of whole days keeps its local hour when the clocks change.
            zone = now.tzinfo if self._is_in_whole_days else UTC
            start = start.astimezone(zone)
            return start + self.every * (max((now.astimezone(zone) - start) // self.every, 0) + 1)
        if not self.cron:
            return None
        return next((time for time in _read_cron(self.cron, now) if time.astimezone(UTC) > now), None)

    @property
    def follows_wall_clock(self) -> bool:
        """Whether it keeps its local time of day when the clocks or the user's zone change."""
        return bool(self.cron or self.rrule or self._is_in_whole_days)

    @property
    def _is_in_whole_days(self) -> bool:
        return bool(self.every and not self.every % timedelta(days=1))

    def rezoned(self, start: datetime, due: datetime, now: datetime) -> tuple[datetime, datetime]:
        """The origin and the next time, moved from their zone to the same wall time in that of `now`.

        What comes once a day or less often is neither skipped nor doubled: if its new time has passed, it is due.
        """
        new_start, new_due = start.replace(tzinfo=now.tzinfo), due.replace(tzinfo=now.tzinfo)
        if due.astimezone(UTC) <= now:
            return new_start, due
        is_frequent = (following := self.after(new_start, new_due)) and following - new_due < timedelta(days=1)
        return new_start, (is_frequent and self.after(new_start, now)) or new_due

    def describe(self) -> str:
        """How it repeats, in words, such as "every 14 days". Empty if it does not.

        A rule takes its day and hour from `at`, which must be the `origin`, in the user's zone.
        """
        if self.rrule:
            start = self.at or _ANY_MORNING
            return rule_in_words(read_rule(self.rrule, start.tzinfo), start)
        if self.cron:
            return cron_in_words(_read_cron(self.cron, _ANY_MORNING))
        return f"every {in_words(self.every)}" if self.every else ""


def _read_cron(cron: str, now: datetime) -> CronSim:
    try:
        if len(cron.split()) != 5:
            raise CronSimError("it needs five fields")
        return CronSim(cron, now)
    except CronSimError as error:
        raise InvalidInput(f"Cannot read the cron expression {cron!r}: {error}.") from error


def _default_start(rule: Recurrence, now: datetime) -> datetime:
    """With no first time, a rule starts now. A day with no hour means 09:00."""
    start = now.replace(second=0, microsecond=0)
    if rule.step:
        return start if rule["BYHOUR"] or rule["BYMINUTE"] else start + timedelta(minutes=rule.step)
    clocks = ((hour, minute) for hour in rule["BYHOUR"] or [9] for minute in rule["BYMINUTE"] or [0])
    today = [start.replace(hour=hour, minute=minute) for hour, minute in clocks]
    return next((time for time in today if time > now), today[0] + timedelta(days=1))


def _refuse_past(at: datetime, now: datetime) -> None:
    if at.astimezone(UTC) <= now:
        raise InvalidInput(f"{at.astimezone(now.tzinfo):%Y-%m-%d %H:%M} is in the past. It is {now:%Y-%m-%d %H:%M}.")


def _is_skipped(at: datetime) -> bool:
    return at.astimezone(UTC).astimezone(at.tzinfo).time() != at.time()
