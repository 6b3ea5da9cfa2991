"""Loads a dump into a store, in one transaction."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from sqlalchemy import Connection
from sqlalchemy.exc import IntegrityError

from wakeful.cognition.types.errors import InvalidInput, NotFound, explain
from wakeful.cognition.types.frozen import Frozen
from wakeful.memory.db.revision_0005 import upgrade_episode
from wakeful.memory.db.revision_0006 import merge_topics
from wakeful.memory.db.schema import episodes, records, spending, state, tombstones
from wakeful.memory.db.scope import Scope
from wakeful.memory.db.search_schema import listings, spaces
from wakeful.memory.folders import is_database_file
from wakeful.memory.maintenance import files
from wakeful.memory.maintenance.dump_format import DUMPED, NUMBERED
from wakeful.memory.maintenance.dump_reader import Batch, DumpReader
from wakeful.memory.maintenance.renumber import Renumbering
from wakeful.memory.recall.keywords import Keywords
from wakeful.memory.stores.pairings import skip_notices_so_far
from wakeful.memory.stores.records import tombstone
from wakeful.memory.stores.state import State
from wakeful.memory.stores.traces import TracePacker

_NOT_DATA = (state, spending, spaces, tombstones)
"""A user who has told the mind nothing may yet have rows here: from a heartbeat, a model's test or an erasure."""


class Loaded(Frozen):
    users: list[str]
    already_loaded: list[str]
    """Those who came from this very dump before, and were left as they are."""
    rows: dict[str, int]
    """How many were added, by table."""


def load(own: Scope, path: Path) -> Loaded:
    """Users keep the names that they have in the dump."""
    if is_database_file(path):
        raise InvalidInput(f"{path} is a mind's database, not a dump. `wakeful db dump` makes one.")
    try:
        with path.open("rb") as file, own.db.transaction(exclusive=True) as connection:
            return _Load(own, connection, DumpReader(path, file)).run()
    except FileNotFoundError as error:
        raise NotFound(f"There is no file {path}.") from error
    except OSError as error:
        raise InvalidInput(f"Cannot read the dump: {files.reason(error)}.") from error


class _Load:
    def __init__(self, own: Scope, connection: Connection, reader: DumpReader) -> None:
        self._connection = connection
        self._dialect = own.db.dialect
        self._reader = reader
        self._scopes = {user: replace(own, user=user) for user in reader.header.users}
        self._numbers = Renumbering(own.db)

    def run(self) -> Loaded:
        mark = f"loaded:{self._reader.header.id}"
        new = {user: scope for user, scope in self._scopes.items() if not State(scope).is_marked(mark)}
        for scope in new.values():
            _make_room(scope)
        rows: Counter[str] = Counter()
        for batch in self._reader.batches():
            if batch.user in new:
                self._prepare(new[batch.user], batch)
                self._store(new[batch.user], batch)
                rows[batch.table.name] += len(batch.rows)
        if self._reader.header.version == 1:
            merge_topics(self._connection)
        for scope in new.values():
            State(scope).mark(mark, True)
            skip_notices_so_far(scope)
        self._dialect.resume_numbering(self._connection, NUMBERED)
        return Loaded(users=list(new), already_loaded=[user for user in self._scopes if user not in new], rows=rows)

    def _prepare(self, scope: Scope, batch: Batch) -> None:
        for number, row in batch.rows.items():
            try:
                self._numbers.apply(scope, batch.table, row)
            except ValueError as error:
                raise self._reader.refusal(number, explain(error)) from error
            if batch.table is episodes and (trace := row["trace"]):
                row["trace"] = TracePacker(scope).pack(trace.whole, trace.quotes)
            if batch.table is episodes and self._reader.header.version == 1:
                self._upgrade_episode(number, row)
        if batch.table is records:
            self._refuse_erased(scope, batch)
        elif "record" in batch.table.c:
            self._require_records(scope, batch)

    def _upgrade_episode(self, number: int, row: dict[str, Any]) -> None:
        try:
            row |= upgrade_episode(self._connection, row)
        except (ValueError, LookupError, TypeError, AttributeError, IntegrityError) as error:
            raise self._reader.refusal(number, f"its progress cannot be read ({explain(error, 80)})") from error
        del row["progress"]

    def _refuse_erased(self, scope: Scope, batch: Batch) -> None:
        lines = {tombstone(row["id"]): number for number, row in batch.rows.items()}
        if erased := scope.db.value(
            scope.select(tombstones, tombstones.c.digest).where(tombstones.c.digest.in_(lines))
        ):
            raise self._reader.refusal(lines[erased], "this record was erased here. To have it back, use another home")

    def _require_records(self, scope: Scope, batch: Batch) -> None:
        lines = {row["record"]: number for number, row in batch.rows.items()}
        found = scope.db.values(scope.select(records, records.c.seq).where(records.c.seq.in_(lines)))
        if missing := lines.keys() - found:
            raise self._reader.refusal(lines[min(missing)], f"it refers to a record that {scope.user} does not have")

    def _store(self, scope: Scope, batch: Batch) -> None:
        table, rows = batch.table, batch.rows.values()
        if table in (state, spending):
            scope.put(table, *rows, summing=table is spending)
        elif table is tombstones:
            scope.add(table, *rows)
        else:
            self._insert(batch)
        if table is listings:
            Keywords(scope).add(list(rows))

    def _insert(self, batch: Batch) -> None:
        insert = batch.table.insert()
        try:
            with self._connection.begin_nested():
                self._connection.execute(insert, list(batch.rows.values()))
        except IntegrityError:  # again, one at a time, to find the line
            for number, row in batch.rows.items():
                try:
                    self._connection.execute(insert, row)
                except IntegrityError as error:
                    raise self._reader.refusal(number, f"it repeats an earlier row of {batch.table.name}") from error


def _make_room(scope: Scope) -> None:
    for table in DUMPED.values():
        if table not in _NOT_DATA and scope.db.value(scope.select(table, table.c.user).limit(1)):
            raise InvalidInput(
                f"The user {scope.user} has {table.name} here already, and a load never merges or replaces. "
                "Load into another home. Nothing was loaded."
            )
    scope.db.write(scope.delete(spaces))  # they are empty, and would be found before those of the dump
