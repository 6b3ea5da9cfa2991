"""The tools that are offered, and the one way that a call is run."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from pydantic import Field

from wakeful.cognition.calls import ToolCall, ToolResult
from wakeful.cognition.errors import InvalidInput, StoreError, explain
from wakeful.cognition.fences import clip_fenced
from wakeful.cognition.frozen import Frozen
from wakeful.cognition.limits import storable
from wakeful.tools.steps import Steps, TimedOut, settle
from wakeful.tools.tool import Situation, Tool


class ActingSettings(Frozen):
    enabled: bool = Field(True, description="Offer tools to the model.")
    passes: int = Field(8, ge=1, le=200, description="How many rounds of tool calls one episode may make.")
    timeout: float = Field(60, gt=0, description="Seconds that one tool call may take.")
    result_tokens: int = Field(2000, ge=100, description="How much of a result the model is shown.")


class Toolbox:
    def __init__(self, tools: Sequence[Tool], settings: ActingSettings) -> None:
        if twice := [name for name, count in Counter(tool.name for tool in tools).items() if count > 1]:
            raise InvalidInput(f"There is more than one tool called {twice[0]}. Rename yours.")
        self._tools = {tool.name: tool for tool in tools} if settings.enabled else {}
        self._settings = settings

    def schemas(self) -> list[dict[str, Any]]:
        return [tool.schema for tool in self._tools.values()]

    def is_bookkeeping(self, call: ToolCall) -> bool:
        return call.name in self._tools and self._tools[call.name].bookkeeping

    def objection(self, call: ToolCall) -> str | None:
        """Why a call cannot be run as it stands."""
        if call.name not in self._tools:
            return f"There is no tool {call.name}. The tools are: {', '.join(self._tools) or 'none'}."
        problem = call.defect or self._tools[call.name].objection(call.arguments)
        return problem and f"The arguments are wrong: {problem}. Nothing was run. Correct them and call again."

    def run(self, call: ToolCall, step: int, situation: Situation) -> Steps[ToolResult]:
        """Run a call at most once, however often its step is replayed. Whatever goes wrong becomes a result."""
        journal, episode = situation.stores.journal, situation.trace.episode
        with situation.stores.transaction():
            if earlier := journal.result(episode, step):
                return earlier
            if objection := self.objection(call):
                return ToolResult(text=objection, status="not_run")
            journal.claim(episode, step, call)
        try:
            result = yield from settle(self._tools[call.name].perform(call, situation))
        except TimedOut as error:
            result = ToolResult(text=f"Outcome unknown: {error}. It may still take effect.", status="unknown")
        except StoreError:
            raise
        except Exception as error:  # noqa: BLE001 (a boundary: the model is told)
            result = ToolResult(text=storable(f"{type(error).__name__}: {explain(error, 1000)}"), status="failed")
        result = result.model_copy(update={"text": clip_fenced(result.text, self._settings.result_tokens)})
        journal.record(episode, step, result)
        return result
