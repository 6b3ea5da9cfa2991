"""Runs heartbeats and scheduled backups in real time, for `wakeful daemon`, `chat` and the service."""

import threading
import time
from collections.abc import Callable, Iterable
from multiprocessing.pool import AsyncResult, ThreadPool

from wakeful.app.mind import Mind
from wakeful.cognition.types.errors import StoreError, WakefulError
from wakeful.cognition.types.timers import Notice
from wakeful.tools.threads import start

GRACE_SECONDS = 5
"""How long running ticks get to end at a stop. One that is cut short is finished by a later heartbeat."""
TIMER_THREADS, TICK_THREADS = 4, 16
"""How many users at once have their timers fired, and their heartbeats run."""
BACKUP_POLL_SECONDS = 600

OnNotice = Callable[[Mind, Notice], None]
OnError = Callable[[WakefulError], None]
Jobs = dict[str, AsyncResult[None]]


def run_scheduler(mind: Mind, stop: threading.Event, on_notice: OnNotice, on_error: OnError) -> None:
    """Run the heartbeat of every user in the mind's home, and its scheduled backups, until `stop` is set."""

    def minds() -> Iterable[Mind]:
        try:
            return map(mind.for_user, sorted({mind.user, *mind.runtime.home.users()}))
        except StoreError as error:  # the store may be back by the next beat
            on_error(error)
            return ()

    backups = start(lambda: run_backups(mind, stop, on_error))
    backups.add_done_callback(lambda ended: ended.result())  # so that a bug in it is logged
    run_heartbeats(minds, mind.runtime.settings.heartbeat.seconds, stop, on_notice, on_error)


def run_heartbeats(
    minds: Callable[[], Iterable[Mind]], seconds: float, stop: threading.Event, on_notice: OnNotice, on_error: OnError
) -> None:
    """Tick every mind until `stop` is set. Timers have their own pool, so they fire while all ticks wait on a model."""
    reported: set[str] = set()

    def report(mind: Mind, work: Callable[[], Iterable[Notice]]) -> None:
        try:
            for notice in () if stop.is_set() else work():
                on_notice(mind, notice)
        except WakefulError as error:
            is_repeat = isinstance(error, StoreError) and str(error) in reported  # a store fails for all users alike
            reported.add(str(error))
            if not is_repeat and not stop.is_set():
                on_error(error)

    def fire_timers(mind: Mind) -> None:
        report(mind, lambda: mind.runtime.fire_timers(mind.user))

    def tick(mind: Mind) -> None:
        fire_timers(mind)  # first, so that a reminder does not wait for the rest of the tick
        report(mind, mind.tick)

    timer_jobs: Jobs = {}
    tick_jobs: Jobs = {}
    # Unlike a ThreadPoolExecutor, these have daemon threads, so a hung model call cannot keep the process alive.
    with ThreadPool(TIMER_THREADS) as timer_pool, ThreadPool(TICK_THREADS) as tick_pool:
        while not stop.is_set():
            reported.clear()
            everyone = list(minds())
            _submit(timer_pool, timer_jobs, fire_timers, everyone)
            _submit(tick_pool, tick_jobs, tick, everyone)
            stop.wait(seconds)
        deadline = time.monotonic() + GRACE_SECONDS
        for job in [*timer_jobs.values(), *tick_jobs.values()]:
            job.wait(deadline - time.monotonic())


def _submit(pool: ThreadPool, jobs: Jobs, work: Callable[[Mind], None], minds: Iterable[Mind]) -> None:
    """Queue `work` for each user who has no job waiting or running. Raises what an earlier job raised."""
    for user in [user for user, job in jobs.items() if job.ready()]:
        jobs.pop(user).get()
    for mind in minds:
        if mind.user not in jobs:
            jobs[mind.user] = pool.apply_async(work, [mind])


def run_backups(mind: Mind, stop: threading.Event, on_error: OnError) -> None:
    """Make the backups that are due and tidy the index, until `stop` is set. It is slow, so give it its own thread."""
    while not stop.is_set():
        try:
            mind.runtime.home.index.tidy()
            mind.db.backup_if_due()
        except WakefulError as error:
            if not stop.is_set():
                on_error(error)
        stop.wait(BACKUP_POLL_SECONDS)
