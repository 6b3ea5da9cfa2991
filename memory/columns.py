"""Column types and helpers for defining tables. Migrations import them too."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import BigInteger, Column, DateTime, Dialect, Integer, MetaData, Table, Text, TypeDecorator, text

Whole = Integer().with_variant(BigInteger(), "postgresql")
"""64 bits in both databases."""
BytewiseText = Text().with_variant(Text(collation="C"), "postgresql")
"""The text type in migrations. It sorts in Postgres as in SQLite, whatever the server's locale."""


class Instant(TypeDecorator[datetime]):
    """An aware time, stored as UTC."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def key(name: str, kind: Any = Text) -> Column[Any]:
    return Column(name, kind, primary_key=True)


def required(name: str, kind: Any = Text) -> Column[Any]:
    return Column(name, kind, nullable=False)


def where(condition: str) -> dict[str, Any]:
    """The options that make an index partial."""
    return {"sqlite_where": text(condition), "postgresql_where": text(condition)}


metadata = MetaData()


def keyed_table(name: str, *parts: Any, **options: Any) -> Table:
    """A table whose primary key is `user` and then its `key` columns."""
    return Table(name, metadata, key("user"), *parts, **options)


def numbered_table(name: str, *parts: Any, **options: Any) -> Table:
    """A table with a `user`, whose primary key `seq` numbers the rows of all users in the order of insertion."""
    return Table(name, metadata, key("seq", Whole), required("user"), *parts, **options)
