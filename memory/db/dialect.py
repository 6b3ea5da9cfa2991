"""What a database must supply beyond standard SQL. The modules `sqlite` and `postgres` each do."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Protocol

from sqlalchemy import ColumnElement, Connection, Select, Table

from wakeful.memory.db.prepared import Prepared

Terms = Mapping[int, Sequence[str]]
"""Those of records, by their `seq`."""


class Dialect(Protocol):
    BEST: Prepared
    """The records that hold the wanted terms, best first by BM25. Whoever reads them checks their user."""
    LATEST: Prepared
    """The same, latest first, which can stop early."""
    UNSCRUBBED: Sequence[str]
    """Where copies of deleted rows outlast `scrub`."""

    @property
    def Error(self) -> type[Exception]: ...  # noqa: N802 (the DB-API's name)

    @property
    def insert(self) -> Callable[[Table], Any]: ...

    def begin_reading(self, connection: Connection) -> None:
        """Begin a transaction that sees one instant."""

    def begin_writing(self, connection: Connection, user: str | None, *, durable: bool) -> None:
        """Begin a transaction, and wait until it is the only one to write for the user, or with None, for anyone."""

    def clock(self, connection: Connection) -> float:
        """Real time, as every process that uses the database reads it."""

    def revision(self, connection: Connection) -> str | None:
        """The last migration that the store has had, if it has been made."""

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

    def any_of(self, user: str, terms: Sequence[str]) -> dict[str, object]:
        """The values with which `BEST` and `LATEST` find the records that hold any of the terms."""

    def all_of(self, user: str, terms: Sequence[str]) -> dict[str, object]: ...

    def only(self, found: Prepared, conditions: Sequence[ColumnElement[bool]]) -> Select[*tuple[Any, ...]]:
        """A keyword search, narrowed by conditions on the records table."""
