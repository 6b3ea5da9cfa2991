"""The tables that search uses."""

from sqlalchemy import JSON, Boolean, Column, Float, Index, LargeBinary, Table, Text

from wakeful.memory.columns import Instant, Whole, key, keyed_table, metadata, numbered_table, required, where

# What recall knows of each record that is worth finding. It can be rebuilt from the records.
listings = Table(
    "listings",
    metadata,
    key("record", Whole),
    required("user"),
    required("sitting", Whole),  # the first record of its run of talk. See `recall/listings.py`
    required("position", Whole),
    required("terms"),
    required("new_terms", Whole),
    required("asks", Boolean),
    required("mentions_time", Boolean),
    Column("standing", Text),  # the user's standing statements in it, one to a line. Null until it has been read
    Column("fragments", Text),  # empty if it is English. Null if an earlier release listed it, with other terms
    Column("is_foreign", Boolean),
    Column("first_hand", Float),  # how far its speaker tells of themselves
    Index("listings_outdated", "user", "record", **where("fragments IS NULL")),
    Index("listings_standing", "user", "record", **where("standing <> ''")),
    Index("listings_unread", "user", "record", **where("standing IS NULL")),
    Index("listings_by_place", "user", "sitting", "position"),
    Index("listings_by_user", "user", "record"),
)

terms = keyed_table("terms", key("term"), required("records", Whole), sqlite_with_rowid=False)

speakers = keyed_table("speakers", key("name"))

corpora = keyed_table(
    "corpora",
    required("records", Whole),
    required("terms", Whole),
    required("fragments", Whole),
    required("foreign_records", Whole),
)

# The vectors of one user under one embedder. `through` is the last record that has been embedded.
spaces = Table(
    "spaces",
    metadata,
    key("id"),
    required("user"),
    required("embedder"),
    required("probe", LargeBinary),
    required("through", Whole),
    Column("edition", Text),  # changes whenever vectors are deleted, so that every index of them starts again
    Index("spaces_by_user", "user"),
)

# Old editions of spaces, listed until the Chroma server has dropped their collections.
retired_spaces = keyed_table("retired_spaces", key("id"), info={"outlives_erasure": True})

chunks = numbered_table(
    "chunks",
    required("space"),
    required("record", Whole),
    required("start", Whole),
    required("vector", LargeBinary),
    required("signs", LargeBinary),
    Index("chunks_by_record", "space", "record"),
    sqlite_autoincrement=True,
)

# The vectors of facts and standing statements, by a digest of the embedder and the text. Each is made on first use.
sentence_vectors = keyed_table(
    "sentence_vectors", key("digest"), required("record", Whole), required("vector", LargeBinary)
)

# The entity graph. One row joins all the entities of a record, one to a line: pairs would take far more room.
mentions = Table("mentions", metadata, key("record", Whole), required("user"), required("entities"))

# The names that the user has joined or split, as they were written. A name that is the same as itself stays apart.
aliases = keyed_table("aliases", key("key"), required("name"), required("same_as"))

# The weight learned from replies and feedback for the link between two entities, as of `time`.
# `one` sorts before `other`.
links = keyed_table(
    "links",
    key("one"),
    key("other"),
    required("learned", Float),
    required("time", Instant),
    Index("links_by_other", "user", "other", "learned"),
    sqlite_with_rowid=False,
)

# The links that each episode strengthened, and the last feedback on it. Every link can be traced to these.
uses = keyed_table("uses", key("episode"), required("links", JSON), Column("helpful", Boolean), sqlite_with_rowid=False)
