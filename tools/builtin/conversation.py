"""The built-in tools that steer the conversation."""

from pydantic import Field

from wakeful.cognition.types.calls import ToolResult
from wakeful.cognition.types.frozen import Frozen
from wakeful.tools.base import Situation, ToolFailure, builtin
from wakeful.tools.builtin.proposals import propose, unbacked

HELD = ToolResult(text="This reaches the user only if it is your last step. If more steps follow, call it again.")


class Question(Frozen):
    question: str = Field(pattern=r"\S")


@builtin(Question, bookkeeping=True)
def ask_user(arguments: Question, situation: Situation) -> ToolResult:
    """End the turn with a question."""
    return HELD


class Refusal(Frozen):
    reason: str = Field(pattern=r"\S", description="Shown to the user.")


@builtin(Refusal, bookkeeping=True)
def refuse(arguments: Refusal, situation: Situation) -> ToolResult:
    """Decline what is harmful or impossible."""
    return HELD


@builtin(Question, foreground=True)
def deliberate(arguments: Question, situation: Situation) -> ToolResult:
    """Weigh a hard decision from three perspectives. It is slow."""
    if situation.deliberate is None or any(call.role == "think" for call in situation.log.calls):
        raise ToolFailure("You have deliberated already.")
    return ToolResult(text=situation.deliberate(arguments.question))


class NewRule(Frozen):
    rule: str = Field(description='Such as "Never use more than 50 words".')
    standing: bool = Field(True, description="False for this reply only.")


@builtin(NewRule, bookkeeping=True)
def add_rule(arguments: NewRule, situation: Situation) -> ToolResult:
    """Keep the user's new rule for your replies."""
    if unbacked([arguments.rule], situation, whole_sentences=True):
        return propose("add_rule", arguments.model_copy(update={"standing": True}), "rule", situation)
    rule = situation.stores.rules.add(
        arguments.rule,
        episode=None if arguments.standing else situation.trace.episode,
        origin="tool",
        sources=[situation.message.id],
    )
    return ToolResult(text=f"Added. {'It is checked.' if rule.checked else 'Nothing checks it, so keep it yourself.'}")
