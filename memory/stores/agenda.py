"""The agenda: when each user next needs a heartbeat.

No feature has to say that it has made work. Every transaction that changes a user's rows makes that user due, in
`Database.transaction`. Only the scheduler puts a user off, after a heartbeat during which nothing changed.
"""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import false, select, true, union_all

from wakeful.memory.db.engine import Database
from wakeful.memory.db.schema import agenda, timers
from wakeful.memory.db.wake_ups import AT_ONCE
from wakeful.memory.stores.timers import RINGS


@dataclass(frozen=True)
class Due:
    user: str
    time: datetime
    is_timer: bool
    """True if only a reminder is due, which needs no full heartbeat."""


class Agenda:
    def __init__(self, db: Database) -> None:
        self._db = db

    def until(self, time: datetime) -> list[Due]:
        """What is due by then, soonest first. It is one query on two indexes, however many users there are."""
        heartbeats = select(agenda.c.user, agenda.c.due, false()).where(agenda.c.due <= time)
        ringing = select(timers.c.user, timers.c.due, true()).where(timers.c.due <= time, RINGS)
        found = (Due(*row) for row in self._db.rows(union_all(heartbeats, ringing)))
        return sorted(found, key=lambda due: due.time)

    def stamp(self, user: str, now: datetime) -> str | None:
        """A value that every change to the user's rows replaces. None if they are not due."""
        stamp: str | None = self._db.value(select(agenda.c.stamp).where(agenda.c.user == user, agenda.c.due <= now))
        return stamp

    def version(self, user: str) -> str | None:
        """The stamp, whether or not the user is due."""
        stamp: str | None = self._db.value(select(agenda.c.stamp).where(agenda.c.user == user))
        return stamp

    def put_off(self, user: str, stamp: str, due: datetime | None, *, now: datetime, settings: str) -> bool:
        """Set when the user is next due, unless their rows have changed since `stamp` was read. Says whether it did."""
        db, unchanged = self._db.of(user), agenda.update().filter_by(user=user, stamp=stamp)
        with db.transaction(durable=False):  # if this is lost, the user is only visited again
            return bool(db.write(unchanged.values(due=due, planned=now, settings=settings)))

    def wake(self, user: str) -> None:
        db = self._db.of(user)
        with db.transaction(durable=False):
            db.wake()

    def wake_outdated(self, now: datetime, settings: str) -> None:
        """Make due those who were put off under other settings, or by a clock that was ahead."""
        is_outdated = (agenda.c.settings != settings) | (agenda.c.planned > now)
        self._db.write(agenda.update().where(is_outdated).values(due=AT_ONCE))
