"""`View`: the argument that a specialist is called with."""

from collections.abc import Callable, Iterable
from datetime import datetime
from functools import cached_property
from typing import Any

from wakeful.cognition.attention.auction import Bid
from wakeful.cognition.attention.self_state import SelfState
from wakeful.cognition.language.cues import cue, requests_beside
from wakeful.cognition.types.conflicts import Conflict
from wakeful.cognition.types.episodes import Trigger
from wakeful.cognition.types.records import EVENT, URGENT, Hit, Record
from wakeful.cognition.types.trace import Log
from wakeful.cognition.types.trust import ASSISTANT, USER
from wakeful.graphs.cycle.state import State
from wakeful.graphs.settings import Mechanisms
from wakeful.graphs.specialists.knowledge import Knowledge
from wakeful.memory.home import Stores
from wakeful.memory.stores.episodes import reply_id
from wakeful.tools.sensors.own import with_own
from wakeful.tools.sensors.settings import SensorSettings


class View:
    """A read-only view of the episode and the user's memory."""

    def __init__(
        self,
        state: State,
        stores: Stores,
        settings: Mechanisms,
        log: Log,
        *,
        has_model: bool,
        room: Callable[[], int] | None = None,
    ) -> None:
        self.room = room or (lambda: settings.attention.tokens)
        """Gives the number of tokens that the workspace holds."""
        self.has_model = has_model
        self._state = state
        self._log = log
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
        return self._state.message

    @property
    def trigger(self) -> Trigger:
        """What started the episode: its `kind`, `text` and `thread`."""
        return self._state.trigger

    @property
    def errand(self) -> str | None:
        """For self-started background work: "events", a goal's id or "errand". None for a message or a job."""
        return {"event": "events", "goal": self.goal, "errand": "errand"}.get(self.trigger.kind)

    @property
    def goal(self) -> str | None:
        return self.trigger.goal

    @property
    def self_state(self) -> SelfState:
        return self._state.self_state

    @property
    def first_pass(self) -> bool:
        """False when the cycle has come round again with tool results."""
        return not self._state.passes

    @cached_property
    def cue(self) -> str:
        """The part of the message that is worth searching for."""
        if self.trigger.kind == "event":
            return " ".join(record.text[:300] for record, _ in self.events[:3])
        return cue(self.message.text, *self.last_exchange())

    @cached_property
    def cues(self) -> list[str]:
        """Any short requests that stand beside a long text, and then the `cue`."""
        return [*(() if self.errand else requests_beside(self.message.text)), self.cue]

    def last_exchange(self) -> tuple[str, str]:
        """The user's previous message on the thread, and the reply to it."""
        if self.trigger.job:  # its history is its own last notice, which its text does not answer
            return "", ""
        said = {record.speaker: record.text for record in self.stores.records.get(self._state.history[-2:])}
        return said.get(USER, ""), said.get(ASSISTANT, "")

    @cached_property
    def knowledge(self) -> Knowledge:
        """For the built-in specialists. It is not part of the public interface."""
        return Knowledge(self.stores, self._settings, self.cues)

    @property
    def has_history(self) -> bool:
        """Whether the prompt shows earlier messages. With no model it never does."""
        return bool(self._state.history)

    @property
    def episode(self) -> str:
        return self._state.episode

    @property
    def places(self) -> int:
        """How many items the workspace holds."""
        return self._settings.attention.items

    @property
    def sensors(self) -> SensorSettings:
        return with_own(self._settings.sensors, self.stores.connections)

    def recall(self, query: str, k: int = 10) -> list[Hit]:
        """Search memory, skipping records that are already in the prompt and earlier copies of the same question."""
        if query not in self._found or self._found[query][0] < k:
            skip = [*self.in_prompt, *self._events_in_hand, *self.stores.episodes.askings(self.message)]
            skip += map(reply_id, self._state.attempts)
            found = self.stores.recall.search(query, k, skip=skip)
            hits = self.stores.ledger.marked(found.hits)
            self._found[query] = k, [hit.model_copy(update={"excerpt": hit.shown}) for hit in hits]
            if self.stores.vectors.embedding.wanted:
                self._log.warn(found.shortfall if self.trigger.in_background else self.stores.recall.warning(found))
        return self._found[query][1][:k]

    @property
    def recalled(self) -> list[Hit]:
        """The best hits for the cue, or none if recall is switched off."""
        return self.recall(self.cue) if self._settings.recall.enabled else []

    @property
    def in_prompt(self) -> list[str]:
        """The ids of the records that the prompt shows anyway."""
        return [self.message.id, *self._state.history, *self._state.attached]

    @property
    def _events_in_hand(self) -> list[str]:
        return [record.id for record, _ in self.events[:100]] if self.trigger.kind == "event" else []

    @cached_property
    def events(self) -> list[tuple[Record, float]]:
        """The waiting events with their urgency. Unless the episode was started by events, only the urgent ones."""
        if not (self.trigger.kind == "event" and self.first_pass):
            return self.stores.events.waiting(1000, URGENT)
        waiting = self.stores.events.waiting(1000)
        # An episode that is taken up again must see its own events, though they may have been dismissed since.
        own = [record for record in self.stores.records.get(self._state.sources) if record.source.startswith(EVENT)]
        return waiting + [(record, 0) for record in own if record not in dict(waiting)]

    @property
    def conflicts(self) -> list[Conflict]:
        return self._state.conflicts


Specialist = Callable[[View], Iterable[Bid]]


def quoting(record: Record, text: str, salience: float, kind: str = "memory", **weights: Any) -> Bid:
    """A bid that shows `text` from a record, with the record's date, speaker and trust."""
    origin = record.model_dump(include={"trust", "time", "speaker"})
    origin["is_excerpt"] = len(text) < len(record.text) and kind != "preference"
    return Bid(kind=kind, text=text, salience=round(salience, 3), sources=(record.id,), **origin, **weights)
