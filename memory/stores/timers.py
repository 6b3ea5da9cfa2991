"""The stored timers, and `mind.timers`."""

import builtins
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

from wakeful.cognition.language.times import read_duration, read_schedule
from wakeful.cognition.language.words import terms
from wakeful.cognition.types.errors import InvalidInput, NotFound
from wakeful.cognition.types.limits import accept_name, accept_text
from wakeful.cognition.types.schedules import Schedule
from wakeful.cognition.types.timers import LATE_AFTER, Notice, Timer
from wakeful.cognition.types.trust import Trust
from wakeful.memory.db.schema import timers
from wakeful.memory.db.scope import Scope
from wakeful.memory.stores.outbox import Outbox
from wakeful.memory.stores.records import Records
from wakeful.memory.stores.state import State

MAX_CHARACTERS = 2000


class TimerBook:
    def __init__(self, scope: Scope, records: Records, state: State, outbox: Outbox) -> None:
        self._scope = scope
        self._records = records
        self._state = state
        self._outbox = outbox

    def add(
        self,
        text: str,
        schedule: Schedule,
        *,
        unless: str | None = None,
        thread: str = "main",
        trust: Trust = "user",
        sources: Sequence[str] = (),
    ) -> Timer:
        scope, now = self._scope, self._scope.now()
        text = accept_text(text, "reminder", MAX_CHARACTERS).strip()
        due, every = schedule.first(now), schedule.every
        if unless is not None:
            if schedule.cron or not terms(unless := accept_text(unless, "awaited thing", 200)):
                raise InvalidInput("A dead-man timer needs words to wait for, and a time or an interval.")
            every = every or (due.astimezone(UTC) - now if schedule.is_relative else None)
        row = {
            "text": text,
            "due": due,
            "cron": schedule.cron,
            "every": every and every.total_seconds(),
            "unless": unless,
        }
        with scope.db.transaction():
            id_ = self._state.next_id("r")
            scope.add(timers, {"id": id_, "start": schedule.origin(due), "thread": thread, "trust": trust, **row})
            self._records.link("timer", id_, sources)
            return self.get(id_)

    def cancel(self, id_: str) -> Timer:
        with self._scope.db.transaction():
            timer = self.get(id_)
            self._scope.db.write(self._scope.delete(timers).where(timers.c.id == id_))
            self._records.unlink("timer", id_)
        return timer

    def get(self, id_: str) -> Timer:
        return self._timer(self._row(id_))

    def _row(self, id_: str) -> Any:
        if found := self._rows(timers.c.id == accept_name(id_, "timer's id")):
            return found[0]
        raise NotFound(f"There is no timer {id_}. List the timers to see their ids.")

    def rearm(self, timer: Timer) -> None:
        if timer.every:
            self._set_due(timer.id, self._scope.now().astimezone(UTC) + timer.every)
        else:  # it had one deadline, and that was met
            self.cancel(timer.id)

    def hear(self, text: str) -> None:
        """Re-arm the dead-man timers that wait for what the text says."""
        for timer in map(self._timer, self._rows(timers.c.unless.is_not(None))):
            if timer.awaits(text):
                self.rearm(timer)

    def fire(self) -> list[Notice]:
        """Move what is due to the outbox. However many times a timer was missed, it gives one notice."""
        scope, now, fired = self._scope, self._scope.now(), []
        if not self._rows(timers.c.due <= now):  # without the write lock, which an idle heartbeat should not take
            return []
        with scope.db.transaction():
            for row in self._rows(timers.c.due <= now):
                timer, id_ = self._timer(row), f"{row.id}@{row.due:%Y%m%dT%H%M%S}"
                late = now - row.due > LATE_AFTER
                sources = self._records.sources("timer", [row.id])[row.id]
                origin = {"thread": row.thread, "trust": row.trust, "sources": sources}
                fired.append(self._outbox.post(id_, "reminder", row.text, late=late, **origin))
                following = None if timer.unless else Schedule(cron=timer.cron, every=timer.every).after(row.start, now)
                if following or (timer.unless and timer.every):
                    self._set_due(timer.id, following)
                else:
                    self.cancel(timer.id)
        return [*filter(None, fired)]

    def read(self) -> list[Timer]:
        return list(map(self._timer, self._rows()))

    def _rows(self, *conditions: Any) -> Sequence[Any]:
        query = self._scope.select(timers).where(*conditions)
        return self._scope.db.rows(query.order_by(timers.c.due.nulls_last(), timers.c.id))

    def _set_due(self, id_: str, due: datetime | None) -> None:
        self._scope.db.write(self._scope.update(timers).where(timers.c.id == id_).values(due=due))

    def _timer(self, row: Any) -> Timer:
        return self._scope.typed(Timer, row, every=row.every and timedelta(seconds=row.every))


class Timers:
    """Reminders on wall time in the user's zone. They fire in a heartbeat, with no model."""

    def __init__(self, scope: Scope, book: TimerBook) -> None:
        self._scope = scope
        self._book = book

    def add(
        self,
        text: str,
        at: datetime | str | None = None,
        *,
        cron: str | None = None,
        every: timedelta | str | None = None,
        unless: str | None = None,
        thread: str = "main",
    ) -> Timer:
        """Remind `at` a time, which may be in words, by `cron`, or `every` so often.

        With `unless`, it is a dead-man timer: it starts afresh whenever an event or a message says those words.
        """
        if not (
            isinstance(at, datetime | str | None)
            and isinstance(every, timedelta | str | None)
            and isinstance(cron, str | None)
        ):
            raise InvalidInput("`at` is a datetime or text, `every` a timedelta or text, and `cron` text.")
        read = (
            read_schedule(at, self._scope.now())
            if isinstance(at, str)
            else Schedule(at=self._scope.accept_time(at, "at"))
        )
        interval = read_duration(every) if isinstance(every, str) else every
        schedule = Schedule(read.at, cron or read.cron, read.every if interval is None else interval, read.is_relative)
        return self._book.add(text, schedule, unless=unless, thread=accept_name(thread, "thread"))

    def list(self) -> builtins.list[Timer]:
        """Soonest first."""
        return self._book.read()

    def cancel(self, timer: str) -> None:
        self._book.cancel(timer)

    def check_in(self, timer: str) -> None:
        """Tell a dead-man timer that the awaited thing has happened."""
        if not (found := self._book.get(timer)).unless:
            raise InvalidInput(f"Timer {timer} waits for nothing.")
        self._book.rearm(found)
