"""All the SQL that only SQLite understands."""

import hashlib
import sqlite3
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sqlalchemy import (
    URL,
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

from wakeful.memory.search.schema import listings

__all__ = ["begin_writing", "connect", "create_keyword_index", "index_terms", "insert", "matching", "open_engine"]

BUSY_SECONDS = 60
_keywords = table("keywords", column("rowid"), column("terms"))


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
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA journal_size_limit = 4000000")


def begin_writing(connection: Connection) -> None:
    """Take the write lock at once: a transaction that reads first cannot wait for it later."""
    connection.exec_driver_sql("BEGIN IMMEDIATE")


def integrity(connection: Connection) -> str:
    return str(connection.exec_driver_sql("PRAGMA quick_check(1)").scalar())


def create_keyword_index(connection: Connection) -> None:
    # Terms arrive already split and stemmed, so the plainest tokenizer will do.
    connection.exec_driver_sql("CREATE VIRTUAL TABLE keywords USING fts5(terms, content='', tokenize='ascii')")


def index_terms(connection: Connection, user: str, terms: Mapping[int, Sequence[str]]) -> None:
    """Make records, given by their `seq`, findable by their terms."""
    rows = [{"rowid": seq, "terms": " ".join(_owned(user, found))} for seq, found in terms.items()]
    connection.execute(_keywords.insert(), rows)


def matching(user: str, terms: Sequence[str]) -> Select[*tuple[Any, ...]]:
    """The listed records that hold any of the terms, best first."""
    expression = " OR ".join(f'"{term}"' for term in _owned(user, terms))
    return (
        select(listings.c.record)
        .select_from(_keywords.join(listings, listings.c.record == _keywords.c.rowid + 0))  # + 0: search first
        .where(_keywords.c.terms.match(expression), listings.c.user == user)
        .order_by(func.bm25(literal_column("keywords")), listings.c.record.desc())
    )


def _owned(user: str, terms: Sequence[str]) -> list[str]:
    """Terms carry their user, so that a search never reads through other users' postings."""
    prefix = hashlib.blake2s(user.encode(), digest_size=3).hexdigest()
    return [prefix + term for term in terms]
