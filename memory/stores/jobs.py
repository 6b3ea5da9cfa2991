"""The queue of job runs. A run is queued from its due time until the user has its reply, or is told that it failed."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, exists

from wakeful.cognition.types.backoff import is_backing_off
from wakeful.cognition.types.limits import clip
from wakeful.cognition.types.timers import LATE_AFTER, Notice, NoticeKind, Run, Timer
from wakeful.cognition.types.trust import Trust
from wakeful.memory.db.schema import approvals, episodes, job_runs, journal, notices, timers
from wakeful.memory.db.scope import Scope, new_id
from wakeful.memory.stores.episodes import reply_id
from wakeful.memory.stores.late_timers import LateTimers
from wakeful.memory.stores.outbox import Outbox, notice_record
from wakeful.memory.stores.records import Records

JOB_RUN = "job run"
"""The provenance of a run's episode: the records that its job was made from."""
_LAST_SAID = "last said"
IS_OVER = (
    timers.c.due.is_(None)
    & (timers.c.unless.is_(None) | timers.c.every.is_(None))
    & ~exists().where(job_runs.c.user == timers.c.user, job_runs.c.job == timers.c.id)
)
"""Whether a row of `timers` will not be due again, and owes no run."""


class JobRuns:
    def __init__(self, scope: Scope, records: Records, outbox: Outbox) -> None:
        self._scope = scope
        self._records = records
        self._outbox = outbox

    def owe(self, job: Timer, due: datetime) -> None:
        """Queue a run. A job has one at most, so a due time that passes meanwhile adds none."""
        run = Run(job=job.id, episode=new_id(), thread=job.thread, due=due, next_try=due, tries=0)
        if self._scope.add(job_runs, dict(run)):
            self._records.link(JOB_RUN, run.episode, self._records.sources_of("timer", job.id))

    def read(self, *conditions: Any) -> list[Run]:
        """The longest owed first."""
        query = self._scope.select(job_runs).where(*conditions).order_by(job_runs.c.due, job_runs.c.job)
        return [self._scope.typed(Run, row) for row in self._scope.db.rows(query)]

    def of(self, job: str) -> Run | None:
        return next(iter(self.read(job_runs.c.job == job)), None)

    def ready(self) -> list[Run]:
        now = self._scope.now()
        return [run for run in self.read(_may_go_on()) if run.next_try and not is_backing_off(run.next_try, now)]

    def times(self) -> list[datetime]:
        """When each job is next due, and each run is next tried."""
        scope = self._scope
        due = scope.select(timers, timers.c.due).where(timers.c.run, timers.c.paused.is_not(True))
        return [*filter(None, scope.db.values(due.union_all(scope.select(job_runs, job_runs.c.next_try))))]

    def change(self, run: Run, **values: object) -> None:
        self._scope.db.write(self._scope.update(job_runs).where(job_runs.c.episode == run.episode).values(values))

    def start_afresh(self, run: Run) -> Run:
        """Give the run a new episode."""
        self.change(run, episode=(episode := new_id()))
        self._records.link(JOB_RUN, episode, self._records.sources_of("timer", run.job))
        return run.model_copy(update={"episode": episode})

    def hold(self, run: Run) -> None:
        """Suspend the run until `release`."""
        self.change(run, next_try=None)

    def release(self) -> None:
        """Make every suspended or delayed run ready now."""
        self._scope.db.write(self._scope.update(job_runs).values(next_try=self._scope.now()))

    def end(self, run: Run) -> None:
        """Take a run off the queue, and delete its job if that will not be due again."""
        self._scope.delete_each(job_runs.c.episode, [run.episode])
        self.drop_if_over(run.job, [reply_id(run.episode), notice_record(f"said:{run.episode}")])

    def drop_if_over(self, timer: str, said: Sequence[str] = ()) -> None:
        """Delete a timer that will not be due again.

        One that fired late is only hidden for a while (see `LateTimers`). It is linked to the records of what it
        `said`, so that erasing those deletes it too.
        """
        if LateTimers(self._scope).has(timer):
            self._records.link("timer", timer, said)
        elif self._scope.delete_each(timers.c.id, [timer], IS_OVER):
            self.unlink(timer)

    def has_had_effects(self, job: str) -> bool:
        """Whether its last run may have changed anything outside."""
        scope = self._scope
        last = scope.select(episodes, episodes.c.id).where(episodes.c.job == job).order_by(episodes.c.seq.desc())
        its_calls = scope.select(journal).where(journal.c.episode == scope.db.value(last.limit(1)))
        return bool(scope.db.row(its_calls.where(journal.c.reach == "effects")))

    def unlink(self, job: str) -> None:
        for kind in ("timer", _LAST_SAID):
            self._records.unlink(kind, job)

    def say(self, run: Run, kind: NoticeKind, text: str, trust: Trust) -> None:
        """Post the run's reply, and keep a reference to it for the next run."""
        id_, late = f"said:{run.episode}", self._scope.now() - run.due > LATE_AFTER
        self._outbox.post(id_, kind, text, late=late, thread=run.thread, trust=trust)
        self._records.unlink(_LAST_SAID, run.job)
        self._records.link(_LAST_SAID, run.job, [reply_id(run.episode), notice_record(id_)])

    def last_said(self, job: str) -> list[str]:
        """The ids of the records of the job's last reply, and then of its notice. Empty if either has been erased."""
        found = self._records.sources_of(_LAST_SAID, job)
        return found if found[1:] else []

    def alert(self, run: Run, text: str, what: str, problem: str) -> None:
        """Tell the user `what` happened to a run. `text` is the job's. Each `what` is told once for a run."""
        told = f'Job {run.job} ("{clip(text, 25)}"), due {run.due:%a %H:%M}, {what}. {problem}'
        sources = self._records.sources_of(JOB_RUN, run.episode)
        id_ = f"{run.job}@{run.episode}-{what.replace(' ', '-')}"
        self._outbox.post(id_, "alarm", told, thread=run.thread, sources=sources)

    def last_alert(self, job: str) -> Notice | None:
        its = notices.c.id.startswith(f"{job}@", autoescape=True)
        return next(iter(self._outbox.latest(1, its, notices.c.kind == "alarm")), None)


def job_thread(job: str) -> str:
    """The thread of a job's episodes."""
    return f"background:job:{job}"


def _may_go_on() -> ColumnElement[bool]:
    """Whether a row of `job_runs` waits for no approval, or else has lost its job and must be closed."""
    user = job_runs.c.user
    waiting = approvals.c.status == "pending", approvals.c.kind == "call", approvals.c.episode == job_runs.c.episode
    has_job = exists().where(timers.c.user == user, timers.c.id == job_runs.c.job)
    return ~exists().where(approvals.c.user == user, *waiting) | ~has_job
