"""`mind.timers`: reminders and jobs, as a program sets them."""

import builtins
from collections.abc import Callable
from datetime import datetime, timedelta

from wakeful.cognition.language.times import read_duration, read_schedule
from wakeful.cognition.types.errors import InvalidInput
from wakeful.cognition.types.limits import accept_name
from wakeful.cognition.types.schedules import Schedule
from wakeful.cognition.types.timers import Timer
from wakeful.memory.db.scope import Scope
from wakeful.memory.stores.timers import TimerBook

NO_MODEL = "A job needs a model, and none is configured. Set one with `wakeful init`, or its runs will be lost."


class Timers:
    """Reminders and jobs, on wall time in the user's zone. They fire in a heartbeat. Only a job needs a model."""

    def __init__(self, scope: Scope, book: TimerBook, stop_work: Callable[[str], object], *, has_model: bool) -> None:
        self._stop_work = stop_work
        self._scope = scope
        self._book = book
        self._has_model = has_model

    def add(
        self,
        text: str,
        at: datetime | str | None = None,
        *,
        cron: str | None = None,
        every: timedelta | str | None = None,
        rrule: str | None = None,
        unless: str | None = None,
        run: bool = False,
        thread: str = "main",
    ) -> Timer:
        """Remind `at` a time, which may be in words, and again by `rrule`, by `cron` or `every` so often.

        With `run`, it is a job: the model carries out the text, and its reply is the notice.
        With `unless`, it is a dead-man timer: it starts afresh whenever an event or a message says those words.
        If the same timer is set already, that one is returned, and its `warnings` say so.
        """
        if not isinstance(run, bool):
            raise InvalidInput("`run` is True or False.")
        schedule = self._schedule(at, cron, every, rrule)
        timer = self._book.add(text, schedule, unless=unless, run=run, thread=accept_name(thread, "thread"))
        return timer.model_copy(update={"warnings": timer.warnings + (NO_MODEL,) * (run and not self._has_model)})

    def list(self) -> builtins.list[Timer]:
        """Soonest first."""
        return self._book.read()

    def get(self, timer: str) -> Timer:
        return self._book.get(timer)

    def edit(
        self,
        timer: str,
        text: str | None = None,
        at: datetime | str | None = None,
        *,
        cron: str | None = None,
        every: timedelta | str | None = None,
        rrule: str | None = None,
    ) -> Timer:
        """Change the text, the schedule or both. A timer that is only given a new time goes on repeating."""
        is_moved = any(part is not None for part in (at, cron, every, rrule))
        if text is None and not is_moved:
            raise InvalidInput("Give a new text or a new schedule.")
        return self._book.edit(timer, text, self._schedule(at, cron, every, rrule) if is_moved else None)

    def pause(self, timer: str) -> Timer:
        """Keep it from firing, until `resume`."""
        return self._book.pause(timer)

    def resume(self, timer: str) -> Timer:
        """Times missed during the pause are skipped. If no later time is left, it fires once, late."""
        return self._book.resume(timer)

    def run_now(self, timer: str) -> Timer:
        """Fire it once now, without changing its schedule. A job runs at the next heartbeat."""
        return self._book.run_now(timer)

    def cancel(self, timer: str) -> None:
        """A job's run that is under way is cancelled too."""
        if self._book.cancel(timer).run:
            self._stop_work(timer)

    def check_in(self, timer: str) -> None:
        """Tell a dead-man timer that the awaited thing has happened."""
        if not (found := self._book.get(timer)).unless:
            raise InvalidInput(f"Timer {timer} has no `unless`, so it takes no check-in.")
        self._book.rearm(found)

    def _schedule(
        self, at: datetime | str | None, cron: str | None, every: timedelta | str | None, rrule: str | None
    ) -> Schedule:
        if not (
            isinstance(at, datetime | str | None)
            and isinstance(every, timedelta | str | None)
            and isinstance(cron, str | None)
            and isinstance(rrule, str | None)
        ):
            raise InvalidInput("`at` is a datetime or text, `every` a timedelta or text, and `cron` and `rrule` text.")
        scope = self._scope
        read = read_schedule(at, scope.now()) if isinstance(at, str) else Schedule(at=scope.accept_time(at, "at"))
        interval = read_duration(every) if isinstance(every, str) else every
        every = read.every if interval is None else interval
        if (cron, interval, rrule) == (None, None, None):
            return read
        return Schedule(read.at, cron or read.cron, every, read.is_relative, read.rrule if rrule is None else rrule)
