"""Runs heartbeats and scheduled backups in real time, for `wakeful daemon`, `chat` and the service."""

import threading
import time
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta
from multiprocessing.pool import AsyncResult, ThreadPool

from wakeful.app.addresses import configured_problems
from wakeful.app.heartbeat import visit
from wakeful.app.mind import Mind
from wakeful.cognition.types.errors import StoreError, WakefulError
from wakeful.cognition.types.timers import Notice
from wakeful.tools.threads import start

GRACE_SECONDS = 5
"""How long running heartbeats get to end at shutdown. A later heartbeat finishes any interrupted work."""
TIMER_THREADS, TICK_THREADS = 4, 16
"""How many users at once have their timers fired, and their heartbeats run."""
PAUSE_SECONDS = 1
"""The wait after being woken, so that a burst of writes, such as a turn's, costs one heartbeat."""
LONGEST_RETRY_SECONDS = 300
BACKUP_POLL_SECONDS = 600

OnNotice = Callable[[Mind, Notice], None]
OnError = Callable[[WakefulError], None]


def run_scheduler(mind: Mind, stop: threading.Event, on_notice: OnNotice, on_error: OnError) -> None:
    """Run the heartbeat of each user in the mind's home when it is due, and scheduled backups, until `stop` is set."""
    for problem in configured_problems(mind.runtime.settings.notices):
        on_error(problem)
    backups = start(lambda: run_backups(mind, stop, on_error))
    backups.add_done_callback(lambda ended: ended.result())  # so that a bug in it is logged
    _Scheduler(mind, stop, on_notice, on_error).run()


def run_heartbeats(mind: Mind, stop: threading.Event, on_error: OnError) -> None:
    """Run one user's heartbeat at a fixed interval, for `wakeful chat`.

    This does not update the agenda, because a daemon that reads it may have another model, and so other due times.
    """
    seconds = mind.runtime.settings.heartbeat.seconds
    start(lambda: _repeat(lambda: mind.runtime.fire_timers(mind.user), seconds, stop, on_error))
    _repeat(mind.tick, seconds, stop, on_error)


def run_backups(mind: Mind, stop: threading.Event, on_error: OnError) -> None:
    """Finish erasures, tidy the index and make backups, until `stop` is set. It is slow, so give it its own thread."""

    def maintain() -> None:
        mind.runtime.finish_erasures()
        mind.runtime.home.index.tidy()
        mind.db.backup_if_due()

    _repeat(maintain, BACKUP_POLL_SECONDS, stop, on_error)


def _repeat(work: Callable[[], object], seconds: float, stop: threading.Event, on_error: OnError) -> None:
    while not stop.is_set():
        try:
            work()
        except WakefulError as error:
            if not stop.is_set():
                on_error(error)
        stop.wait(seconds)


class _Lane:
    """A thread pool that runs at most one job for each user. If `work` returns False, that user backs off."""

    def __init__(self, threads: int, work: Callable[[str], bool], pause: float) -> None:
        # Unlike a ThreadPoolExecutor, this has daemon threads, so a hung model call cannot keep the process alive.
        self.pool = ThreadPool(threads)
        self.jobs: dict[str, AsyncResult[None]] = {}
        self._work = work
        self._pause = pause
        self._retries: dict[str, tuple[float, float]] = {}
        """For each user whose last job failed: how long they wait, and until when."""

    def submit(self, users: Iterable[str]) -> None:
        """Start a job for each user who has none and is not backing off. Raises if an earlier job crashed."""
        for user in [user for user, job in self.jobs.items() if job.ready()]:
            self.jobs.pop(user).get()
        for user in users:
            if user not in self.jobs and self._retries.get(user, (0, 0))[1] <= time.monotonic():
                self.jobs[user] = self.pool.apply_async(self._run, [user])

    def _run(self, user: str) -> None:
        if self._work(user):
            self._retries.pop(user, None)
        else:
            wait = min(2 * self._retries.get(user, (self._pause, 0))[0], LONGEST_RETRY_SECONDS)
            self._retries[user] = wait, time.monotonic() + wait


class _Scheduler:
    """Sleeps until a user is due, this process writes, or it is time to poll for other processes' writes."""

    def __init__(self, mind: Mind, stop: threading.Event, on_notice: OnNotice, on_error: OnError) -> None:
        self._mind, self._runtime = mind, mind.runtime
        self._stop, self._on_notice, self._on_error = stop, on_notice, on_error
        self._seconds = mind.runtime.settings.heartbeat.seconds
        self._pause = min(PAUSE_SECONDS, self._seconds)
        self._woken = threading.Event()
        self._last_look: datetime | None = None
        self._reported: set[str] = set()
        # Timers have their own pool, so they fire while all ticks wait on a model.
        self._timers = _Lane(TIMER_THREADS, self._fire_timers, self._pause)
        self._ticks = _Lane(TICK_THREADS, self._tick, self._pause)

    def run(self) -> None:
        start(self._stop.wait).add_done_callback(lambda _: self._woken.set())
        with self._timers.pool, self._ticks.pool, self._runtime.home.db.waking(self._woken):
            while not self._stop.is_set():
                self._woken.clear()
                self._reported.clear()
                try:
                    seconds = self._start_what_is_due()
                except StoreError as error:  # the store may be back by the next look
                    self._report(error)
                    seconds = self._seconds
                deadline = time.monotonic() + seconds
                if not self._stop.is_set() and self._woken.wait(seconds):
                    self._stop.wait(min(self._pause, deadline - time.monotonic()))
            deadline = time.monotonic() + GRACE_SECONDS
            for job in [*self._timers.jobs.values(), *self._ticks.jobs.values()]:
                job.wait(deadline - time.monotonic())

    def _start_what_is_due(self) -> float:
        """Start the timers and heartbeats that are due, and return the seconds until the next poll."""
        agenda, now = self._runtime.home.agenda, self._runtime.now().astimezone(UTC)
        if not self._last_look or now < self._last_look:
            agenda.wake_outdated(now, self._runtime.fingerprint)
            agenda.wake(self._runtime.settings.user)  # whose sensors and addresses are in the settings
        self._last_look = now
        coming = agenda.until(now + timedelta(seconds=self._seconds))
        self._timers.submit(due.user for due in coming if due.time <= now and due.is_timer)
        self._ticks.submit(due.user for due in coming if due.time <= now and not due.is_timer)
        waits = (max((due.time - now).total_seconds(), 0.01) for due in coming if due.time > now)
        return next(waits, self._seconds)

    def _fire_timers(self, user: str) -> bool:
        return self._attempt(user, lambda: self._runtime.fire_timers(user))

    def _tick(self, user: str) -> bool:
        """Timers go first, so that a reminder does not wait for the rest of the tick."""
        try:
            return self._fire_timers(user) and self._attempt(user, lambda: visit(self._runtime, user))
        finally:
            self._woken.set()  # the user may still be due, or be due before the next look

    def _attempt(self, user: str, work: Callable[[], Iterable[Notice]]) -> bool:
        try:
            whose = self._mind.for_user(user)
            for notice in () if self._stop.is_set() else work():
                self._on_notice(whose, notice)
        except WakefulError as error:
            self._report(error)
            return False
        return True

    def _report(self, error: WakefulError) -> None:
        is_repeat = isinstance(error, StoreError) and str(error) in self._reported  # a store fails for all users alike
        self._reported.add(str(error))
        if not is_repeat and not self._stop.is_set():
            self._on_error(error)
