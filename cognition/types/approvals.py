"""`Approval`: a tool call or proposal that waits for a person's yes or no."""

import json
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, Literal

from wakeful.cognition.language.yes_no import is_yes
from wakeful.cognition.types.calls import ToolCall
from wakeful.cognition.types.frozen import Frozen

Decision = Literal["pending", "approved", "rejected", "expired"]
PROPOSAL_LIFE = timedelta(days=14)
REQUEST = "I need your approval to "
"""The opening words of every request for approval."""
_WHAT_IT_DOES = {
    "remember": "change a fact",
    "forget": "erase something",
    "add_rule": "keep a rule",
    "learn_procedure": "keep a skill",
    "add_goal": "take on a goal",
    "set_timer": "set a reminder",
    "cancel_timer": "cancel a reminder",
    "add_task": "add a task",
    "set_task": "change a task",
}


class Approval(Frozen):
    id: str
    kind: Literal["call", "proposal"]
    """A call pauses its turn until it is answered. A proposal, such as of a rule or a skill, does not."""
    episode: str
    thread: str
    tool: str
    arguments: dict[str, Any]
    reason: str
    status: Decision
    time: datetime

    @property
    def is_relayed(self) -> bool:
        """Whether an agent outside the cycle proposed it. Then its `episode` is empty."""
        return not self.episode

    @property
    def call(self) -> ToolCall:
        return ToolCall(id=self.id, name=self.tool, arguments=self.arguments)


def request_for(approvals: Sequence[Approval], *, exact: bool = True, asks: bool = True) -> str:
    """The text that asks for approval. The arguments are in a code block, so that no client renders them."""
    lines = []
    for each in approvals:
        lines.append(f"{REQUEST}{what_it_does(each)}: {each.reason}.")
        if exact and each.arguments:
            is_whole = each.kind == "call"  # a proposal's empty arguments are only its tool's defaults
            shown = {name: value for name, value in each.arguments.items() if is_whole or value not in (None, [])}
            given = (f"{_literal(name)[1:-1]}: {_literal(value)}" for name, value in shown.items())
            lines += ["```", *(f"  {line}" for line in given), "```"]
    return "\n".join([*lines, "Shall I go ahead? Answer yes or no."] if asks else lines)


def what_it_does(approval: Approval) -> str:
    if approval.tool == "set_timer" and approval.arguments.get("id"):
        return "change a timer"
    if approval.tool == "set_timer" and approval.arguments.get("run"):
        return "set a job"
    return _WHAT_IT_DOES.get(approval.tool, f"run {approval.tool}")


def _literal(value: object) -> str:
    """As JSON on one line, with invisible characters escaped."""
    text = json.dumps(value, ensure_ascii=False).replace("```", "`\\u0060`")
    return "".join(each if each.isprintable() else json.dumps(each)[1:-1] for each in text)


def says_yes(answer: object) -> bool:
    """Whether the value that an interrupt was resumed with approves. An unclear value does not."""
    if isinstance(answer, dict):
        return says_yes(answer.get("approved", answer.get("type")))
    return answer is True or (isinstance(answer, str) and is_yes(answer))
