"""The protocol for nearest-neighbour search, which `LocalIndex` and `SharedIndex` implement."""

from typing import Protocol

from wakeful.memory.db.scope import Scope
from wakeful.memory.recall.embedders import Vector
from wakeful.memory.recall.scanner import Scanner
from wakeful.memory.recall.stored_vectors import Edition


class Index(Protocol):
    """A vector index, shared by all users of one `Mind`. A space is one user's vectors under one embedder.

    An index only ever adds. Deleting a vector gives its space a new *edition*, which is indexed afresh.
    """

    scanner: Scanner
    """For searches among some of a space's records."""

    def nearest(self, edition: Edition, vector: Vector, count: int) -> list[int]:
        """The records with the chunks nearest to the vector, nearest first."""

    def fill(self, space: str) -> None:
        """Index the space's vectors now, rather than at a later search."""

    def can_fill(self) -> bool:
        """Whether this process can write to Chroma now."""

    def retire(self, scope: Scope, edition: str) -> None:
        """Mark an edition for deletion. Call it in the transaction that replaces the edition."""

    def tidy(self) -> None:
        """Drop the vectors of retired editions, as far as they can be reached."""

    def unreached(self, scope: Scope) -> list[str]:
        """Where a user's erased vectors may remain after `tidy`, in words for the receipt."""

    def fault(self) -> str | None:
        """Why Chroma cannot be used, if the operator has to act."""

    def close(self) -> None: ...
