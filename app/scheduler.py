"""Keeps a mind's heartbeat going on real time."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import wait
from functools import partial

from wakeful.app.crew import Crew
from wakeful.app.mind import Mind
from wakeful.cognition.types.errors import StoreError, WakefulError
from wakeful.cognition.types.timers import Notice
from wakeful.tools.threads import start

GRACE = 5
"""Seconds that running ticks get to end. One that is cut short is finished by a later heartbeat."""
REMINDING, TICKING = 4, 16
"""How many users at once have their timers fired, and their heartbeats run."""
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
            return map(mind.for_user, sorted({mind.user, *mind.runtime.home.users()}))
        except StoreError as error:  # the store may be back by the next beat
            on_error(error)
            return ()

    backing_up = start(lambda: keep_backing_up(mind, stop, on_error))
    backing_up.add_done_callback(lambda ended: ended.result())  # so that a bug in it is logged
    keep_beating(minds, mind.runtime.settings.heartbeat.seconds, stop, on_notice, on_error)


def keep_beating(
    minds: Callable[[], Iterable[Mind]],
    seconds: float,
    stop: threading.Event,
    on_notice: Callable[[Mind, Notice], None],
    on_error: Callable[[WakefulError], None],
) -> None:
    """Tick until told to stop. Timers have threads of their own, so they fire while every tick waits on a model."""
    reported: set[str] = set()

    def tell(mind: Mind, source: Callable[[], Iterable[Notice]]) -> None:
        try:
            for notice in () if stop.is_set() else source():
                on_notice(mind, notice)
        except WakefulError as error:
            is_news = not isinstance(error, StoreError) or str(error) not in reported  # it fails for all users alike
            reported.add(str(error))
            if is_news and not stop.is_set():
                on_error(error)

    reminding, ticking = Crew(REMINDING), Crew(TICKING)

    def remind_and_tick(mind: Mind) -> None:
        tell(
            mind, partial(mind.runtime.fire_timers, mind.user)
        )  # first, so that the reminder does not wait for the rest
        tell(mind, mind.tick)

    while not stop.is_set():
        reported.clear()
        for mind in minds():
            reminding.give(mind.user, partial(tell, mind, partial(mind.runtime.fire_timers, mind.user)))
            ticking.give(mind.user, partial(remind_and_tick, mind))
        stop.wait(seconds)
    wait([*reminding.workers, *ticking.workers], GRACE)


def keep_backing_up(mind: Mind, stop: threading.Event, on_error: Callable[[WakefulError], None]) -> None:
    """Keep the schedule of backups, and tidy the index, until told to stop. No heartbeat should wait for this."""
    while not stop.is_set():
        try:
            mind.runtime.home.index.tidy()
            mind.db.backup_if_due()
        except WakefulError as error:
            if not stop.is_set():
                on_error(error)
        stop.wait(BACKUP_POLL)
