"""LangGraph's SQLite checkpointer, in a file beside the store."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from sqlite3 import Cursor

from filelock import FileLock
from langgraph.checkpoint.sqlite import SqliteSaver

from wakeful.cognition.types.errors import StoreError
from wakeful.memory.db import sqlite
from wakeful.memory.db.checkpoints import Checkpoints


class SqliteCheckpoints(Checkpoints, SqliteSaver):
    def __init__(self, path: Path) -> None:
        self._path = path
        with self._explaining(), FileLock(path.with_suffix(".lock")):
            SqliteSaver.__init__(self, sqlite.connect(path))
            self.setup()

    @contextmanager
    def cursor(self, transaction: bool = True) -> Iterator[Cursor]:
        with self._explaining(), super().cursor(transaction) as cursor:
            yield cursor

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except sqlite.Error as error:
            remedy = "If it is damaged, it may be deleted: no memory or turn is lost."
            raise StoreError(f"Cannot use {self._path}: {sqlite.reason(error)}. {remedy}") from error

    def scrub(self, user: str) -> None:
        """The file holds only the turns that wait, so rewriting it is quick."""
        with sqlite.scrubbing():
            with self.cursor() as cursor:
                cursor.execute("SELECT thread_id FROM checkpoints UNION SELECT thread_id FROM writes")
                threads = [thread for (thread,) in cursor.fetchall() if json.loads(thread)[0] == user]
            for thread in threads:
                self.delete_thread(thread)
            with self.lock:
                self.conn.execute("VACUUM")
                if self.conn.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                    raise sqlite.Error("another program is in a long read of the checkpoints")

    def close(self) -> None:
        with self.lock:
            self.conn.close()
