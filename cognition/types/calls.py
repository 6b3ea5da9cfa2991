"""Tool calls, their results, and their entries in the journal."""

import json
from datetime import datetime
from typing import Any, Literal

from pydantic import Field

from wakeful.cognition.types.attachments import Picture
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.trust import Trust


class ToolCall(Frozen):
    id: str
    name: str
    arguments: dict[str, Any]
    defect: str | None = None
    """Why the arguments cannot be used, such as that they were cut off."""

    def __str__(self) -> str:
        return f"{self.name}({json.dumps(self.arguments, ensure_ascii=False)})"


class ToolResult(Frozen):
    text: str
    status: Literal["ok", "failed", "not_run", "unknown"] = "ok"
    trust: Trust = "agent"
    sources: tuple[str, ...] = ()
    """The ids of the records that it shows."""
    pictures: tuple[Picture, ...] = Field((), exclude=True)
    """The pictures that the tool returned. The executor stores them with the output's record."""
    pictured: tuple[str, ...] = ()
    """The ids of the records whose pictures it shows."""
    must_be_read: bool = False
    """The outcome is not what the model expects, so a reply that it wrote along with the call is not used."""


class ToolEvent(Frozen):
    call: ToolCall
    result: ToolResult


CLOSED = ToolResult(text="Not run: the turn was closed first.", status="not_run")
UNKNOWN = ToolResult(
    text="Outcome unknown: this call was started, but was interrupted. It may have taken effect. "
    "Do not repeat it. Tell the user.",
    status="unknown",
)


class Action(Frozen):
    """A call in the journal."""

    id: str
    episode: str
    tool: str
    arguments: dict[str, Any]
    time: datetime
    status: Literal["running", "ok", "failed", "not_run", "unknown"]
    expected: str | None
    probability: float | None
    """How likely the expectation was thought to be, before the call."""
    met: bool | None

    @property
    def call(self) -> ToolCall:
        return ToolCall(id=self.id, name=self.tool, arguments=self.arguments)
