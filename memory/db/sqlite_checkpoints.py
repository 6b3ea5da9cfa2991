"""LangGraph's SQLite checkpointer, in a file beside the store."""

import json
from pathlib import Path

from filelock import FileLock
from langgraph.checkpoint.sqlite import SqliteSaver

from wakeful.cognition.types.errors import StoreError
from wakeful.memory.db import sqlite
from wakeful.memory.db.checkpoints import Checkpoints


class SqliteCheckpoints(Checkpoints, SqliteSaver):
    def __init__(self, path: Path) -> None:
        try:
            with FileLock(path.with_suffix(".lock")):
                SqliteSaver.__init__(self, sqlite.connect(path))
                self.setup()
        except sqlite.Error as error:
            raise StoreError(f"Cannot use {path}: {error}. It may be deleted: no memory or turn is lost.") from error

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
