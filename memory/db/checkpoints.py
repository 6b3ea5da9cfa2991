"""The base of the SQLite and Postgres checkpointers. It adds erasure to LangGraph's."""

import json
from abc import abstractmethod

from langgraph.checkpoint.base import BaseCheckpointSaver

CHECKPOINTS = "checkpoints.db"


def checkpoint_thread(user: str, episode: str) -> str:
    """Each episode has its own thread in the checkpointer."""
    return json.dumps([user, episode])


class Checkpoints(BaseCheckpointSaver[str]):
    @abstractmethod
    def scrub(self, user: str) -> None:
        """Drop a user's checkpoints, as the store drops rows. A turn that waits is then taken up from the store."""

    def close(self) -> None:
        """Close any connection that is its own."""
