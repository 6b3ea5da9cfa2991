"""The base of the SQLite and Postgres checkpointers. It adds erasure and async methods to LangGraph's."""

import asyncio
import json
from abc import abstractmethod
from collections.abc import AsyncIterator
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver, Checkpoint, CheckpointTuple

CHECKPOINTS = "checkpoints.db"


def checkpoint_thread(user: str, episode: str) -> str:
    """Each episode has its own thread in the checkpointer."""
    return json.dumps([user, episode])


class Checkpoints(BaseCheckpointSaver[str]):
    def put(self, config: RunnableConfig, checkpoint: Checkpoint, *args: Any, **kwargs: Any) -> RunnableConfig:
        """Only a turn with calls in hand is ever resumed. The episode of any other is left empty in the state."""
        if not checkpoint["channel_values"].get("episode"):
            return config
        return super().put(config, checkpoint, *args, **kwargs)

    @abstractmethod
    def scrub(self, user: str) -> None:
        """Drop a user's checkpoints, as the store drops rows. A turn that waits is then taken up from the store."""

    def close(self) -> None:
        """Close any connection that is its own."""

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return await asyncio.to_thread(self.get_tuple, config)

    async def alist(self, *args: Any, **kwargs: Any) -> AsyncIterator[CheckpointTuple]:
        for found in await asyncio.to_thread(lambda: list(self.list(*args, **kwargs))):
            yield found

    async def aput(self, *args: Any, **kwargs: Any) -> RunnableConfig:
        return await asyncio.to_thread(self.put, *args, **kwargs)

    async def aput_writes(self, *args: Any, **kwargs: Any) -> None:
        await asyncio.to_thread(self.put_writes, *args, **kwargs)
