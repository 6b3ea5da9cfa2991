"""LangGraph's SQLite checkpointer, made to serve async runs too."""

import asyncio
import json
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

from filelock import FileLock
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import Checkpoint, CheckpointTuple
from langgraph.checkpoint.sqlite import SqliteSaver

from wakeful.memory import sqlite

CHECKPOINTS = "checkpoints.db"


def checkpoint_thread(user: str, episode: str) -> str:
    """Each episode has its own thread in the checkpointer."""
    return json.dumps([user, episode])


class Checkpoints(SqliteSaver):
    def __init__(self, path: Path) -> None:
        with FileLock(path.with_suffix(".lock")):
            super().__init__(sqlite.connect(path))
            self.setup()

    def put(self, config: RunnableConfig, checkpoint: Checkpoint, *args: Any, **kwargs: Any) -> RunnableConfig:
        """A finished turn is whole in the store, so its checkpoint would only be deleted again."""
        if checkpoint["channel_values"].get("episode") is None:
            return config
        return super().put(config, checkpoint, *args, **kwargs)

    def scrub(self, user: str) -> None:
        """Drop a user's checkpoints, bytes and all. A turn that waits is then taken up from the store."""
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

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return await asyncio.to_thread(self.get_tuple, config)

    async def alist(self, *args: Any, **kwargs: Any) -> AsyncIterator[CheckpointTuple]:
        for found in await asyncio.to_thread(lambda: list(self.list(*args, **kwargs))):
            yield found

    async def aput(self, *args: Any, **kwargs: Any) -> RunnableConfig:
        return await asyncio.to_thread(self.put, *args, **kwargs)

    async def aput_writes(self, *args: Any, **kwargs: Any) -> None:
        await asyncio.to_thread(self.put_writes, *args, **kwargs)
