"""The store of open conflicts: disputed facts, and tools that missed their expectation."""

from collections.abc import Sequence

from wakeful.cognition.types.conflicts import Conflict
from wakeful.memory.db.schema import conflicts
from wakeful.memory.db.scope import Scope
from wakeful.memory.stores.records import Records


class Conflicts:
    def __init__(self, scope: Scope, records: Records) -> None:
        self._scope = scope
        self._records = records

    def open(self, id_: str, about: str, text: str, sources: Sequence[str]) -> None:
        with self._scope.db.transaction():
            self._scope.put(conflicts, {"id": id_, "about": about, "text": text, "time": self._scope.now()})
            self._records.link("conflict", id_, sources)

    def resolve(self, id_: str) -> None:
        with self._scope.db.transaction():
            if self._scope.db.write(self._scope.delete(conflicts).where(conflicts.c.id == id_)):
                self._records.unlink("conflict", id_)

    def list(self) -> list[Conflict]:
        """Newest first."""
        query = self._scope.select(conflicts).order_by(conflicts.c.time.desc(), conflicts.c.id)
        return [self._scope.typed(Conflict, row) for row in self._scope.db.rows(query)]
