"""`Scope` limits queries to one user's rows, and converts times to that user's zone."""

import logging
import secrets
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, tzinfo
from functools import cache, lru_cache
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

from pydantic import BaseModel
from sqlalchemy import Column, ColumnElement, Delete, Insert, Select, Table, Update, select

from wakeful.cognition.types.errors import InvalidInput
from wakeful.cognition.types.limits import YEARS
from wakeful.memory.db.cache import Cache
from wakeful.memory.db.engine import Database
from wakeful.memory.db.schema import state

Model = TypeVar("Model", bound=BaseModel)
Clock = Callable[[], datetime]
When = datetime | date | str
TIMEZONE = "timezone"
"""The name of the user's zone in the `state` table."""
log = logging.getLogger("wakeful")


def new_id() -> str:
    return secrets.token_hex(8)


@dataclass(frozen=True)
class Scope:
    """The database, clock and time zone of one user. Stores build statements here, so that each filters by user."""

    db: Database
    user: str
    clock: Clock
    default_zone: tzinfo
    cache: Cache = field(default_factory=Cache, init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "db", self.db.of(self.user))

    @property
    def zone(self) -> tzinfo:
        """The user's own, if they have one."""
        return self.cache.get(TIMEZONE, self._read_zone)

    def _read_zone(self) -> tzinfo:
        name = self.db.value(self.select(state, state.c.value).where(state.c.name == TIMEZONE))
        try:
            return ZoneInfo(name) if name else self.default_zone
        except (KeyError, ValueError, TypeError, OSError):  # it was set on a machine with a newer list of zones
            log.warning("This machine does not know the zone %s, so the default is used. Update tzdata.", name)
            return self.default_zone

    def now(self) -> datetime:
        """The time in the user's zone."""
        now = self.clock()
        if now.tzinfo is None:
            raise InvalidInput("The clock must return an aware datetime, such as datetime.now(UTC).")
        return now.astimezone(self.zone)

    def local(self, time: datetime) -> datetime:
        """The time in the user's zone, which is also where a time with no zone is taken to be."""
        return time.astimezone(self.zone) if time.tzinfo else time.replace(tzinfo=self.zone)

    def accept_time(self, when: When | None, what: str) -> datetime | None:
        """A datetime, date or ISO 8601 text as a time in the user's zone."""
        if when is None:
            return None
        try:
            time = datetime.fromisoformat(str(when).strip())
            if time.year not in YEARS:
                raise ValueError(when)
        except ValueError as error:
            raise InvalidInput(f"{what}: cannot read {when!r}. Write 2026-03-01 or 2026-03-01T09:30.") from error
        return self.local(time)

    def typed(self, model: type[Model], row: Any, **others: object) -> Model:
        """Build a model from a row's columns of the same names, and `others`. Times are put in the user's zone."""
        found = {name: getattr(row, name) for name in model.model_fields if name not in others}
        return model(**{n: self.local(v) if isinstance(v, datetime) else v for n, v in found.items()}, **others)

    def select(self, table: Table, *columns: ColumnElement[Any]) -> Select[*tuple[Any, ...]]:
        return select(*columns or [table]).select_from(table).where(_belongs_to(self.user, table))

    def lookup(self, key: Column[Any], values: Iterable[object], *columns: Any) -> Select[*tuple[Any, ...]]:
        """Select the user's rows by a key that is unique among all users, such as `seq`."""
        is_own = key.table.c.user + "" == self.user  # + "": or SQLite would scan an index of all the user's rows
        return select(*columns or [key.table]).select_from(key.table).where(self.among(key, values), is_own)

    def among(self, column: ColumnElement[Any], values: Iterable[object]) -> ColumnElement[bool]:
        """`column IN (...)` for any number of values. With `in_`, each would use one of a statement's variables."""
        return self.db.dialect.among(column, list(values))

    def update(self, table: Table) -> Update:
        return table.update().where(_belongs_to(self.user, table))

    def delete(self, table: Table) -> Delete:
        return table.delete().where(_belongs_to(self.user, table))

    def delete_each(self, column: Column[Any], values: Iterable[object], *conditions: Any) -> int:
        """Delete the rows that have one of any number of values, and count them."""
        return self.db.write(self.delete(column.table).where(self.among(column, values), *conditions))

    def add(self, table: Table, *rows: dict[str, Any]) -> int:
        """Insert the rows whose keys are new, and count them. All have the same columns."""
        return self._insert(_insert_new(self.db.dialect.insert, table), rows)

    def put(self, table: Table, *rows: dict[str, Any], summing: bool = False) -> None:
        """Upsert rows. Where a key exists its values are replaced, or with `summing`, added to."""
        if rows:
            self._insert(_upsert(self.db.dialect.insert, table, tuple(rows[0]), summing), rows)

    def _insert(self, statement: Insert, rows: Sequence[dict[str, Any]]) -> int:
        return self.db.write(statement, [{**row, "user": self.user} for row in rows])


# SQLAlchemy takes longer to build a statement than SQLite to run it, so these are built once.


@lru_cache(maxsize=4096)
def _belongs_to(user: str, table: Table) -> ColumnElement[bool]:
    return table.c.user == user


@cache
def _insert_new(insert_into: Callable[[Table], Any], table: Table) -> Any:
    return insert_into(table).on_conflict_do_nothing().inline()


@cache
def _upsert(insert_into: Callable[[Table], Any], table: Table, names: tuple[str, ...], summing: bool) -> Any:
    insert = insert_into(table)
    new = {name: insert.excluded[name] for name in names if not table.c[name].primary_key}
    changes = {name: table.c[name] + value for name, value in new.items()} if summing else new
    return insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=changes).inline()
