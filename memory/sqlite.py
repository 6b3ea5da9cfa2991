"""All the SQL that only SQLite understands."""

import hashlib
import sqlite3
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, cast

from sqlalchemy import (
    URL,
    ColumnElement,
    Connection,
    Engine,
    Select,
    column,
    create_engine,
    event,
    func,
    literal_column,
    select,
    table,
)
from sqlalchemy.dialects.sqlite import insert

from wakeful.cognition.errors import StoreError
from wakeful.memory.schema import records

__all__ = [
    "begin_reading",
    "begin_writing",
    "connect",
    "create_keyword_index",
    "holding",
    "index_terms",
    "indexed",
    "insert",
    "matching",
    "only",
    "open_engine",
    "scrub",
    "unindex_terms",
]

BUSY_SECONDS = 60
_keywords = table("keywords", column("rowid"), column("terms"))
_LATEST = select(_keywords.c.rowid).order_by(_keywords.c.rowid.desc())
_BEST = select(_keywords.c.rowid).order_by(func.bm25(literal_column("keywords")), _keywords.c.rowid.desc())


def connect(path: Path) -> sqlite3.Connection:
    """A connection outside the engine, for LangGraph's checkpointer."""
    connection = sqlite3.connect(path, timeout=BUSY_SECONDS, check_same_thread=False)
    _configure(connection)
    return connection


def open_engine(path: Path) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        connect_args={"timeout": BUSY_SECONDS, "isolation_level": None},
        max_overflow=-1,
        hide_parameters=True,
    )
    event.listen(engine, "connect", _configure)
    return engine


def _configure(connection: sqlite3.Connection, _: object = None) -> None:
    connection.execute("PRAGMA page_size = 8192")  # a trace is a little over 2 KB, so a smaller page holds only one
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA journal_size_limit = 4000000")


def begin_reading(connection: Connection) -> None:
    connection.exec_driver_sql("BEGIN")


def begin_writing(connection: Connection) -> None:
    """Take the write lock at once: a transaction that reads first cannot wait for it later."""
    connection.exec_driver_sql("BEGIN IMMEDIATE")


def integrity(connection: Connection) -> str:
    return str(connection.exec_driver_sql("PRAGMA quick_check(1)").scalar())


def scrub(connection: Connection) -> None:
    connection.exec_driver_sql("INSERT INTO keywords(keywords) VALUES ('optimize')")  # or deleted terms stay
    rewrite(cast(sqlite3.Connection, connection.connection.driver_connection))


def rewrite(connection: sqlite3.Connection) -> None:
    """Copy what is live to fresh pages, and empty the write-ahead log. `secure_delete` would miss what has moved."""
    again = "The rows are erased, but their bytes may remain in the home. Erase again"
    try:
        connection.execute("VACUUM")
        busy, *_ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    except sqlite3.Error as error:
        raise StoreError(f"{again} when this is mended: {error}.") from error
    if busy:
        raise StoreError(f"{again} when the program that is in a long read of the store has finished.")


def create_keyword_index(connection: Connection) -> None:
    # Terms arrive already split and stemmed, so the plainest tokenizer will do.
    connection.exec_driver_sql("CREATE VIRTUAL TABLE keywords USING fts5(terms, content='', tokenize='ascii')")


def index_terms(connection: Connection, user: str, terms: Mapping[int, Sequence[str]]) -> None:
    """Make records, given by their `seq`, findable by their terms."""
    rows = [{"rowid": seq, "terms": " ".join(_owned(user, found))} for seq, found in terms.items()]
    connection.execute(_keywords.insert(), rows)


def unindex_terms(connection: Connection, user: str, terms: Mapping[int, Sequence[str]]) -> None:
    """The index keeps no text, so it must be told the very terms that it was given."""
    rows = [(seq, " ".join(_owned(user, found))) for seq, found in terms.items()]
    connection.exec_driver_sql("INSERT INTO keywords(keywords, rowid, terms) VALUES ('delete', ?, ?)", rows)


def indexed() -> Select[*tuple[Any, ...]]:
    """The `seq` of every record in the keyword index."""
    return select(_keywords.c.rowid)


def verify_keyword_index(connection: Connection) -> None:
    """Raises if the index's own structure is damaged. It is spelled as a write, but changes nothing."""
    connection.exec_driver_sql("INSERT INTO keywords(keywords) VALUES ('integrity-check')")


def matching(user: str, terms: Sequence[str]) -> Select[*tuple[Any, ...]]:
    """The records that hold any of the terms, best first. Whoever reads them checks their user."""
    return _BEST.where(_keywords.c.terms.match(_expression(user, terms, "OR")))


def holding(user: str, terms: Sequence[str], *, every: bool) -> Select[*tuple[Any, ...]]:
    """The records that hold any or all of the terms, latest first. Unlike `matching`, it can stop early."""
    return _LATEST.where(_keywords.c.terms.match(_expression(user, terms, "AND" if every else "OR")))


def only(found: Select[*tuple[Any, ...]], conditions: Sequence[ColumnElement[bool]]) -> Select[*tuple[Any, ...]]:
    """A keyword search, narrowed by conditions on the records table."""
    joined = records.c.seq == _keywords.c.rowid + 0  # + 0: search first, then look each record up
    return found.join(records, joined).where(*conditions) if conditions else found


def _expression(user: str, terms: Sequence[str], operator: str) -> str:
    return f" {operator} ".join(f'"{term}"' for term in _owned(user, terms))


def _owned(user: str, terms: Sequence[str]) -> list[str]:
    """Terms carry their user, so that a search never reads through other users' postings."""
    prefix = hashlib.blake2s(user.encode(), digest_size=3).hexdigest()
    return [prefix + term for term in terms]
