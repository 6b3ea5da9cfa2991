"""The journal of tool calls: a claim is committed before a call, and the result after."""

from wakeful.cognition.calls import ToolCall, ToolResult
from wakeful.memory.schema import journal
from wakeful.memory.scope import Scope

UNKNOWN = ToolResult(
    text="Outcome unknown: this call was started, but was interrupted. It may have taken effect. "
    "Do not repeat it. Tell the user.",
    status="unknown",
)


class Journal:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def claim(self, episode: str, step: int, call: ToolCall) -> None:
        """Claim a step, in the transaction that found it has no result."""
        row = {"episode": episode, "step": step, "tool": call.name, "arguments": call.arguments}
        self._scope.add(journal, {**row, "claimed": self._scope.now()})

    def record(self, episode: str, step: int, result: ToolResult) -> None:
        statement = self._scope.update(journal).where(journal.c.episode == episode, journal.c.step == step)
        self._scope.db.write(statement.values(result=result.model_dump(mode="json")))

    def result(self, episode: str, step: int) -> ToolResult | None:
        """What came of a step, or None if it was never claimed."""
        row = self._scope.db.row(
            self._scope.select(journal).where(journal.c.episode == episode, journal.c.step == step)
        )
        if row is None:
            return None
        return ToolResult.model_validate(row.result) if row.result else UNKNOWN
