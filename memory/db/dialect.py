"""The protocol for SQL that differs between databases. The modules `sqlite` and `postgres` implement it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

from sqlalchemy import ColumnElement, Connection, Select, Table

Terms = Mapping[int, Sequence[str]]
"""Each record's search terms, by its `seq`."""
Conditions = Sequence[ColumnElement[bool]]
"""Filters on the records table."""


class Dialect(Protocol):
    UNSCRUBBED: Sequence[str]
    """Where copies of deleted rows outlast `scrub`."""

    @property
    def Error(self) -> type[Exception]: ...  # noqa: N802 (the DB-API's name)

    @property
    def insert(self) -> Callable[[Table], Any]: ...

    def among(self, column: ColumnElement[Any], values: list[object]) -> ColumnElement[bool]:
        """`column IN (...)`, with the whole list bound as one value."""

    def has_metadata(self, key: str, values: Sequence[object]) -> ColumnElement[bool]:
        """Whether a record's metadata has one of the values at the key, by itself or in a list."""

    def begin_reading(self, connection: Connection) -> None:
        """Begin a read-only transaction on one snapshot."""

    def begin_writing(self, connection: Connection, user: str | None, *, durable: bool) -> None:
        """Begin a transaction that writes for the user, or with None, for anyone."""

    def lock_timeout(self, connection: Connection, seconds: float) -> AbstractContextManager[None]:
        """Inside, the connection waits at most this many seconds for a lock."""

    def clock(self, connection: Connection) -> float:
        """Real time, as every process that uses the database reads it."""

    def revision(self, connection: Connection) -> str | None:
        """The last migration that was applied, or None for an empty database."""

    def resume_numbering(self, connection: Connection, tables: Iterable[Table]) -> None:
        """After rows were inserted with their own `seq`, number new ones from beyond them."""

    def integrity(self, connection: Connection) -> str: ...

    def definition(self, connection: Connection) -> str:
        """The statements that make the store's tables and indexes."""

    def scrub(self, connection: Connection) -> None: ...

    def create_keyword_index(self, connection: Connection) -> None: ...

    def index_terms(self, connection: Connection, user: str, terms: Terms) -> None: ...

    def unindex_terms(self, connection: Connection, user: str, terms: Terms) -> None: ...

    def indexed(self) -> Select[*tuple[Any, ...]]:
        """The `seq` of every record in the keyword index."""

    def best_matches(self, user: str, terms: Sequence[str], conditions: Conditions) -> Select[*tuple[Any, ...]]:
        """The `seq` of the records that hold any of the terms, best first by BM25. The caller checks their user."""

    def latest_matches(
        self, user: str, terms: Sequence[str], conditions: Conditions = (), *, every: bool = False
    ) -> Select[*tuple[Any, ...]]:
        """The same, newest first, which can stop early. With `every`, a record must hold all the terms."""
