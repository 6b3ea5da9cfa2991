"""Runs the jobs that are due. Each due time ends in a reply, a chosen silence, or a notice that says why not.

The user asked for a job, so confusion, back-off and the hourly cap do not hold it up. A pause and the budget do.
"""

from collections.abc import Callable
from datetime import timedelta

from wakeful.cognition.types.backoff import back_off
from wakeful.cognition.types.episodes import Trigger
from wakeful.cognition.types.errors import BudgetExceeded, ModelError, Paused, StoreError, ThreadBusy, WakefulError
from wakeful.cognition.types.timers import Run, Timer
from wakeful.graphs.cycle.background import announce_approvals
from wakeful.graphs.cycle.episodes import close_unfinished
from wakeful.graphs.dependencies import Dependencies
from wakeful.graphs.pause import is_paused
from wakeful.memory.home import Stores
from wakeful.memory.stores.jobs import job_thread

TRIES = 3
FIRST_RETRY = timedelta(minutes=5)
WHILE_BUSY = timedelta(seconds=10)
RunEpisode = Callable[[Trigger, str], object]
"""Begins the episode with this id, or goes on with it."""


def has_jobs(stores: Stores) -> bool:
    return bool(stores.timers.due_jobs() or stores.jobs.ready())


def run_jobs(deps: Dependencies, run_episode: RunEpisode) -> None:
    """The caller holds the heartbeat's lease."""
    stores = deps.stores
    if stores.timers.due_jobs():
        with stores.transaction():
            for job in stores.timers.due_jobs():
                _fire(job, deps)
    for owed in stores.jobs.ready():
        with stores.transaction():
            admitted = _admit(owed.job, deps)
        if admitted:
            _try(*admitted, deps, run_episode)


def _fire(job: Timer, deps: Dependencies) -> None:
    """Queue a run of a job. If an earlier run was only delayed, it covers this one too, so downtime ends in one run."""
    stores = deps.stores
    if earlier := stores.jobs.of(job.id):
        if stores.approvals.pending_calls(earlier.episode):
            _give_up(earlier, job, "It still waited for your approval when its next run was due.", deps)
        elif (stored := stores.episodes.get(earlier.episode)) and stored.finished:
            _give_up(earlier, job, "It was cancelled.", deps)
    stores.timers.fire_job(job.id)


def _admit(id_: str, deps: Dependencies) -> tuple[Run, Timer] | None:
    """Return the run and its job if it may start now, and count the try. Otherwise postpone the run or end it."""
    stores, job = deps.stores, deps.stores.timers.find(id_)
    if not (run := stores.jobs.of(id_)):
        return None
    stored = stores.episodes.get(run.episode)
    if stored and stores.is_busy(stored.thread):  # another process is running it, after an approval
        stores.jobs.change(run, next_try=stores.scope.now() + WHILE_BUSY)
    elif not job:
        _close(run, deps)
        stores.jobs.end(run)
    elif stored and stored.finished:
        _give_up(run, job, "It was cancelled.", deps)
    elif job.paused and run.tries and not job.repeats:  # a one-off job keeps its run until it is resumed
        stores.jobs.hold(run)
    elif is_paused(stores) and deps.settings.heartbeat.enabled:
        stores.jobs.hold(run)
        stores.jobs.alert(run, job.text, "is waiting", "Background work is paused. It runs after `wakeful resume`.")
    elif reason := _obstacle(run, job, deps):
        _give_up(run, job, reason, deps)
    else:
        if stored and stores.episodes.message(stored.id).text != job.text:  # it has been edited since its last try
            _close(run, deps)
            run = stores.jobs.start_afresh(run)
        stores.jobs.change(run, tries=run.tries + 1)
        return run, job
    return None


def _obstacle(run: Run, job: Timer, deps: Dependencies) -> str | None:
    if job.paused and run.tries:
        return "It was paused."
    if not deps.settings.heartbeat.enabled:
        return "Background work is switched off by the setting heartbeat.enabled."
    if not deps.has_model:
        return "It needs a model, and none is configured. Set one with `wakeful init`."
    return f"The program stopped in the middle of it {TRIES} times." if run.tries >= TRIES else None


def _try(run: Run, job: Timer, deps: Dependencies, run_episode: RunEpisode) -> None:
    stores = deps.stores
    try:
        run_episode(Trigger(kind="job", text=job.text, thread=job_thread(job.id), job=job.id), run.episode)
    except StoreError:
        raise
    except Paused:  # not a failed try, but a job that was itself paused counts as started
        stores.jobs.change(run, tries=run.tries if is_paused(stores) else max(run.tries, 1))
    except WakefulError as error:
        # Below half, it may be only this job's prompt that is too large.
        if isinstance(error, BudgetExceeded) and stores.budget.is_background_half_spent():
            stores.budget.note_background_spent()
        retry = stores.scope.now() + back_off(run.tries + 1, FIRST_RETRY)
        may_pass = isinstance(error, ModelError | ThreadBusy) and not job.paused
        with stores.transaction():
            if may_pass and run.tries + 1 < TRIES and not (job.due and job.due <= retry):
                stores.jobs.change(run, next_try=retry)
                stores.jobs.alert(run, job.text, "failed", f"I will try again at {retry:%H:%M}. {error}")
            elif stores.jobs.of(job.id):
                _give_up(run, job, str(error), deps)
    else:
        stores.jobs.change(run, tries=1)  # if it now waits for an approval, that was no failure


def _give_up(run: Run, job: Timer, reason: str, deps: Dependencies) -> None:
    done = _close(run, deps)
    deps.stores.jobs.alert(run, job.text, "did not finish" if run.tries else "did not run", f"{reason} {done}".strip())
    deps.stores.jobs.end(run)


def _close(run: Run, deps: Dependencies) -> str:
    """Close the run's episode if it is open, and return a sentence that lists its tool calls, if it made any."""
    stores = deps.stores
    if not (stored := stores.episodes.get(run.episode)) or stored.finished:
        return ""
    close_unfinished(stored, "cancelled", deps)
    announce_approvals(stored.id, stores.episodes.trigger(stored.id), stores)
    reply = stores.episodes.reply(stored.id)
    return reply.text if reply else ""
