"""What starts an episode, and the tool calls that the model plans in it. Both are stored before they are acted on."""

from typing import Any, Literal

from wakeful.cognition.types.calls import ToolCall
from wakeful.cognition.types.frozen import Frozen

Kind = Literal["message", "event", "goal", "job", "errand"]
"""A user's message, or background work: the waiting events, a goal, a job, or another errand such as a conflict."""
Intent = Literal["answered", "asked", "declined", "withheld", "pass_limit", "silence"]
"""How the turn means to end."""


class Trigger(Frozen):
    """What starts an episode. It is stored, so a retry has all that the first try had."""

    kind: Kind = "message"
    text: str
    thread: str
    goal: str | None = None
    """The id of the goal, if that is the kind."""
    job: str | None = None
    """The id of the job, if that is the kind."""
    instructions: str = ""
    """The host's system messages. They hold for this turn, and are not recalled."""
    deliberate: bool = False

    @property
    def in_background(self) -> bool:
        return self.kind != "message"


class PlannedCall(ToolCall):
    step: int
    """The call's number in its episode. That and the episode's id are its key in the journal."""
    approval: str | None = None
    """The id of the approval that it needs."""
    clean: dict[str, Any] | None = None
    """The arguments that the model gave on a second look, without untrusted text. They replace `arguments`."""
    refusal: str | None = None
    """Why it will not be run, such as that its arguments are wrong. The model reads this as its result."""


class Plan(Frozen):
    """One response of the model that calls tools. A turn that is resumed replays it, and calls no model."""

    round: int
    message: dict[str, Any]
    """The whole `AIMessage`, since a provider wants its thinking blocks back."""
    calls: list[PlannedCall]
    draft: str | None
    intent: Intent
    sources: list[str]
    """The ids of the records that the model had been shown."""
    read_untrusted: bool
    tainted_history: bool
