"""The queue of what paired chats have sent. A row keeps its content until it is answered, and its id for a week."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from wakeful.memory.db.schema import chat_messages
from wakeful.memory.db.scope import Scope

REMEMBERED = timedelta(days=7)
"""Longer than any channel keeps redelivering an unacknowledged message."""


@dataclass(frozen=True)
class Waiting:
    id: str
    content: dict[str, Any]
    parts: int
    """How many parts of its answer have been sent."""


class ChatMessages:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def add(self, pairing: str, id_: str, content: dict[str, Any], covers: str | None) -> None:
        """Queue a message. `covers` is the id of a notice that would only repeat its answer."""
        scope, now = self._scope, self._scope.now()
        is_old = chat_messages.c.content.is_(None), chat_messages.c.time < now - REMEMBERED
        with scope.db.transaction():
            scope.db.write(scope.delete(chat_messages).where(*is_old))
            row = {"id": id_, "pairing": pairing, "content": content, "covers": covers, "parts": 0, "time": now}
            scope.add(chat_messages, row)

    def has(self, id_: str) -> bool:
        return self._has(chat_messages.c.id == id_)

    def covers(self, pairing: str, *notices: str) -> bool:
        return self._has(chat_messages.c.pairing == pairing, chat_messages.c.covers.in_(notices))

    def waiting(self, pairing: str) -> list[Waiting]:
        """Oldest first."""
        query = self._scope.select(chat_messages, *chat_messages.c["id", "content", "parts"])
        query = query.where(chat_messages.c.pairing == pairing, chat_messages.c.content.is_not(None))
        return [Waiting(*row) for row in self._scope.db.rows(query.order_by(chat_messages.c.seq))]

    def change(self, id_: str, **values: object) -> None:
        """Only a waiting message can change, so that one which was erased stays so."""
        is_it = chat_messages.c.id == id_, chat_messages.c.content.is_not(None)
        self._scope.db.write(self._scope.update(chat_messages).where(*is_it).values(values))

    def note_parts(self, id_: str, parts: int) -> None:
        self.change(id_, parts=parts)

    def finish(self, id_: str) -> None:
        self.change(id_, content=None)

    def _has(self, *conditions: Any) -> bool:
        return bool(self._scope.db.row(self._scope.select(chat_messages, chat_messages.c.id).where(*conditions)))
