"""The episode in flight, which each phase reads and moves on. It travels through the graph as plain JSON."""

from typing import Any, Literal

from langchain_core.messages import BaseMessage, ToolMessage, message_to_dict
from pydantic import BaseModel

from wakeful.cognition.attention.auction import Bid
from wakeful.cognition.rules.verdicts import Verdict, failures
from wakeful.cognition.types.calls import ToolCall, ToolResult
from wakeful.cognition.types.conflicts import Conflict
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.records import HEARTBEAT, Record
from wakeful.cognition.types.trace import ToolEvent, Trace
from wakeful.graphs import background

_CONTEXT = ("memory", "fact", "skill", "summary", "conflict", "timers", "alarm")


class _State(dict[str, Any]):
    """An episode as plain JSON, which within one process still knows the object and so need not be parsed again."""

    episode: "Episode | None" = None


class Seat(Frozen):
    """A place in the workspace."""

    bid: Bid
    since: int
    """The pass in which it was won."""


class Episode(BaseModel):
    message: Record
    trace: Trace
    finished: bool = False
    """It has its reply already, so there is nothing left to do but return it."""

    instructions: str = ""
    """The host's system messages. They hold for this turn, and are no record."""
    history: list[str] = []
    """The ids of the records that the prompt shows before this turn."""
    conflicts: list[Conflict] = []
    bids: list[Bid] = []
    failures: dict[str, str] = {}
    workspace: list[Seat] = []
    transcript: list[dict[str, Any]] = []
    """The messages of this turn's prompt. They are only ever appended to."""
    shown_passes: int = 0
    pending: list[ToolCall] = []
    """Calls that the model has made and that have no result yet."""
    approvals: dict[int, str] = {}
    """The id of the approval that a step needs."""
    unanswered: list[str] = []
    refused: dict[int, str] = {}
    """Steps that could not be run when they were planned, and so were never put to the policy, with the reason."""
    rounds: int = 0

    draft: str | None = None
    intent: Literal["answered", "asked", "declined", "withheld", "pass_limit", "silence"] = "answered"
    revisions_left: int = 0
    tainted_history: bool = False
    deliberate: bool = False
    may_be_silent: bool = False
    """An empty reply is no fault, as a host's agent may end with a tool's work."""

    @property
    def id(self) -> str:
        return self.trace.episode

    @property
    def thread(self) -> str:
        return self.trace.thread

    @property
    def errand(self) -> str | None:
        """What a background episode is about. None in a turn with the user."""
        return background.errand_of(self.thread) if self.message.source == HEARTBEAT else None

    @property
    def goal(self) -> str | None:
        return None if self.errand in (background.EVENTS, background.OTHER) else self.errand

    @property
    def is_about_events(self) -> bool:
        return self.errand == background.EVENTS

    @property
    def briefing(self) -> str:
        return str(self.transcript[0]["data"]["content"])

    @property
    def ignited(self) -> bool:
        """Memories and the like only go along with something that asks for a response."""
        return any(entry.bid.kind not in _CONTEXT for entry in self.trace.winners)

    @property
    def problems(self) -> list[Verdict]:
        """What the last draft failed."""
        return failures(self.trace.drafts[-1].verdicts) if self.trace.drafts and self.intent != "silence" else []

    @property
    def sources(self) -> list[str]:
        """The ids of the records that memory has put before the model, best first."""
        won = [source for entry in self.trace.winners if entry.bid.kind != "message" for source in entry.bid.sources]
        found = [source for event in self.trace.tools for source in event.result.sources]
        return list(dict.fromkeys(won + found))

    @property
    def read_untrusted(self) -> bool:
        """Untrusted text came into this episode, so its reply is marked untrusted."""
        trusts = [entry.bid.trust for entry in self.trace.winners] + [e.result.trust for e in self.trace.tools]
        return "untrusted" in trusts

    @property
    def tainted(self) -> bool:
        """A marked reply in the history taints too. It does not mark the next reply, so taint comes to an end."""
        return self.read_untrusted or self.tainted_history

    def as_state(self, *, written_out: bool = True) -> dict[str, Any]:
        """Unless it is `written_out` it looks empty, and is good only for the next node in this process."""
        state = _State(self.model_dump(mode="json") if written_out else {})
        state.episode = self
        return state

    @classmethod
    def of(cls, state: Any, *, to_change: bool = False) -> "Episode":
        """The episode that a graph's state holds. Whoever changes it takes it, so a repeated node starts afresh."""
        if not isinstance(state, _State) or (episode := state.episode) is None:
            return cls.model_validate(state)
        if to_change:
            state.episode = None
        return episode

    def become(self, other: "Episode") -> None:
        for name, value in other:
            setattr(self, name, value)

    def append(self, message: BaseMessage) -> None:
        self.transcript.append(message_to_dict(message))

    def answer(self, call: ToolCall, result: ToolResult) -> None:
        """Give a call its result."""
        status: Literal["success", "error"] = "success" if result.status == "ok" else "error"
        self.append(ToolMessage(result.text, tool_call_id=call.id, name=call.name, status=status))
        self.trace.tools.append(ToolEvent(call=call, result=result))
