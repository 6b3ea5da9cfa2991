"""`Approval`: a tool call or proposal that waits for a person's yes or no."""

from datetime import datetime
from typing import Any, Literal

from wakeful.cognition.language.statements import is_yes
from wakeful.cognition.types.calls import ToolCall
from wakeful.cognition.types.frozen import Frozen

Decision = Literal["pending", "approved", "rejected"]


class Approval(Frozen):
    id: str
    kind: Literal["call", "proposal"]
    """A call holds up its turn. A proposal, of a rule or a skill, only waits."""
    episode: str
    thread: str
    tool: str
    arguments: dict[str, Any]
    reason: str
    status: Decision
    time: datetime

    @property
    def call(self) -> ToolCall:
        return ToolCall(id=self.id, name=self.tool, arguments=self.arguments)


def says_yes(answer: object) -> bool:
    """Whether the value that an interrupt was resumed with approves. Whatever is unclear does not."""
    if isinstance(answer, dict):
        return says_yes(answer.get("approved", answer.get("type")))
    return answer is True or (isinstance(answer, str) and is_yes(answer))
