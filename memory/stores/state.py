"""A key-value store for small state: the self-state, bookmarks, counters, flags and habits."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from wakeful.cognition.attention.auction import Habit, habituate
from wakeful.cognition.attention.self_state import SelfState
from wakeful.cognition.types.clocks import is_misdated
from wakeful.memory.db.digests import digest
from wakeful.memory.db.schema import state
from wakeful.memory.db.scope import TIMEZONE, Scope

MAX_HABITS = 500
_HISTORY = "history:"


class State:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def self_state(self) -> SelfState:
        return SelfState.model_validate(self.value("self") or {})

    def set_self_state(self, value: SelfState) -> None:
        self.set_value("self", value.model_dump(mode="json"))

    def history_start(self, thread: str) -> int:
        """The `seq` of the oldest record that a thread's prompt still shows."""
        return self.bookmark(_HISTORY + thread)

    def set_history_start(self, thread: str, seq: int) -> None:
        self.set_bookmark(_HISTORY + thread, seq)

    def forget_history(self, thread: str) -> None:
        self.remove(_HISTORY + thread)

    def history_starts(self) -> dict[str, int]:
        """By thread, for those that have dropped some history."""
        return self.values_under(_HISTORY)

    def bookmark(self, name: str) -> int:
        return self.value(name) or 0

    def set_bookmark(self, name: str, seq: int) -> None:
        self.set_value(name, seq)

    def next_id(self, prefix: str) -> str:
        """A short id that a person or a model can type. None is given twice."""
        with self._scope.db.transaction():
            self.set_value(f"count:{prefix}", number := self.bookmark(f"count:{prefix}") + 1)
        return f"{prefix}{number}"

    def time(self, name: str) -> datetime | None:
        """When something last happened. If a wrong clock has put that in the future, it counts as never."""
        time = self.planned_time(name)
        return None if not time or is_misdated(time, self._scope.now()) else time

    def planned_time(self, name: str) -> datetime | None:
        return self._scope.local(datetime.fromisoformat(text)) if (text := self.value(name)) else None

    def set_time(self, name: str, time: datetime | None) -> None:
        self.set_value(name, time and time.isoformat())

    def is_marked(self, name: str) -> bool:
        return bool(self.value(name))

    def mark(self, name: str, marked: bool) -> None:
        self.set_value(name, marked)

    def set_zone(self, zone: ZoneInfo | None) -> None:
        self.set_value(TIMEZONE, zone and zone.key)

    def habituation(self, texts: Iterable[str]) -> dict[str, float]:
        """How much each of these background texts is damped for having repeated, from 0 to 1."""
        keys = {text: _key(text) for text in texts}
        habits = self._habits() if keys else {}
        return {text: habits[key].at(self._scope.now()) for text, key in keys.items() if key in habits}

    def habituate(self, texts: Iterable[str]) -> None:
        if not (keys := {_key(text) for text in texts}):
            return
        with self._scope.db.transaction():
            habits = self._habits()
            for key in sorted(keys):
                habits[key] = habituate(habits.pop(key, None), self._scope.now())
            self.set_value(
                "habits", {key: habit.model_dump(mode="json") for key, habit in [*habits.items()][-MAX_HABITS:]}
            )

    def _habits(self) -> dict[str, Habit]:
        habits = {key: Habit.model_validate(habit) for key, habit in (self.value("habits") or {}).items()}
        now = self._scope.now()
        return {key: habit for key, habit in habits.items() if not is_misdated(habit.time, now)}

    def value(self, name: str) -> Any:
        return self._scope.db.value(self._scope.select(state, state.c.value).where(state.c.name == name))

    def set_value(self, name: str, value: object) -> None:
        self._scope.put(state, {"name": name, "value": value})

    def values_under(self, prefix: str) -> dict[str, Any]:
        """The values whose names have this prefix, by the rest of the name."""
        query = self._scope.select(state).where(state.c.name.startswith(prefix)).order_by(state.c.name)
        return {row.name.removeprefix(prefix): row.value for row in self._scope.db.rows(query)}

    def remove(self, name: str) -> None:
        self._scope.delete_each(state.c.name, [name])


def _key(text: str) -> str:
    text = re.sub(r"https?://\S+", "", text)  # the same item often comes again under a new link
    return digest(text, 8)
