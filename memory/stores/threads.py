"""The list of the user's conversations, and their titles."""

from datetime import datetime

from sqlalchemy import ColumnElement, case, func, text

from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.limits import brief
from wakeful.cognition.types.records import CONVERSATION
from wakeful.memory.db.schema import SAID, records
from wakeful.memory.db.scope import Scope
from wakeful.memory.stores.records import Records
from wakeful.memory.stores.state import State

TITLE = "title:"
"""The prefix of the keys in `state` that hold the titles that the user has set. The thread's name follows it."""
TITLE_CHARACTERS = 60


class Thread(Frozen):
    name: str
    messages: int
    time: datetime
    """Of its last message."""
    title: str = ""
    """The one that the user gave it, or else how its first message begins."""


class Threads:
    def __init__(self, scope: Scope, records: Records, state: State) -> None:
        self._scope = scope
        self._records = records
        self._state = state

    def latest(self, limit: int | None) -> list[Thread]:
        return self._read(limit)

    def find(self, name: str) -> Thread | None:
        return next(iter(self._read(1, records.c.thread == name)), None)

    def set_title(self, name: str, title: str | None) -> None:
        if title is None:
            self._state.remove(TITLE + name)
        else:
            self._state.set_value(TITLE + name, title)

    def _read(self, limit: int | None, *conditions: ColumnElement[bool]) -> list[Thread]:
        first, last = func.min(case((records.c.source == CONVERSATION, records.c.seq))), func.max(records.c.seq)
        query = self._scope.select(records, records.c.thread, func.count(), first, last)
        query = query.where(text(SAID), records.c.thread.is_not(None), *conditions).group_by(records.c.thread)
        rows = self._scope.db.rows(query.order_by(last.desc()).limit(limit))
        said, titles = (
            self._records.at([seq for row in rows for seq in row[2:] if seq]),
            self._state.values_under(TITLE),
        )
        return [
            Thread(
                name=name,
                messages=count,
                time=said[end].time,
                title=titles.get(name) or (_opening(said[start].text) if start in said else name),
            )
            for name, count, start, end in rows
            if end in said  # unless it has just been erased
        ]


def _opening(message: str) -> str:
    return brief(" ".join(message[:1000].split()), TITLE_CHARACTERS)
