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
        with self.cursor() as cursor:
            threads = cursor.execute("SELECT thread_id FROM checkpoints UNION SELECT thread_id FROM writes").fetchall()
        for (thread,) in threads:
            if json.loads(thread)[0] == user:
                self.delete_thread(thread)
        with self.lock:
            sqlite.rewrite(self.conn)

    def close(self) -> None:
        with self.lock:
            self.conn.close()
