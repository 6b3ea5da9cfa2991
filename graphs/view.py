"""What a specialist sees."""

from collections.abc import Callable, Iterable
from datetime import datetime
from functools import cached_property

from wakeful.cognition.attention import Bid
from wakeful.cognition.cues import cue
from wakeful.cognition.records import Hit, Record
from wakeful.cognition.trust import USER
from wakeful.graphs.episode import Episode
from wakeful.graphs.mechanisms import Mechanisms
from wakeful.memory.home import Stores


class View:
    """A read-only view of the episode and the user's memory."""

    def __init__(self, episode: Episode, stores: Stores, settings: Mechanisms) -> None:
        self._episode = episode
        self._stores = stores
        self._settings = settings

    @property
    def user(self) -> str:
        return self._stores.scope.user

    @property
    def now(self) -> datetime:
        return self._stores.scope.now()

    @property
    def message(self) -> Record:
        """The message that began the episode."""
        return self._episode.message

    @property
    def first_pass(self) -> bool:
        """False when the cycle has come round again with tool results."""
        return not self._episode.trace.passes

    @cached_property
    def cue(self) -> str:
        """The part of the message that is worth searching for."""
        earlier = [r.text for r in self._stores.records.get(self._episode.history[-2:]) if r.speaker == USER]
        return cue(self.message.text, earlier[-1] if earlier else "")

    @property
    def places(self) -> int:
        """How many items the workspace holds."""
        return self._settings.attention.items

    def recall(self, query: str, k: int = 10) -> list[Hit]:
        """Search memory, apart from what the prompt shows anyway, and earlier askings of the same question."""
        skip = [self.message.id, *self._episode.history, *self._stores.episodes.askings(self.message)]
        hits = self._stores.recall.search(query, k, skip=skip)
        if self._stores.vectors.embedding.wanted:
            self._episode.trace.warn(self._stores.recall.shortfall)
        return hits


Specialist = Callable[[View], Iterable[Bid]]
