"""The one place that writes to the database file without SQLite."""

import random
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

from wakeful.memory.db import sqlite_wipe
from wakeful.memory.db.sqlite_file import FileConnection


def connect(path):
    return closing(FileConnection(path, isolation_level=None))


def contents(db):
    return db.execute("PRAGMA integrity_check").fetchall(), db.execute("SELECT * FROM notes ORDER BY key").fetchall()


def fill(db, page_size, rows):
    db.executescript(f"PRAGMA page_size = {page_size}; PRAGMA journal_mode = WAL; PRAGMA secure_delete = ON")
    db.executescript("CREATE TABLE notes (key BLOB PRIMARY KEY, body BLOB); BEGIN")
    db.executemany("INSERT INTO notes VALUES (?, ?)", rows)
    db.execute("COMMIT")


@pytest.mark.parametrize("page_size", [512, 8192, 65536])
def test_rows_whose_bytes_look_like_page_headers_are_left_as_they_are(tmp_path, page_size):
    chance = random.Random(1)
    rows = [(chance.randbytes(40), b"\x0d\0\0\0\0\x01\xf0" * chance.choice([1, 20, 10_000])) for _ in range(150)]
    with connect(tmp_path / "mind.db") as db:
        fill(db, page_size, rows)
        db.execute("DELETE FROM notes WHERE rowid % 3 = 0")
        before = contents(db)
        sqlite_wipe.wipe(tmp_path / "mind.db", 5)
        assert contents(db) == before


def test_a_switch_to_auto_vacuum_while_it_waits_for_a_reader_damages_nothing(tmp_path, monkeypatch):
    path = tmp_path / "mind.db"
    with connect(path) as db, closing(sqlite3.connect(path)) as reader:
        fill(db, 2048, [(b"%08d" % number, b"x" * 900) for number in range(1400)])
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM notes").fetchone()
        db.execute("DELETE FROM notes WHERE rowid = 1")
        before = contents(db)

        def switch(_seconds):
            reader.rollback()
            db.executescript("PRAGMA auto_vacuum = FULL; VACUUM")

        monkeypatch.setattr(sqlite_wipe, "time", SimpleNamespace(monotonic=lambda: 0, sleep=switch))
        sqlite_wipe.wipe(path, 5)
        assert db.execute("PRAGMA auto_vacuum").fetchone() == (1,)
        assert contents(db) == before
