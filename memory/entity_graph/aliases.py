"""Stores the names that the user has joined or split."""

from dataclasses import dataclass

from wakeful.cognition.language.entities import entity_key
from wakeful.memory.db.scope import Scope
from wakeful.memory.db.search_schema import aliases
from wakeful.memory.entity_graph.associations import Associations

MAX_RECORDS = 200
"""How many of the records that hold a name's words are read to see if one holds the name."""


@dataclass(frozen=True)
class Aliases:
    scope: Scope
    associations: Associations

    def chosen(self) -> dict[str, str]:
        """Maps each joined name's key to the key that it was joined to. A split name maps to itself."""
        return {row.key: entity_key(row.same_as) for row in self.scope.db.rows(self.scope.select(aliases))}

    def written(self) -> list[tuple[str, str]]:
        """The key and the spelling of every joined or split name."""
        rows = self.scope.db.rows(self.scope.select(aliases))
        return [(entity_key(name), name) for row in rows for name in (row.name, row.same_as)]

    def put(self, name: str, same_as: str) -> None:
        self.scope.put(aliases, {"key": entity_key(name), "name": name, "same_as": same_as})

    def is_mentioned(self, name: str) -> bool:
        return bool(self.associations.holding(entity_key(name), MAX_RECORDS))

    def drop_unmentioned(self) -> None:
        """After an erasure, delete the aliases with a name that no record mentions any more."""
        rows = self.scope.db.rows(self.scope.select(aliases))
        gone = [row.key for row in rows if not (self.is_mentioned(row.name) and self.is_mentioned(row.same_as))]
        self.scope.delete_each(aliases.c.key, gone)
