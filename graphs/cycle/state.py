"""The cycle's state: one typed channel for each thing that a node produces.

Channels hold plain JSON, so that any checkpointer can store them. LangGraph parses them into a `State` for each node.
"""

from datetime import UTC, datetime
from typing import Annotated, Any, Self

from langchain_core.messages import AnyMessage, BaseMessage, message_to_dict
from langgraph.channels import EphemeralValue
from pydantic import BaseModel, SkipValidation, model_validator
from typing_extensions import TypedDict

from wakeful.cognition.attention.auction import Bid
from wakeful.cognition.attention.self_state import SelfState
from wakeful.cognition.rules.verdicts import Rule, Verdict, failures
from wakeful.cognition.types.calls import ToolEvent
from wakeful.cognition.types.conflicts import Conflict
from wakeful.cognition.types.episodes import Intent, PlannedCall, Trigger
from wakeful.cognition.types.facts import Fact
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.records import Record
from wakeful.cognition.types.trace import Draft, ModelCall, Pass, Trace
from wakeful.graphs.cycle.arrival import Arrival
from wakeful.graphs.cycle.old_checkpoints import upgraded
from wakeful.graphs.cycle.prompts import DIVIDER
from wakeful.graphs.cycle.reducer import add_messages_for_any_parent

_NO_MESSAGE = Record(id="", text="", time=datetime.fromtimestamp(0, UTC), source="", trust="agent")


class Chat(TypedDict):
    """The graph's output, and its input under a host."""

    messages: Annotated[list[AnyMessage], add_messages_for_any_parent]


class MindInput(TypedDict):
    """The graph's input under a `Mind`."""

    arrival: Annotated[Arrival | None, EphemeralValue]


class Seat(Frozen):
    """A bid's place in the workspace."""

    bid: Bid
    since: int
    """The pass in which it won."""


class State(BaseModel):
    """The channels are grouped by the node that first writes them."""

    messages: Annotated[list[AnyMessage], SkipValidation, add_messages_for_any_parent] = []
    arrival: Annotated[Arrival | None, EphemeralValue] = None

    # sense
    user: str = ""
    holder: str = ""
    """The name under which this run holds the thread's lease."""
    episode: str = ""
    trigger: Trigger = Trigger(text="", thread="")
    message: Record = _NO_MESSAGE
    """The record of the trigger's text."""
    hosted: bool = False
    """The turn runs inside a LangChain agent, through the middleware."""
    retry: bool = False
    """The episode stopped early, and is being taken up again."""
    attempts: list[str] = []
    """The ids of earlier episodes on this message, if the reply is being regenerated."""
    finished: bool = False
    """The episode has its reply already, so the nodes up to `consolidate` do nothing."""
    history: list[str] = []
    """The ids of the records that the prompt shows before this turn."""
    history_is_cut: bool = False
    """The thread has older messages than those."""
    attached: list[str] = []
    """The ids of the attachments that the prompt shows, of the message and of that history."""
    tainted_history: bool = False
    conflicts: list[Conflict] = []
    self_state: SelfState = SelfState()
    revisions_left: int = 0

    # appraise
    profile: list[Fact] = []
    bids: list[Bid] = []
    failures: dict[str, str] = {}
    """The specialists that raised, with their errors."""

    # attend
    workspace: list[Seat] = []
    passes: list[Pass] = []
    """The auctions so far: one for the message, and one after each round of tool calls."""
    ignited: bool = False
    """A bid that needs a response, such as the message or an event, has won a place."""
    sources: list[str] = []
    """The ids of the records that memory has put before the model, best first."""
    read_untrusted: bool = False
    """Untrusted text came into this episode, so its reply is marked untrusted."""

    # act
    rules: list[Rule] = []
    transcript: list[dict[str, Any]] = []
    """The messages of this turn's prompt, after the history. They are only ever appended to."""
    shown_passes: int = 0
    """How many auctions the model has seen the winners of."""
    draft: str | None = None
    released: str = ""
    """The start of the reply that has been streamed. Every later draft begins with it."""
    intent: Intent = "answered"
    dissent: list[str] = []
    calls: list[PlannedCall] = []
    """The tool calls that have no result yet."""
    approvals: list[str] = []
    """The ids of their approvals that have no answer yet."""

    # execute
    results: list[ToolEvent] = []
    rounds: int = 0
    """How many rounds of tool calls have run. The setting `acting.passes` limits them."""
    round_trip: Annotated[bool, EphemeralValue] = False
    """Set for one step, so that `run_sense` can tell tool results from a new message."""

    # validate
    verdicts: list[Verdict] = []
    drafts: list[Draft] = []
    """Every draft so far, with its verdicts."""

    # any node
    path: list[str] = []
    model_calls: list[ModelCall] = []
    warnings: list[str] = []

    @model_validator(mode="before")
    @classmethod
    def _read_old_checkpoint(cls, channels: dict[str, Any]) -> dict[str, Any]:
        return channels if isinstance(channels.get("episode", ""), str) else upgraded(channels)

    @property
    def tainted(self) -> bool:
        """Whether the prompt holds untrusted text, from this turn or in the history.

        Text in the history marks the reply as untrusted only if the reply repeats it. Otherwise taint would never end.
        """
        return self.read_untrusted or self.tainted_history

    @property
    def problems(self) -> list[Verdict]:
        """What the draft failed."""
        return failures(self.verdicts)

    @property
    def unshown(self) -> list[Bid]:
        """What has won a place in the workspace since the model was last called, best first."""
        return [seat.bid for seat in self.workspace if seat.since >= self.shown_passes]

    @property
    def briefing(self) -> str:
        return str(self.transcript[0]["data"]["content"]).removesuffix(DIVIDER).strip()

    @property
    def shown(self) -> list[str]:
        """The ids of all the records that the model has been shown."""
        return [*self.sources, *self.history, *self.attached, self.message.id]

    def after(self, update: dict[str, Any]) -> Self:
        return self.model_copy(update=update)

    def transcript_with(self, *messages: BaseMessage) -> list[dict[str, Any]]:
        return [*self.transcript, *map(message_to_dict, messages)]

    def cleared(self) -> dict[str, Any]:
        """The update that empties what a turn has worked with, so that a host's thread does not keep it."""
        kept = ("messages", "arrival", "user", "holder", "episode", "trigger", "message")
        fields = State.model_fields
        return {
            name: fields[name].default for name, value in self if name not in kept and value != fields[name].default
        }

    def trace(self) -> Trace:
        return Trace(
            episode=self.episode,
            thread=self.trigger.thread,
            time=self.message.time,
            message=self.message.text,
            kind=self.trigger.kind,
            path=self.path,
            passes=self.passes,
            rules=self.rules,
            calls=self.model_calls,
            tools=self.results,
            drafts=self.drafts,
            self_state=self.self_state,
            dissent=self.dissent,
            tainted=self.tainted and self.shown_passes > 0,
            warnings=self.warnings,
        )
