"""A trace records all that happened in one episode: nodes, bids, prompts, tool calls and drafts."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, computed_field

from wakeful.cognition.attention.auction import Entry
from wakeful.cognition.attention.self_state import SelfState
from wakeful.cognition.rules.verdicts import Rule, Verdict
from wakeful.cognition.types.calls import ToolCall, ToolEvent
from wakeful.cognition.types.episodes import Kind
from wakeful.cognition.types.errors import BudgetExceeded, ModelError, Paused
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.replies import Outcome

Role = Literal["act", "think", "judge"]
StopReason = Literal[
    "answered",
    "asked",
    "declined",
    "withheld",
    "revision_limit",
    "pass_limit",
    "superseded",
    "cancelled",
    "awaiting_approval",
    "model_error",
    "budget_exceeded",
    "interrupted",
    "paused",
    "silence",
    "rested",
    "call_limit",
]


def stop_reason_for(error: BaseException) -> StopReason:
    reasons: dict[type, StopReason] = {ModelError: "model_error", BudgetExceeded: "budget_exceeded", Paused: "paused"}
    return reasons.get(type(error), "interrupted")


class Message(Frozen):
    role: str
    text: str
    calls: tuple[ToolCall, ...] = ()


class ModelCall(Frozen):
    """One request to a model, exactly as it was sent."""

    role: Role
    model: str
    prompt: tuple[Message, ...]
    tools: tuple[dict[str, Any], ...]
    response: Message | None = None
    error: str | None = None
    input_tokens: int = 0
    output_tokens: int = 0
    """Of a call that failed or has no answer, these are what the daily cap counted: the most that it could cost."""
    unfinished: str = ""
    """What the user had been shown of the answer when they stopped it."""


class Pass(Frozen):
    """One auction."""

    entries: tuple[Entry, ...]
    failures: dict[str, str]
    """The specialists that raised, with their errors."""


class Draft(Frozen):
    text: str
    verdicts: tuple[Verdict, ...]


class Log(BaseModel):
    """The part of a trace that the gateway and the tools append to, so that it is there even if the work fails."""

    calls: list[ModelCall] = []
    warnings: list[str] = []

    def amend(self, call: ModelCall, **changes: object) -> ModelCall:
        amended = call.model_copy(update=changes)
        self.calls[next(at for at, each in enumerate(self.calls) if each is call)] = amended
        return amended

    def warn(self, warning: str | None) -> None:
        if warning and warning not in self.warnings:
            self.warnings.append(warning)


class Trace(Log):
    episode: str
    thread: str
    time: datetime
    message: str
    kind: Kind | None = None
    """What started a turn. None for sleep, thought and deliberation."""
    path: list[str] = []
    """The nodes that ran, in order."""
    passes: list[Pass] = []
    rules: list[Rule] = []
    tools: list[ToolEvent] = []
    drafts: list[Draft] = []
    self_state: SelfState = SelfState()
    dissent: list[str] = []
    """The positions that lost in deliberation."""
    tainted: bool = False
    """The model was shown untrusted text."""
    reply: str | None = None
    outcome: Outcome | None = None
    stop_reason: StopReason | None = None
    error: str | None = None
    """What stopped an episode that did not finish."""

    @property
    def winners(self) -> list[Entry]:
        return [entry for auction in self.passes for entry in auction.entries if entry.won]

    @property
    def losers(self) -> list[Entry]:
        return [entry for auction in self.passes for entry in auction.entries if not entry.won]

    @property
    def prompt(self) -> str:
        """The last prompt that asked for a reply, as text. `calls` has every prompt, message by message."""
        last = next((call.prompt for call in reversed(self.calls) if call.role == "act"), ())
        return "\n\n".join("\n".join([f"[{message.role}]", message.text, *map(str, message.calls)]) for message in last)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def revisions(self) -> int:
        return self.path.count("reflect")

    @computed_field  # type: ignore[prop-decorator]
    @property
    def tokens(self) -> int:
        return sum(call.input_tokens + call.output_tokens for call in self.calls)
