"""A call of a tool, and what came of it."""

import json
from typing import Any, Literal

from wakeful.cognition.frozen import Frozen
from wakeful.cognition.trust import Trust


class ToolCall(Frozen):
    id: str
    name: str
    arguments: dict[str, Any]
    defect: str | None = None
    """Why the arguments cannot be believed, such as that they were cut off."""

    def __str__(self) -> str:
        return f"{self.name}({json.dumps(self.arguments, ensure_ascii=False)})"


class ToolResult(Frozen):
    text: str
    status: Literal["ok", "failed", "not_run", "unknown"] = "ok"
    trust: Trust = "agent"
    sources: tuple[str, ...] = ()
    """The ids of the records that it shows."""
