"""What the SQLite and Postgres checkpointers add to LangGraph's: erasure. This module does not load LangGraph."""

import json
from abc import abstractmethod

CHECKPOINTS = "checkpoints.db"


def checkpoint_thread(user: str, episode: str) -> str:
    """Each episode has its own thread in the checkpointer."""
    return json.dumps([user, episode])


class Checkpoints:
    @abstractmethod
    def scrub(self, user: str) -> None:
        """Delete all of a user's checkpoints. A turn that waits for approval then resumes from the store."""

    def close(self) -> None:
        """Close any connection that is its own."""
