"""The built-in tools that steer the conversation."""

from pydantic import Field

from wakeful.cognition.types.calls import ToolResult
from wakeful.cognition.types.frozen import Frozen
from wakeful.tools.base import Situation, ToolFailure, builtin

HELD = ToolResult(text="This reaches the user only if it is your last step. If more steps follow, call it again.")


class Question(Frozen):
    question: str = Field(pattern=r"\S")


@builtin(Question, bookkeeping=True)
def ask_user(arguments: Question, situation: Situation) -> ToolResult:
    """End the turn with a question."""
    return HELD


class Refusal(Frozen):
    reason: str = Field(pattern=r"\S")


@builtin(Refusal, bookkeeping=True)
def refuse(arguments: Refusal, situation: Situation) -> ToolResult:
    """Decline what is harmful or impossible, and say why."""
    return HELD


@builtin(Question, foreground=True)
def deliberate(arguments: Question, situation: Situation) -> ToolResult:
    """Weigh a hard decision from three sides. It is slow."""
    if situation.deliberate is None or any(call.role == "think" for call in situation.log.calls):
        raise ToolFailure("You have deliberated already.")
    return ToolResult(text=situation.deliberate(arguments.question))
