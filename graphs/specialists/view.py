"""What a specialist sees."""

from collections.abc import Callable, Iterable
from datetime import datetime
from functools import cached_property

from wakeful.cognition.attention.auction import Bid
from wakeful.cognition.attention.self_state import SelfState
from wakeful.cognition.language.cues import cue
from wakeful.cognition.types.conflicts import Conflict
from wakeful.cognition.types.records import Hit, Record
from wakeful.cognition.types.trust import USER
from wakeful.graphs.cycle.episode import Episode
from wakeful.graphs.settings import Mechanisms
from wakeful.memory.home import Stores


class View:
    """A read-only view of the episode and the user's memory."""

    def __init__(self, episode: Episode, stores: Stores, settings: Mechanisms) -> None:
        self._episode = episode
        self.stores = stores
        """For the built-in specialists. It is not part of the public interface."""
        self._found: dict[str, tuple[int, list[Hit]]] = {}
        self._settings = settings

    @property
    def user(self) -> str:
        return self.stores.scope.user

    @property
    def now(self) -> datetime:
        return self.stores.scope.now()

    @property
    def message(self) -> Record:
        """The message that began the episode."""
        return self._episode.message

    @property
    def errand(self) -> str | None:
        """What a background episode is about. None in a turn with the user."""
        return self._episode.errand

    @property
    def goal(self) -> str | None:
        return self._episode.goal

    @property
    def self_state(self) -> SelfState:
        return self._episode.trace.self_state

    @property
    def first_pass(self) -> bool:
        """False when the cycle has come round again with tool results."""
        return not self._episode.trace.passes

    @cached_property
    def cue(self) -> str:
        """The part of the message that is worth searching for."""
        if self._episode.is_about_events:
            return " ".join(record.text[:300] for record, _ in self.stores.events.waiting(3))
        return cue(self.message.text, self._previous)

    def _previous(self) -> str:
        earlier = [r.text for r in self.stores.records.get(self._episode.history[-2:]) if r.speaker == USER]
        return earlier[-1] if earlier else ""

    @property
    def places(self) -> int:
        """How many items the workspace holds."""
        return self._settings.attention.items

    def recall(self, query: str, k: int = 10) -> list[Hit]:
        """Search memory, apart from what the prompt shows anyway, and earlier askings of the same question."""
        if query not in self._found or self._found[query][0] < k:
            skip = [*self.in_prompt, *self._events_in_hand, *self.stores.episodes.askings(self.message)]
            found = self.stores.recall.search(query, k, skip=skip)
            hits = self.stores.ledger.marked(found.hits)
            self._found[query] = k, [h.model_copy(update={"excerpt": h.shown}) if h.superseded else h for h in hits]
            if self.stores.vectors.embedding.wanted:
                self._episode.trace.warn(found.shortfall)
        return self._found[query][1][:k]

    @property
    def recalled(self) -> list[Hit]:
        """The best hits for the cue, or none if recall is switched off."""
        return self.recall(self.cue) if self._settings.recall.enabled else []

    @property
    def in_prompt(self) -> list[str]:
        """The ids of the records that the prompt shows anyway."""
        return [self.message.id, *self._episode.history]

    @property
    def _events_in_hand(self) -> list[str]:
        return [record.id for record, _ in self.stores.events.waiting(100)] if self._episode.is_about_events else []

    @property
    def conflicts(self) -> list[Conflict]:
        return self._episode.conflicts


Specialist = Callable[[View], Iterable[Bid]]
