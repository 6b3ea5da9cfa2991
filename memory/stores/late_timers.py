"""Remembers the timers that fired late for the last time. If the clock was only ahead, they are set again."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from wakeful.cognition.types.clocks import is_misdated
from wakeful.memory.db.scope import Scope
from wakeful.memory.stores.state import State

KEPT_FOR = timedelta(days=7)
"""If the clock has not jumped back after this long, it is taken to be right."""
_PREFIX = "fired-late:"


@dataclass(frozen=True)
class LateTimer:
    id: str
    due: datetime
    fired: datetime


class LateTimers:
    """While a timer is listed here its row stays in the table, so that it can be set again, and erasure finds it."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._state = State(scope)

    def add(self, id_: str, due: datetime) -> None:
        self._state.set_value(_PREFIX + id_, [due.isoformat(), self._scope.now().isoformat()])

    def has(self, id_: str) -> bool:
        return bool(self._state.value(_PREFIX + id_))

    def settled(self) -> list[LateTimer]:
        """Those that can be decided now: the clock has jumped back, or `KEPT_FOR` has passed."""
        now, found = self._scope.now(), self._state.values_under(_PREFIX)
        listed = (LateTimer(id_, *map(datetime.fromisoformat, times)) for id_, times in found.items())
        return [late for late in listed if is_misdated(late.fired, now) or now - late.fired > KEPT_FOR]

    def remove(self, id_: str) -> None:
        self._state.remove(_PREFIX + id_)
