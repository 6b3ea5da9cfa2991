"""Keeps a mind's heartbeat going on real time."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from functools import partial

from wakeful.app.mind import Mind
from wakeful.cognition.errors import StoreError, WakefulError
from wakeful.cognition.timers import Notice
from wakeful.tools.steps import start

GRACE = 5
"""Seconds that running ticks get to end. One that is cut short is finished by a later heartbeat."""
BACKUP_POLL = 600
"""Seconds between looks at the schedule of backups."""


def keep_home_awake(
    mind: Mind,
    stop: threading.Event,
    on_notice: Callable[[Mind, Notice], None],
    on_error: Callable[[WakefulError], None],
) -> None:
    """Keep every user's heartbeat and the schedule of backups, until told to stop."""

    def minds() -> Iterable[Mind]:
        try:
            return map(mind.for_user, sorted({mind.user, *mind._assembly.home.users()}))
        except StoreError as error:  # the store may be back by the next beat
            on_error(error)
            return ()

    backing_up = start(lambda: keep_backing_up(mind, stop, on_error))
    backing_up.add_done_callback(lambda ended: ended.result())  # so that a bug in it is logged
    keep_beating(minds, mind._assembly.settings.heartbeat.seconds, stop, on_notice, on_error)


def keep_beating(
    minds: Callable[[], Iterable[Mind]],
    seconds: float,
    stop: threading.Event,
    on_notice: Callable[[Mind, Notice], None],
    on_error: Callable[[WakefulError], None],
) -> None:
    """Tick until told to stop. Each tick has its own thread, so timers fire while an earlier one waits on a model."""

    def tick(mind: Mind) -> None:
        try:
            for source in (mind._faculties.stores.timers.fire, mind.tick):  # a reminder does not wait for the rest
                for notice in source():
                    on_notice(mind, notice)
        except WakefulError as error:
            if not stop.is_set():
                on_error(error)

    running: dict[str, list[Future[None]]] = {}
    while not stop.is_set():
        for mind in minds():
            ticks = running.setdefault(mind.user, [])
            for ended in [each for each in ticks if each.done()]:
                ticks.remove(ended)
                ended.result()
            if len(ticks) < 2:
                ticks.append(start(partial(tick, mind)))
        stop.wait(seconds)
    wait([tick for ticks in running.values() for tick in ticks], GRACE)


def keep_backing_up(mind: Mind, stop: threading.Event, on_error: Callable[[WakefulError], None]) -> None:
    """Keep the home's schedule of backups until told to stop. Give it a thread, so that no heartbeat waits for it."""
    while not stop.is_set():
        try:
            mind.db.backup_if_due()
        except WakefulError as error:
            if not stop.is_set():
                on_error(error)
        stop.wait(BACKUP_POLL)
