"""The tables that search uses."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Float,
    Index,
    Integer,
    LargeBinary,
    Table,
)

from wakeful.memory.columns import Instant, key, metadata, required

# What recall knows of each record that is worth finding. It can be rebuilt from the records.
listings = Table(
    "listings",
    metadata,
    key("record", Integer),
    required("user"),
    required("sitting", Integer),  # its first record
    required("position", Integer),
    required("terms"),
    required("new_terms", Integer),
    required("asks", Boolean),
    required("mentions_time", Boolean),
    Index("listings_by_place", "user", "sitting", "position"),
    Index("listings_by_user", "user", "record"),
)

terms = Table("terms", metadata, key("user"), key("term"), required("records", Integer), sqlite_with_rowid=False)

speakers = Table("speakers", metadata, key("user"), key("name"))

corpora = Table("corpora", metadata, key("user"), required("records", Integer), required("terms", Integer))

# The vectors of one user under one embedder. `through` is the last record that has been embedded.
spaces = Table(
    "spaces",
    metadata,
    key("id"),
    required("user"),
    required("embedder"),
    required("probe", LargeBinary),
    required("through", Integer),
    Index("spaces_by_user", "user"),
)

chunks = Table(
    "chunks",
    metadata,
    key("seq", Integer),
    required("user"),
    required("space"),
    required("record", Integer),
    required("start", Integer),
    required("vector", LargeBinary),
    required("signs", LargeBinary),
    Index("chunks_by_record", "space", "record"),
    sqlite_autoincrement=True,
)

# The entity graph. One row joins all the entities of a record, as they are written: pairs would take far more room.
mentions = Table("mentions", metadata, key("record", Integer), required("user"), required("entities"))

# What use has taught about the link between two entities, as of `time`. `one` sorts before `other`.
links = Table(
    "links",
    metadata,
    key("user"),
    key("one"),
    key("other"),
    required("learned", Float),
    required("time", Instant),
    Index("links_by_other", "user", "other", "learned"),
    sqlite_with_rowid=False,
)

# The links that each episode strengthened, and the last feedback on it. Every link can be traced to these.
uses = Table(
    "uses",
    metadata,
    key("user"),
    key("episode"),
    required("links", JSON),
    Column("helpful", Boolean),
    sqlite_with_rowid=False,
)
