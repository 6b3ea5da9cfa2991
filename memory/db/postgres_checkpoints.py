"""LangGraph's Postgres checkpointer, in the store's schema and on its pool of connections."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any, cast

from langgraph.checkpoint.postgres import PostgresSaver
from psycopg import Cursor
from psycopg.rows import DictRow, dict_row
from sqlalchemy import Text, column, table

from wakeful.memory.db import postgres
from wakeful.memory.db.checkpoints import Checkpoints, checkpoint_thread
from wakeful.memory.db.engine import Database

_TABLES = [table(name, column("thread_id", Text)) for name in ("checkpoints", "checkpoint_blobs", "checkpoint_writes")]


class PostgresCheckpoints(Checkpoints, PostgresSaver):
    # They run in one transaction under a lock, so that replicas can start together. CONCURRENTLY allows neither.
    MIGRATIONS = [step.replace(" CONCURRENTLY", "") for step in PostgresSaver.MIGRATIONS]  # noqa: RUF012

    def __init__(self, db: Database) -> None:
        PostgresSaver.__init__(self, cast(Any, None))  # only `_cursor` would use the connection
        self._db = db
        with db.transaction():
            self.setup()

    def scrub(self, user: str) -> None:
        start = checkpoint_thread(user, "").removesuffix('"]')
        for each in _TABLES:
            self._db.of(user).write(each.delete().where(each.c.thread_id.startswith(start, autoescape=True)))

    @contextmanager
    def _cursor(self, *, pipeline: bool = False) -> Iterator[Cursor[DictRow]]:
        with self._db.connection() as connection:
            driver = postgres.driver(connection)
            with (
                driver.pipeline() if pipeline else nullcontext(),  # its statements commit as one
                driver.cursor(binary=True, row_factory=dict_row) as cursor,
            ):
                yield cursor
