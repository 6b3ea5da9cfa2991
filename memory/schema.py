"""The tables. Every row has a user. A change here needs a migration."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Date,
    Float,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    UniqueConstraint,
)

from wakeful.memory.columns import Instant, key, metadata, required

REVISION = "0001"
"""The newest migration."""


records = Table(
    "records",
    metadata,
    key("seq", Integer),
    required("user"),
    required("id"),
    required("text"),
    Column("speaker", Text),
    Column("thread", Text),
    required("time", Instant),
    required("stored", Instant),
    required("source"),
    required("trust"),
    Column("episode", Text),
    UniqueConstraint("user", "id"),
    Index("records_by_thread", "user", "thread", "seq"),
    Index("records_by_time", "user", "time"),
    sqlite_autoincrement=True,
)

# Which records each derived row rests on.
provenance = Table(
    "provenance",
    metadata,
    key("user"),
    key("kind"),
    key("item"),
    key("record", Integer),
    Index("provenance_by_record", "record"),
    sqlite_with_rowid=False,
)

rules = Table(
    "rules",
    metadata,
    key("seq", Integer),
    required("user"),
    required("id"),
    required("text"),
    required("checks", JSON),
    Column("episode", Text),  # set for a rule that holds for one turn
    required("trust"),
    required("time", Instant),
    UniqueConstraint("user", "id"),
)

episodes = Table(
    "episodes",
    metadata,
    key("seq", Integer),
    required("user"),
    required("id"),
    required("thread"),
    required("message"),  # the id of the record that began it
    Column("question", Text),  # a digest that is the same for every asking of one question
    required("finished", Boolean),
    Column("progress", Text),
    Column("reply", JSON(none_as_null=True)),
    Column("trace", LargeBinary),
    UniqueConstraint("user", "id"),
    Index("episodes_by_thread", "user", "thread", "finished"),
    Index("episodes_by_question", "user", "question"),
    Index("episodes_by_user", "user", "seq"),
)

# Text that many traces share, such as the system message.
blocks = Table("blocks", metadata, key("user"), key("digest"), required("text"))

journal = Table(
    "journal",
    metadata,
    key("user"),
    key("episode"),
    key("step", Integer),
    required("tool"),
    required("arguments", JSON),
    required("claimed", Instant),
    Column("result", JSON(none_as_null=True)),
)

leases = Table(
    "leases",
    metadata,
    key("user"),
    key("name"),
    required("holder"),
    required("process"),
    required("expires", Float),
)

spending = Table("spending", metadata, key("user"), key("day", Date), required("tokens", Integer))

# Small values that are replaced as a whole: the self-state, habits, and where each thread's history starts.
state = Table("state", metadata, key("user"), key("name"), required("value", JSON))
