"""The stored timers. `mind.timers` is in `reminders.py`."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta, tzinfo
from types import SimpleNamespace
from typing import Any

from wakeful.cognition.language.duplicates import say_the_same
from wakeful.cognition.language.words import terms
from wakeful.cognition.types.errors import InvalidInput, NotFound
from wakeful.cognition.types.limits import accept_name, accept_text
from wakeful.cognition.types.rescheduling import rescheduled
from wakeful.cognition.types.schedules import SHORTEST_INTERVAL, Schedule
from wakeful.cognition.types.timers import ALREADY_SET, LATE_AFTER, Notice, Timer
from wakeful.cognition.types.trust import Trust
from wakeful.memory.db.schema import job_runs, timers
from wakeful.memory.db.scope import Scope
from wakeful.memory.stores.jobs import IS_OVER, JobRuns
from wakeful.memory.stores.late_timers import LateTimer, LateTimers
from wakeful.memory.stores.outbox import Outbox, notice_record
from wakeful.memory.stores.records import Records
from wakeful.memory.stores.state import State

MAX_CHARACTERS = 2000
LEAP = timedelta(days=2)
"""A smaller step back of the clock, or a change of zone, rewinds no timer. It would ring twice."""
RAN_EARLY = (
    "Job {0} ran early, because the clock was ahead. It is paused, so that it does nothing twice. "
    "`wakeful timers resume {0}` has it run again at its time."
)
_IS_ACTIVE = timers.c.paused.is_not(True)
RINGS = _IS_ACTIVE & timers.c.run.is_not(True)
"""Whether a row is a reminder that fires by itself. A job needs a whole heartbeat."""


class TimerBook:
    def __init__(self, scope: Scope, records: Records, state: State, outbox: Outbox, jobs: JobRuns) -> None:
        self._scope = scope
        self._records = records
        self._state = state
        self._outbox = outbox
        self._jobs = jobs
        self._late = LateTimers(scope)

    def add(
        self,
        text: str,
        schedule: Schedule,
        *,
        unless: str | None = None,
        run: bool = False,
        thread: str = "main",
        trust: Trust = "user",
        sources: Sequence[str] = (),
    ) -> Timer:
        """If the same timer is set already, that one is returned, with a warning."""
        scope = self._scope
        row = {"text": _accept(text), "run": run, **_timing(schedule, unless, scope.now())}
        with scope.db.transaction():
            if duplicate := self._duplicate(SimpleNamespace(**row), schedule):
                return self.resume(duplicate).model_copy(update={"warnings": (ALREADY_SET,)})
            id_ = self._state.next_id("r")
            scope.add(timers, {"id": id_, "thread": thread, "trust": trust, **row})
            self._records.link("timer", id_, sources)
            return self.get(id_)

    def _duplicate(self, new: Any, schedule: Schedule) -> str | None:
        """The id of an equal timer. "In an hour" may differ a little, and "every hour" may fire at any minute."""
        now, repeats = self._scope.now(), self._schedule(new).describe()
        leeway = SHORTEST_INTERVAL if schedule.is_relative else timedelta(seconds=1)
        for row in self._rows(timers.c.due.is_not(None)):
            if (bool(row.run), row.unless) == (new.run, new.unless) and say_the_same(row.text, new.text):
                due = row.due if row.due > now else self._following(row) or row.due
                is_as_soon = (schedule.every and not schedule.at) or abs(due - new.due) < leeway
                if is_as_soon and self._schedule(row).describe() == repeats:
                    return str(row.id)
        return None

    def edit(
        self,
        id_: str,
        text: str | None,
        schedule: Schedule | None,
        *,
        trust: Trust = "user",
        sources: Sequence[str] = (),
    ) -> Timer:
        """`trust` and `sources` are those of the new text."""
        with self._scope.db.transaction():
            row = self._row(id_)
            if text is not None:
                self._set(id_, text=_accept(text), trust=trust)
                self._records.link("timer", id_, sources)
            if schedule is not None:
                now, due = self._scope.now(), row.due and self._scope.local(row.due)
                if not (row.unless and schedule.is_relative):  # for a dead-man timer, that is a new length of wait
                    schedule = rescheduled(self._schedule(row), due, schedule, now)
                self._set(id_, **_timing(schedule, row.unless, now))
            return self.get(id_)

    def pause(self, id_: str) -> Timer:
        """A job's run that is under way stops at its next step."""
        with self._scope.db.transaction():
            row, run = self._row(id_), self._jobs.of(id_)
            self._set(id_, paused=True)
            if run and not run.tries:
                self._set(id_, due=row.due or run.due)
                self._jobs.end(run)
            return self.get(id_)

    def resume(self, id_: str) -> Timer:
        """Times missed during the pause are skipped. If no later time is left, it fires once, late."""
        with self._scope.db.transaction():
            row = self._row(id_)
            if row.paused and row.due and row.due <= self._scope.now():
                self._set(id_, due=self._following(row) or row.due)
            if (run := self._jobs.of(id_)) and not run.next_try:
                self._jobs.change(run, next_try=self._scope.now())
            self._set(id_, paused=False)
            return self.get(id_)

    def run_now(self, id_: str) -> Timer:
        """Post a reminder or queue a job's run now, without changing the schedule."""
        with self._scope.db.transaction():
            timer, now = self.get(id_), self._scope.now()
            if not timer.run:
                self._remind(timer, self._state.next_id(f"{id_}@now-"), late=False)
                return timer
            self._jobs.owe(timer, now)
            self._scope.db.write(
                self._scope.update(job_runs).where(job_runs.c.job == id_).values(next_try=now, tries=0)
            )
            if all(run.job != id_ for run in self._jobs.ready()):
                raise InvalidInput(f"Job {id_} is running, and waits for your approval. Answer that first.")
            return timer

    def cancel(self, id_: str) -> Timer:
        """A run of the job that is still queued is closed by the next heartbeat."""
        with self._scope.db.transaction():
            timer = self.get(id_)
            self._scope.db.write(self._scope.delete(timers).where(timers.c.id == id_))
            self._jobs.unlink(id_)
        return timer

    def get(self, id_: str) -> Timer:
        return self._timer(self._row(id_))

    def find(self, id_: str) -> Timer | None:
        return next(map(self._timer, self._rows(timers.c.id == id_)), None)

    def read(self) -> list[Timer]:
        """Soonest first."""
        return sorted(map(self._timer, self._rows()), key=lambda timer: timer.paused)

    def rearm(self, timer: Timer) -> None:
        if timer.every:
            self._set(timer.id, due=self._scope.now().astimezone(UTC) + timer.every)
        else:  # it had one deadline, and that was met
            self.cancel(timer.id)

    def keep_wall_times(self, old: tzinfo, new: tzinfo) -> None:
        """After a change of zone, move the timers that repeat by the wall clock."""
        now = self._scope.now().astimezone(new)
        for row in self._rows(timers.c.due.is_not(None), timers.c.unless.is_(None)):
            schedule = Schedule(cron=row.cron, every=row.every and timedelta(seconds=row.every), rrule=row.rrule)
            if schedule.follows_wall_clock:
                start, due = schedule.rezoned(row.start.astimezone(old), row.due.astimezone(old), now)
                self._set(row.id, start=start, due=due)

    def hear(self, text: str) -> None:
        """Re-arm the dead-man timers that wait for what the text says."""
        for timer in map(self._timer, self._rows(timers.c.unless.is_not(None))):
            if timer.awaits(text):
                self.rearm(timer)

    def fire(self) -> list[Notice]:
        """Move the reminders that are due to the outbox. However many times one was missed, it gives one notice."""
        now, fired = self._scope.now(), []
        due = timers.c.due <= now, RINGS
        if not self._rows(*due):  # without the write lock, which an idle heartbeat should not take
            return []
        with self._scope.db.transaction():
            for row in self._rows(*due):
                is_late, id_ = now - row.due > LATE_AFTER, f"{row.id}@{row.due:%Y%m%dT%H%M%S}"
                if is_late:  # if it only seems so, it must be able to ring again when its time really comes
                    id_ += f"-late-{now:%Y%m%dT%H%M}"
                fired.append(self._remind(self._timer(row), id_, late=is_late))
                self._move_on(row)
                self._jobs.drop_if_over(row.id, [notice_record(id_)])
        return [*filter(None, fired)]

    def rewind(self) -> None:
        """Bring back the timers that moved on, or ended, while the clock was ahead."""
        if not (self._too_far_on() or self._late.settled()):  # an idle heartbeat should not take the write lock
            return
        with self._scope.db.transaction():
            now = self._scope.now()
            for late in self._late.settled():
                if not self._jobs.of(late.id):  # or else its run ends first
                    self._settle(late)
            for row in self._too_far_on():
                has_yet_to_begin = row.every and not row.unless and row.start > now
                self._set(row.id, due=row.start if has_yet_to_begin else self._next_time(row, now))

    def _too_far_on(self) -> list[Any]:
        soon = self._scope.now() + LEAP
        rows = self._rows(timers.c.due > soon, timers.c.unless.is_(None) | (timers.c.due != timers.c.start))
        return [row for row in rows if (self._next_time(row, soon) or row.due) < row.due]

    def _next_time(self, row: Any, now: datetime) -> datetime | None:
        """When the timer would next be due if it had fired, or had a check-in, at `now`."""
        if row.unless and row.every:
            return now.astimezone(UTC) + timedelta(seconds=row.every)
        return self._schedule(row).after(row.start, now)

    def _settle(self, late: LateTimer) -> None:
        """Set the timer again if it turns out to have a time left, and otherwise let it go."""
        scope, now = self._scope, self._scope.now()
        row = scope.db.row(scope.select(timers).where(timers.c.id == late.id, timers.c.due.is_(None)))
        if row and (due := late.due if late.due > now else not row.unless and self._following(row)):
            self._set(row.id, due=due)
            if row.run and self._jobs.has_had_effects(row.id):
                self._set(row.id, paused=True)
                self._outbox.post(self._state.next_id(f"{row.id}@early-"), "alarm", RAN_EARLY.format(row.id))
        self._late.remove(late.id)
        self._jobs.drop_if_over(late.id)

    def due_jobs(self) -> list[Timer]:
        return list(map(self._timer, self._rows(timers.c.due <= self._scope.now(), _IS_ACTIVE, timers.c.run)))

    def fire_job(self, id_: str) -> None:
        """Queue a run of a due job, and set the job's next time. Call it in a transaction."""
        row = self._row(id_)
        self._jobs.owe(self._timer(row), row.due)
        self._move_on(row)

    def _move_on(self, row: Any) -> None:
        following = None if row.unless else self._following(row)
        self._set(row.id, due=following)
        if not following and self._scope.now() - row.due > LATE_AFTER:
            self._late.add(row.id, row.due)

    def _remind(self, timer: Timer, notice: str, *, late: bool) -> Notice | None:
        sources = self._records.sources_of("timer", timer.id)
        return self._outbox.post(
            notice, "reminder", timer.text, late=late, thread=timer.thread, trust=timer.trust, sources=sources
        )

    def _following(self, row: Any) -> datetime | None:
        return self._schedule(row).after(row.start, self._scope.now())

    def _row(self, id_: str) -> Any:
        if found := self._rows(timers.c.id == accept_name(id_, "timer's id")):
            return found[0]
        raise NotFound(f"There is no timer {id_}. List the timers to see their ids.")

    def _rows(self, *conditions: Any) -> Sequence[Any]:
        query = self._scope.select(timers).where(~IS_OVER, *conditions)
        return self._scope.db.rows(query.order_by(timers.c.due.nulls_last(), timers.c.id))

    def _set(self, id_: str, **values: object) -> None:
        self._scope.db.write(self._scope.update(timers).where(timers.c.id == id_).values(values))

    def _schedule(self, row: Any) -> Schedule:
        every = row.every and timedelta(seconds=row.every)
        return Schedule(self._scope.local(row.start), row.cron, every, rrule=row.rrule)

    def _timer(self, row: Any) -> Timer:
        schedule = self._schedule(row)
        due = self._scope.local(row.due) if row.due and not row.paused else None
        flags = {"run": bool(row.run), "paused": bool(row.paused)}
        return self._scope.typed(
            Timer, row, due=due, every=schedule.every, repeats=schedule.describe(), warnings=(), **flags
        )


def _accept(text: str) -> str:
    return accept_text(text, "reminder", MAX_CHARACTERS).strip()


def _timing(schedule: Schedule, unless: str | None, now: datetime) -> dict[str, Any]:
    """The columns that say when a timer fires."""
    due, every = schedule.first(now), schedule.every
    if unless is not None:
        if schedule.cron or schedule.rrule or not terms(unless := accept_text(unless, "awaited thing", 200)):
            raise InvalidInput("A dead-man timer needs words to wait for, and a time or an interval.")
        every = every or (due.astimezone(UTC) - now if schedule.is_relative else None)
    repeating = {"cron": schedule.cron, "every": every and every.total_seconds(), "rrule": schedule.rrule}
    return {"due": due, "start": schedule.origin(due), "unless": unless, **repeating}
