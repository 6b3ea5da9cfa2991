"""Shifts the `seq` numbers in a dump, so that they do not collide with those already in the store."""

from typing import Any

from sqlalchemy import Table, func, select

from wakeful.memory.db.engine import Database
from wakeful.memory.db.schema import claims, episodes, provenance, records, state
from wakeful.memory.db.scope import Scope, new_id
from wakeful.memory.db.search_schema import chunks, spaces
from wakeful.memory.maintenance.dump_format import NUMBERED
from wakeful.memory.stores.episodes import PRUNED_THROUGH

_BOOKMARKS = {
    "read:": (records, 0),
    "thought-through": (records, 0),
    "history:": (records, 1),
    PRUNED_THROUGH: (episodes, 0),
}
"""The state values that hold a `seq`, by name prefix: its table, and how far past the last row it may point."""


class Renumbering:
    """Adds its table's highest `seq` to each one. That keeps their order, and needs no lookup table."""

    def __init__(self, db: Database) -> None:
        self._rise: dict[Table, int] = {table: db.value(select(func.max(table.c.seq))) or 0 for table in NUMBERED}
        self._spaces: dict[tuple[str, str], str] = {}

    def apply(self, scope: Scope, table: Table, row: dict[str, Any]) -> None:
        """Change a row in place. Raises `ValueError` if a reference makes no sense."""
        for column, target in (("seq", table), ("record", records), ("sitting", records)):
            if column in row:
                row[column] += self._rise[target]
        if "through" in row:
            row["through"] = self._bookmark(scope, row["through"], records, 0)
        if table is provenance and row["kind"] == "claim":
            row["item"] = str(int(row["item"]) + self._rise[claims])
        elif table is state:
            row["value"] = self._state(scope, row["name"], row["value"])
        elif table is spaces:  # under a new id, no index or running process can have stale vectors of it
            row["id"] = self._spaces.setdefault((scope.user, row["id"]), new_id())
        elif table is chunks:
            if (scope.user, row["space"]) not in self._spaces:
                raise ValueError(f"the dump has no space {row['space']}")
            row["space"] = self._spaces[scope.user, row["space"]]

    def _state(self, scope: Scope, name: str, value: object) -> object:
        for prefix, (table, past) in _BOOKMARKS.items():
            if name.startswith(prefix):
                return self._bookmark(scope, value, table, past)
        return value

    def _bookmark(self, scope: Scope, seq: object, table: Table, past: int) -> int:
        """Shift a bookmark, but not past the last row, or it would skip the next row that is added."""
        if not isinstance(seq, int):
            raise ValueError("a bookmark must be a whole number")
        last: int = scope.db.value(scope.select(table, func.max(table.c.seq))) or 0
        return seq and min(seq + self._rise[table], last + past)
