"""All the SQL that only SQLite understands."""

import json
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from sqlite3 import Error as Error
from typing import Any, cast

from sqlalchemy import (
    URL,
    ColumnElement,
    Connection,
    Engine,
    Select,
    Table,
    Text,
    bindparam,
    case,
    column,
    create_engine,
    event,
    func,
    literal_column,
    select,
    table,
    text,
    tuple_,
)
from sqlalchemy.dialects.sqlite import insert as insert

from wakeful.cognition.types.errors import StoreError, explain
from wakeful.memory.db.dialect import Conditions, Terms
from wakeful.memory.db.digests import digest
from wakeful.memory.db.schema import records
from wakeful.memory.db.sqlite_file import FileConnection
from wakeful.memory.db.sqlite_wipe import wipe

BUSY_SECONDS = 60
UNSCRUBBED: Sequence[str] = ()
OURS = r"sql IS NOT NULL AND name NOT LIKE 'sqlite\_%' ESCAPE '\' AND name NOT LIKE 'keywords\_%' ESCAPE '\'"
"""The rows of `sqlite_master` that our migrations made."""
_LISTED = text("(SELECT value FROM json_each(:listed))").bindparams(bindparam("listed", type_=Text, unique=True))
_keywords = table("keywords", column("rowid"), column("terms"))


def connect(path: Path) -> sqlite3.Connection:
    """A connection outside the engine, for LangGraph's checkpointer."""
    connection = sqlite3.connect(path, timeout=BUSY_SECONDS, check_same_thread=False)
    try:
        _configure(connection)
    except Error:
        connection.close()
        raise
    return connection


def open_engine(path: Path) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        connect_args={"timeout": BUSY_SECONDS, "isolation_level": "IMMEDIATE", "factory": FileConnection},
        max_overflow=-1,
        pool_use_lifo=True,  # the last one used has the pages in its cache
        hide_parameters=True,
    )
    event.listen(engine, "connect", _configure)
    return engine


def _configure(connection: sqlite3.Connection, _: object = None) -> None:
    connection.execute("PRAGMA page_size = 8192")  # a trace is a little over 2 KB, so a smaller page holds only one
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA secure_delete = ON")
    connection.execute("PRAGMA cache_size = -16000")
    connection.execute("PRAGMA journal_size_limit = 4000000")


def reason(error: Exception) -> str:
    """The error in words. When the disk is too full for the -shm file to grow, SQLite says only "disk I/O error"."""
    return explain(error).replace("disk I/O error", "disk I/O error (the disk is full, or failing)")


def among(column: ColumnElement[Any], values: list[object]) -> ColumnElement[bool]:
    return column.bool_op("IN")(_LISTED.bindparams(listed=json.dumps(values)))


def has_metadata(key: str, values: Sequence[object]) -> ColumnElement[bool]:
    """It walks the entries, since a JSON path cannot name every key."""
    entry = func.json_each(records.c.metadata).table_valued("key", "type", "value", "atom")
    items = case((entry.c.type == "array", entry.c.value), else_="[]")
    item, wanted = (func.json_each(each).table_valued("type", "atom") for each in (items, json.dumps(values)))

    def compared(node: Any) -> tuple[Any, Any]:
        return node.c.atom, node.c.type.in_(["true", "false"])  # SQLite reads true as 1

    def is_wanted(node: Any) -> ColumnElement[bool]:
        return tuple_(*compared(node)).in_(select(*compared(wanted)))

    in_a_list = select(1).select_from(item).where(is_wanted(item)).exists()
    return select(1).select_from(entry).where(entry.c.key == key, is_wanted(entry) | in_a_list).exists()


def begin_reading(connection: Connection) -> None:
    connection.exec_driver_sql("BEGIN")


