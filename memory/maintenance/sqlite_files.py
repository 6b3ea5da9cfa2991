"""Copies, checks and hashes SQLite files, read-only and whatever their schema."""

import hashlib
import sqlite3
from collections.abc import Container, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from wakeful.cognition.types.errors import StoreError, explain
from wakeful.memory.db.sqlite import BUSY_SECONDS, OURS, reason


def with_log(path: Path) -> list[Path]:
    """The paths of a database and its WAL, shared-memory and journal files, which must move together."""
    return [path.with_name(path.name + end) for end in ("-wal", "-shm", "-journal", "")]


def copy(source: Path, target: Path) -> None:
    """Copy a database as it stands at one instant. Writers do not wait."""
    with _reading(source) as original, closing(sqlite3.connect(target)) as duplicate:
        original.backup(duplicate)
        duplicate.execute("PRAGMA journal_mode = DELETE")  # so that the copy is one file


def damage(path: Path) -> str | None:
    """The first fault in a database's pages, indexes or constraints."""
    try:
        with _reading(path) as connection:
            (verdict,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
    except StoreError as error:
        return explain(error.__cause__ or error)
    return None if verdict == "ok" else " ".join(verdict.removeprefix("*** in database main ***").split())


def revision(path: Path) -> str:
    """The last migration that a store has had."""
    with _reading(path) as connection:
        return str(connection.execute("SELECT max(version_num) FROM alembic_version").fetchone()[0])


def digest(path: Path, ignoring: Container[str]) -> bytes:
    """A digest of the rows of every table but those named."""
    summed = hashlib.sha256()
    with _reading(path) as connection:
        tables = connection.execute(f"SELECT name FROM sqlite_master WHERE type = 'table' AND {OURS} ORDER BY name")
        for name in [name for (name,) in tables if name not in ignoring]:
            for row in connection.execute('SELECT * FROM "{}"'.format(name.replace('"', '""'))):
                summed.update(repr((name, row)).encode())
    return summed.digest()


@contextmanager
def _reading(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, timeout=BUSY_SECONDS)) as connection:
            yield connection
    except (sqlite3.Error, UnicodeDecodeError) as error:  # the latter, when SQLite's message quotes damaged bytes
        raise StoreError(f"Cannot read or copy {path}: {reason(error)}.") from error
