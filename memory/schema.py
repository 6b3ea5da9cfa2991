"""The tables. Every row has a user. A change here needs a migration."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Date,
    DateTime,
    Dialect,
    Float,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
)

REVISION = "0001"
"""The newest migration."""


class Instant(TypeDecorator[datetime]):
    """An aware time, stored as UTC."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def _key(name: str, kind: Any = Text) -> Column[Any]:
    return Column(name, kind, primary_key=True)


def _required(name: str, kind: Any = Text) -> Column[Any]:
    return Column(name, kind, nullable=False)


metadata = MetaData()

records = Table(
    "records",
    metadata,
    _key("seq", Integer),
    _required("user"),
    _required("id"),
    _required("text"),
    Column("speaker", Text),
    Column("thread", Text),
    _required("time", Instant),
    _required("stored", Instant),
    _required("source"),
    _required("trust"),
    Column("episode", Text),
    UniqueConstraint("user", "id"),
    Index("records_by_thread", "user", "thread", "seq"),
    Index("records_by_time", "user", "time"),
    sqlite_autoincrement=True,
)

# What recall knows of each record that is worth finding. It can be rebuilt from the records.
listings = Table(
    "listings",
    metadata,
    _key("record", Integer),
    _required("user"),
    _required("sitting"),
    Column("position", Integer),
    _required("terms"),
    _required("new_terms", Integer),
    _required("asks", Boolean),
    _required("mentions_time", Boolean),
    Index("listings_by_place", "user", "sitting", "position"),
    Index("listings_by_user", "user", "record"),
)

terms = Table("terms", metadata, _key("user"), _key("term"), _required("records", Integer), sqlite_with_rowid=False)

speakers = Table("speakers", metadata, _key("user"), _key("name"))

corpora = Table("corpora", metadata, _key("user"), _required("records", Integer), _required("terms", Integer))

# The vectors of one user under one embedder. `through` is the last record that has been embedded.
spaces = Table(
    "spaces",
    metadata,
    _key("id"),
    _required("user"),
    _required("embedder"),
    _required("probe", LargeBinary),
    _required("through", Integer),
    Index("spaces_by_user", "user"),
)

chunks = Table(
    "chunks",
    metadata,
    _key("seq", Integer),
    _required("user"),
    _required("space"),
    _required("record", Integer),
    _required("start", Integer),
    _required("vector", LargeBinary),
    _required("signs", LargeBinary),
    Index("chunks_by_record", "space", "record"),
    sqlite_autoincrement=True,
)

# Which records each derived row rests on.
provenance = Table(
    "provenance",
    metadata,
    _key("user"),
    _key("kind"),
    _key("item"),
    _key("record", Integer),
    Index("provenance_by_record", "record"),
    sqlite_with_rowid=False,
)

rules = Table(
    "rules",
    metadata,
    _key("seq", Integer),
    _required("user"),
    _required("id"),
    _required("text"),
    _required("checks", JSON),
    Column("episode", Text),  # set for a rule that holds for one turn
    _required("trust"),
    _required("time", Instant),
    UniqueConstraint("user", "id"),
)

episodes = Table(
    "episodes",
    metadata,
    _key("seq", Integer),
    _required("user"),
    _required("id"),
    _required("thread"),
    _required("message"),  # the id of the record that began it
    Column("question", Text),  # a digest that is the same for every asking of one question
    _required("finished", Boolean),
    Column("progress", Text),
    Column("reply", JSON(none_as_null=True)),
    Column("trace", LargeBinary),
    UniqueConstraint("user", "id"),
    Index("episodes_by_thread", "user", "thread", "finished"),
    Index("episodes_by_question", "user", "question"),
    Index("episodes_by_user", "user", "seq"),
)

# Text that many traces share, such as the system message.
blocks = Table("blocks", metadata, _key("user"), _key("digest"), _required("text"))

journal = Table(
    "journal",
    metadata,
    _key("user"),
    _key("episode"),
    _key("step", Integer),
    _required("tool"),
    _required("arguments", JSON),
    _required("claimed", Instant),
    Column("result", JSON(none_as_null=True)),
)

leases = Table(
    "leases",
    metadata,
    _key("user"),
    _key("name"),
    _required("holder"),
    _required("process"),
    _required("expires", Float),
)

spending = Table("spending", metadata, _key("user"), _key("day", Date), _required("tokens", Integer))

# Small values that are replaced as a whole: the self-state, habits, and where each thread's history starts.
state = Table("state", metadata, _key("user"), _key("name"), _required("value", JSON))
