"""Statements that are built and compiled once, and then run straight on the driver.

A turn makes about a hundred small reads and writes. Building each with SQLAlchemy and running it through the engine
costs ten times what the database spends on it, so those of every turn and heartbeat are prepared. The rest are not.
"""

from collections import namedtuple
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import (
    JSON,
    ClauseElement,
    ColumnElement,
    Dialect,
    Integer,
    Select,
    Table,
    Text,
    bindparam,
    select,
)
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement
from sqlalchemy.types import NullType

Convert = Callable[[Any], Any]
Read = Callable[[list[Any]], list[Any]]
USER = bindparam("user", type_=Text)
LIMIT = bindparam("limit", type_=Integer)


def own(table: Table, *columns: ColumnElement[Any]) -> Select[*tuple[Any, ...]]:
    """Selects the rows of the user whom a `Scope` will name."""
    return select(*columns or [table]).select_from(table).where(table.c.user == USER)


def surely_own(table: Table) -> ColumnElement[bool]:
    """Checks the user of rows that are found by their keys, without luring the planner to an index of the user's."""
    return table.c.user + "" == USER


def among(column: ColumnElement[Any], name: str) -> ColumnElement[bool]:
    """`column IN (...)` for a list that is passed as one value, so that the SQL is the same for any length."""
    return _Among(column, bindparam(name, type_=JSON().with_variant(ARRAY(column.type), "postgresql")))


class _Among(FunctionElement[Any]):
    inherit_cache = True
    type = NullType()  # or SQLite would get "= 1" after it, and use no index


@compiles(_Among, "sqlite")
def _among_json(element: _Among, compiler: SQLCompiler, **options: Any) -> str:
    column, values = (compiler.process(part, **options) for part in element.clauses)
    return f"{column} IN (SELECT value FROM json_each({values}))"


@compiles(_Among)
def _among_array(element: _Among, compiler: SQLCompiler, **options: Any) -> str:
    column, values = (compiler.process(part, **options) for part in element.clauses)
    return f"{column} = ANY({values})"


class Prepared:
    def __init__(self, statement: ClauseElement) -> None:
        self.statement = statement
        self._compiled: dict[str, _Compiled] = {}

    def rows(self, cursor: Any, dialect: Dialect, values: Mapping[str, Any]) -> list[Any]:
        """Named tuples, with the values that SQLAlchemy's own rows would have."""
        compiled = self._for(dialect)
        cursor.execute(compiled.sql, compiled.bind(values))
        if compiled.read is None:
            compiled.read = self._reader(dialect, cursor.description)
        return compiled.read(rows) if (rows := cursor.fetchall()) else []

    def write(self, cursor: Any, dialect: Dialect, values: Sequence[Mapping[str, Any]]) -> int:
        compiled = self._for(dialect)
        if len(values) == 1:
            cursor.execute(compiled.sql, compiled.bind(values[0]))
        else:
            cursor.executemany(compiled.sql, list(map(compiled.bind, values)))
        return int(cursor.rowcount)

    def _for(self, dialect: Dialect) -> "_Compiled":
        if dialect.name not in self._compiled:
            self._compiled[dialect.name] = _Compiled.of(self.statement, dialect)
        return self._compiled[dialect.name]

    def _reader(self, dialect: Dialect, description: Sequence[Any]) -> Read:
        columns = self.statement.exported_columns  # type: ignore[attr-defined]
        row: Any = namedtuple("Row", [found[0] for found in description], rename=True)  # type: ignore[misc]
        converters = [
            (at, convert)
            for at, (column, found) in enumerate(zip(columns, description, strict=True))
            if (convert := column.type.dialect_impl(dialect).result_processor(dialect, found[1]))
        ]

        def read(rows: list[Any]) -> list[Any]:
            columns: list[Iterable[Any]] = list(zip(*rows, strict=True))
            for at, convert in converters:
                columns[at] = map(convert, columns[at])
            return list(map(row, *columns))

        return read


@dataclass
class _Compiled:
    sql: str
    order: Sequence[str] | None
    """That of the parameters, for a driver that takes them by position."""
    constants: dict[str, Any]
    converters: dict[str, Convert | None]
    read: Read | None = None

    @classmethod
    def of(cls, statement: ClauseElement, dialect: Dialect) -> "_Compiled":
        compiled: Any = statement.compile(dialect=dialect)
        names = {name: bind for bind, name in compiled.bind_names.items()}
        return cls(
            sql=compiled.string,
            order=compiled.positiontup,
            constants={name: bind.value for name, bind in names.items() if not bind.required},
            converters={name: bind.type.dialect_impl(dialect).bind_processor(dialect) for name, bind in names.items()},
        )

    def bind(self, values: Mapping[str, Any]) -> Sequence[Any] | Mapping[str, Any]:
        given = {**values, **self.constants}
        bound = {name: convert(given[name]) if convert else given[name] for name, convert in self.converters.items()}
        return bound if self.order is None else [bound[name] for name in self.order]
