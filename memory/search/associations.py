"""The entity graph."""

from collections.abc import Sequence

from pydantic import Field

from wakeful.cognition.frozen import Frozen
from wakeful.cognition.records import Record
from wakeful.memory.scope import Scope


class AssociationSettings(Frozen):
    enabled: bool = Field(True, description="Link entities, learn from use, and spread activation in recall.")


class Associations:
    def __init__(self, scope: Scope, settings: AssociationSettings) -> None:
        self._scope = scope
        self._settings = settings

    def learn(self, episode: str, message: Record, reply: str, sources: Sequence[Record]) -> None: ...

    def feedback(self, episode: str, *, helpful: bool) -> None: ...

    def fade(self) -> tuple[int, int]:
        return 0, 0
