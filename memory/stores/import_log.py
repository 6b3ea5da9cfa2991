"""The store of imports: which there were, and which records each one has.

A record belongs to the import that brought it, as its `batch`. A later import that has it too *shares* it, by a row
of provenance, and takes it over when the first is undone.
"""

from collections.abc import Collection, Mapping, Sequence
from pathlib import PurePath
from typing import Any

from sqlalchemy import Row, Select, func

from wakeful.cognition.types.errors import NotFound
from wakeful.memory.db.schema import imports, provenance, records
from wakeful.memory.db.scope import Scope

SHARED = "import"
"""The `kind` of the provenance rows that mark a shared record."""


class ImportLog:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def begin(self, id_: str, paths: Sequence[str]) -> None:
        """Nothing changes if it has begun already."""
        self._scope.add(imports, {"id": id_, "paths": paths, "time": self._scope.now(), "finished": False})

    def finish(self, id_: str) -> bool:
        """Mark it as finished. Returns False if it is not listed, because it has no records or was removed."""
        scope = self._scope
        return bool(scope.db.write(scope.update(imports).where(imports.c.id == id_).values(finished=True)))

    def remove_if_repeat(self, id_: str) -> None:
        """Take it off the list if it only imported the same files again."""
        with self._scope.db.transaction():
            if self._is_a_repeat(id_):
                self.remove(id_)

    def all(self) -> list[Row[*tuple[Any, ...]]]:
        """Oldest first."""
        return list(self._scope.db.rows(self._scope.select(imports).order_by(imports.c.time)))

    def counts(self) -> tuple[dict[str, int], dict[str, int]]:
        """By import, how many records it brought, and how many more it shares."""
        scope = self._scope
        own = scope.select(records, records.c.batch, func.count()).where(records.c.batch.is_not(None))
        shared = scope.select(provenance, provenance.c.item, func.count()).where(provenance.c.kind == SHARED)
        own, shared = own.group_by(records.c.batch), shared.group_by(provenance.c.item)
        return dict(scope.db.rows(own)), dict(scope.db.rows(shared))

    def share(self, id_: str, record_ids: Collection[str]) -> None:
        """Note that the import has these records too, apart from those that it brought itself."""
        scope = self._scope
        found = scope.select(records, records.c.seq).where(scope.among(records.c.id, record_ids))
        seqs = scope.db.values(found.where(records.c.batch != id_))
        scope.add(provenance, *({"kind": SHARED, "item": id_, "record": seq} for seq in seqs))

    def having(self, record_ids: Collection[str]) -> list[str]:
        """The ids of the imports that brought or share any of these records."""
        scope = self._scope
        found = scope.select(records, records.c.seq, records.c.batch).where(scope.among(records.c.id, record_ids))
        brought = dict(scope.db.rows(found))
        shares = scope.select(provenance, provenance.c.item).where(provenance.c.kind == SHARED)
        sharing = scope.db.values(shares.where(scope.among(provenance.c.record, brought)).distinct())
        return sorted(filter(None, {*brought.values(), *sharing}))

    def shared_count(self, id_: str) -> int:
        if id_ not in (row.id for row in self.all()):
            raise NotFound(f"There is no import {id_}. List the imports to see their ids.")
        return len(self._scope.db.values(self._shared_by(id_)))

    def heirs(self, id_: str) -> dict[str, set[int]]:
        """Who takes over this import's shared records if it is undone: for each, the oldest import that shares it."""
        scope, found = self._scope, dict[str, set[int]]()
        for other in (row.id for row in self.all() if row.id != id_):
            theirs = records.c.batch == id_, records.c.seq.in_(self._shared_by(other))
            seqs = scope.db.values(scope.select(records, records.c.seq).where(*theirs))
            found[other] = set(seqs).difference(*found.values())
        return found

    def hand_over(self, heirs: Mapping[str, Collection[int]]) -> None:
        scope = self._scope
        for heir, seqs in heirs.items():
            scope.db.write(scope.update(records).where(scope.among(records.c.seq, seqs)).values(batch=heir))
            scope.delete_each(provenance.c.record, seqs, provenance.c.kind == SHARED, provenance.c.item == heir)

    def remove(self, id_: str) -> None:
        """Take it off the list. Its own records are the caller's to delete."""
        self._scope.delete_each(imports.c.id, [id_])
        self._scope.delete_each(provenance.c.item, [id_], provenance.c.kind == SHARED)

    def _is_a_repeat(self, id_: str) -> bool:
        """Whether it brought nothing, and another import of files with the same names has all that it has."""
        scope = self._scope
        names = {row.id: sorted(PurePath(path).name for path in row.paths) for row in self.all()}
        if id_ not in names or scope.db.value(
            scope.select(records, records.c.seq).where(records.c.batch == id_).limit(1)
        ):
            return False
        shared = set(scope.db.values(self._shared_by(id_)))
        return any(shared <= self._records_of(other) for other in names if other != id_ and names[other] == names[id_])

    def _records_of(self, id_: str) -> set[int]:
        own = self._scope.select(records, records.c.seq).where(records.c.batch == id_)
        return {*self._scope.db.values(own), *self._scope.db.values(self._shared_by(id_))}

    def _shared_by(self, id_: str) -> Select[*tuple[Any, ...]]:
        shares = self._scope.select(provenance, provenance.c.record)
        return shares.where(provenance.c.kind == SHARED, provenance.c.item == id_)
