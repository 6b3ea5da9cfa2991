"""The notice addresses and sensors that a user has been given. They hold secrets, so no dump has them."""

from dataclasses import dataclass, field
from typing import Any, Literal

from wakeful.cognition.types.errors import InvalidInput, NotFound
from wakeful.cognition.types.limits import accept_name
from wakeful.memory.db.schema import connections
from wakeful.memory.db.scope import Scope
from wakeful.memory.stores.state import State

Kind = Literal["address", "sensor"]
MOST = 20
"""The limit for each kind. There is one because a heartbeat waits for all of them."""


@dataclass(frozen=True)
class Connection:
    id: str
    value: dict[str, Any] = field(repr=False)


class Connections:
    def __init__(self, scope: Scope, state: State) -> None:
        self._scope = scope
        self._state = state

    def add(self, kind: Kind, value: dict[str, Any]) -> Connection:
        """If the user has it already, that one is returned."""
        with self._scope.db.transaction():
            known = self._read(kind)
            if same := [each for each in known if each.value == value]:
                return same[0]
            if len(known) >= MOST:
                raise InvalidInput(f"A user may have {MOST} of these at most. Remove another {kind} first.")
            id_ = self._state.next_id({"address": "ad", "sensor": "se"}[kind])
            self._scope.add(connections, {"id": id_, "kind": kind, "value": value})
            self._scope.db.after_commit(self._scope.cache.clear)
        return Connection(id_, value)

    def read(self, kind: Kind) -> list[Connection]:
        """Oldest first."""
        return self._scope.cache.get(kind, lambda: self._read(kind))

    def _read(self, kind: Kind) -> list[Connection]:
        query = self._scope.select(connections).where(connections.c.kind == kind).order_by(connections.c.seq)
        return [Connection(row.id, row.value) for row in self._scope.db.rows(query)]

    def remove(self, kind: Kind, id_: str) -> None:
        if not self._scope.delete_each(connections.c.id, [accept_name(id_, "id")], connections.c.kind == kind):
            raise NotFound(f"There is no {kind} with that id. One from the settings has no id, and is removed there.")
        self._scope.cache.clear()
