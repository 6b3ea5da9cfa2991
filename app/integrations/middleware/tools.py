"""The tools of an agent's turn: its own, and those that the mind adds."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool

from wakeful.cognition.rules.policy import ActingSettings
from wakeful.cognition.types.calls import ToolCall, ToolResult
from wakeful.cognition.types.errors import InvalidInput
from wakeful.tools.adapters.langchain import traits_of
from wakeful.tools.base import Perform, Situation, Tool
from wakeful.tools.builtin import builtin_tools
from wakeful.tools.builtin.conversation import ask_user, refuse
from wakeful.tools.registry import Toolbox

_STEERING = (ask_user, refuse)
"""Never offered, since the agent decides how its turn ends."""


def chosen_tools(choice: bool | Sequence[str]) -> list[str]:
    """The names of the mind's tools that the middleware's `tools` argument stands for."""
    every = builtin_tools(recall=True, facts=True, skills=True, rules=True, goals=True, deliberation=False)
    names = [tool.name for tool in every if not (tool.traits.background or tool in _STEERING)]
    if isinstance(choice, bool):
        return names if choice else []
    if isinstance(choice, str) or not all(name in names for name in choice):
        raise InvalidInput(f"`tools` is True, False, or a list of some of these names: {', '.join(names)}.")
    return list(choice)


def _left_to_the_host(call: ToolCall, situation: Situation) -> ToolResult:
    raise AssertionError(f"Only the agent can run {call.name}.")


class HostTools:
    """The agent's tools, as the mind's policy sees them. `perform` runs the agent's current call, if there is one."""

    def __init__(self, given: Sequence[BaseTool | dict[str, Any]] = (), perform: Perform = _left_to_the_host) -> None:
        self._perform = perform
        self._tools = [self._adopt(convert_to_openai_tool(t), t.metadata) for t in given if isinstance(t, BaseTool)]

    def toolbox(self, own: Toolbox, settings: ActingSettings, ours: Collection[str]) -> Toolbox:
        """The agent's tools and our chosen ones.

        Only internal tools are added, so the agent gains no outside access.
        """
        offered, wanted = own.offered().values(), set(ours) - {tool.name for tool in self._tools}
        self._tools += [tool for tool in offered if tool.traits.internal and tool.name in wanted]
        return own.holding(self._tools, settings.model_copy(update={"enabled": True}))

    def expect(self, names: Iterable[str]) -> None:
        """Add any of these tools that we were not shown, with default traits.

        Another middleware may have added them.
        """
        known = {tool.name for tool in self._tools}
        self._tools += [self._adopt({"function": {"name": name}}, None) for name in set(names) - known]

    @property
    def untrusted(self) -> set[str]:
        return {tool.name for tool in self._tools if tool.traits.untrusted}

    def is_ours(self, name: str) -> bool:
        return any(tool.name == name and tool.traits.internal for tool in self._tools)

    def _adopt(self, schema: dict[str, Any], marks: dict[str, Any] | None) -> Tool:
        return Tool(schema, lambda arguments: None, self._perform, traits_of(marks), (marks or {}).get("expect"))