def begin_writing(connection: Connection, user: str | None, *, durable: bool) -> None:
    """The caller holds a user's own lock, so the file's one write lock can wait for the first write.

    `sqlite3` begins the transaction there. What is read and worked out before that holds up no other user.
    """
    connection.exec_driver_sql(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
    if not user:
        connection.exec_driver_sql("BEGIN IMMEDIATE")


@contextmanager
def lock_timeout(connection: Connection, seconds: float) -> Iterator[None]:
    connection.exec_driver_sql(f"PRAGMA busy_timeout = {seconds * 1000:.0f}")
    try:
        yield
    finally:
        connection.exec_driver_sql(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000:.0f}")


def clock(connection: Connection) -> float:
    return time.time()


def revision(connection: Connection) -> str | None:
    if not connection.exec_driver_sql("SELECT 1 FROM sqlite_master WHERE name = 'alembic_version'").scalar():
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


def resume_numbering(connection: Connection, tables: Iterable[Table]) -> None:
    """Does nothing: SQLite always numbers from beyond the highest row."""


def definition(connection: Connection) -> str:
    found = connection.exec_driver_sql(f"SELECT sql FROM sqlite_master WHERE {OURS} ORDER BY tbl_name, type DESC, name")
    return "\n\n".join(f"{statement};".replace(" \n", "\n").expandtabs(4) for (statement,) in found)


def integrity(connection: Connection) -> str:
    return str(connection.exec_driver_sql("PRAGMA quick_check(1)").scalar())


def scrub(connection: Connection) -> None:
    with scrubbing():
        with cast(sqlite3.Connection, connection.connection.driver_connection) as driver:
            driver.execute("INSERT INTO keywords(keywords) VALUES ('optimize')")  # or deleted terms stay
        wipe(Path(str(connection.engine.url.database)), BUSY_SECONDS)


@contextmanager
def scrubbing() -> Iterator[None]:
    try:
        yield
    except (Error, OSError, StoreError) as error:
        again = "The rows are erased, but their bytes may remain in the home. Fix the cause, then erase again"
        raise StoreError(f"{again}: {reason(error).rstrip('.')}.") from error


def create_keyword_index(connection: Connection) -> None:
    # Terms arrive already split and stemmed, so the plainest tokenizer will do.
    connection.exec_driver_sql("CREATE VIRTUAL TABLE keywords USING fts5(terms, content='', tokenize='ascii')")


def index_terms(connection: Connection, user: str, terms: Terms) -> None:
    """Make records, given by their `seq`, findable by their terms."""
    rows = [(seq, " ".join(_owned(user, found))) for seq, found in terms.items()]
    connection.exec_driver_sql("INSERT INTO keywords(rowid, terms) VALUES (?, ?)", rows)


def unindex_terms(connection: Connection, user: str, terms: Terms) -> None:
    """The FTS table keeps no text, so deleting needs the exact terms that were indexed."""
    rows = [(seq, " ".join(_owned(user, found))) for seq, found in terms.items()]
    connection.exec_driver_sql("INSERT INTO keywords(keywords, rowid, terms) VALUES ('delete', ?, ?)", rows)


def indexed() -> Select[*tuple[Any, ...]]:
    return select(_keywords.c.rowid)


def verify_keyword_index(connection: Connection) -> None:
    """Raises if the index's own structure is damaged. It is spelled as a write, but changes nothing."""
    connection.exec_driver_sql("INSERT INTO keywords(keywords) VALUES ('integrity-check')")


def best_matches(user: str, terms: Sequence[str], conditions: Conditions) -> Select[*tuple[Any, ...]]:
    rank = func.bm25(literal_column("keywords"))
    return _matches(user, terms, " OR ", conditions).order_by(rank, _keywords.c.rowid.desc())


def latest_matches(
    user: str, terms: Sequence[str], conditions: Conditions = (), *, every: bool = False
) -> Select[*tuple[Any, ...]]:
    return _matches(user, terms, " AND " if every else " OR ", conditions).order_by(_keywords.c.rowid.desc())


def _matches(user: str, terms: Sequence[str], operator: str, conditions: Conditions) -> Select[*tuple[Any, ...]]:
    wanted = operator.join(f'"{term}"' for term in _owned(user, terms))
    query = select(_keywords.c.rowid).where(_keywords.c.terms.match(wanted))
    joined = records.c.seq == _keywords.c.rowid + 0  # + 0: search first, then look each record up
    return query.join(records, joined).where(*conditions) if conditions else query


def _owned(user: str, terms: Sequence[str]) -> list[str]:
    """Prefix each term with a digest of the user, so that a search never scans other users' postings."""
    prefix = digest(user, 3)
    return [prefix + term for term in terms]
