"""The tools that a mind has, and which of them are offered."""

import copy
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from wakeful.cognition.rules.policy import ActingSettings
from wakeful.cognition.types.calls import ToolCall
from wakeful.cognition.types.errors import InvalidInput
from wakeful.cognition.types.frozen import Frozen
from wakeful.tools.adapters.mcp import Servers
from wakeful.tools.base import Tool
from wakeful.tools.lists import Lists, ReadLists


class ToolInfo(Frozen):
    name: str
    description: str
    allowed: bool
    read_only: bool
    untrusted: bool
    approval: bool


class Toolbox:
    def __init__(self, tools: Sequence[Tool], servers: Servers, lists: ReadLists, settings: ActingSettings) -> None:
        if twice := [name for name, count in Counter(tool.name for tool in tools).items() if count > 1]:
            raise InvalidInput(f"There is more than one tool called {twice[0]}. Rename yours.")
        self.settings = settings
        self.servers = servers
        self._tools = tools
        self._lists = lists
        self._background: bool | None = None

    def for_episode(self, *, background: bool) -> "Toolbox":
        """Without the tools that belong to the other kind of episode."""
        view = copy.copy(self)
        view._background = background
        return view

    def holding(self, tools: Sequence[Tool], settings: ActingSettings) -> "Toolbox":
        """Other tools under the same lists, and none of the servers'. The caller may go on adding to them."""
        view = copy.copy(self)
        view._tools, view.settings, view.servers = tools, settings, self.servers.none()
        return view

    def offered(self) -> dict[str, Tool]:
        lists = self._lists()
        return {tool.name: _marked(tool, lists) for tool in self._permitted(lists)}

    def schemas(self) -> list[dict[str, Any]]:
        return [tool.schema for tool in self._permitted(self._lists())]

    def objection(self, call: ToolCall) -> str | None:
        """Why a call cannot be run as it stands."""
        offered = self.offered()
        if call.name not in offered:
            return f"There is no tool {call.name} that you may use. The tools are: {', '.join(offered) or 'none'}."
        problem = call.defect or offered[call.name].objection(call.arguments)
        return problem and f"The arguments are wrong: {problem}. Nothing was run. Correct them and call again."

    def describe(self) -> list[ToolInfo]:
        offered, lists = self.offered(), self._lists()
        return [
            ToolInfo(
                name=tool.name,
                description=tool.schema["function"].get("description", ""),
                allowed=tool.name in offered,
                read_only=tool.traits.read_only,
                untrusted=tool.traits.untrusted,
                approval=tool.traits.approval,
            )
            for tool in (_marked(tool, lists) for tool in self._all())
        ]

    def _permitted(self, lists: Lists) -> list[Tool]:
        return [tool for tool in self._all() if lists.permit(tool.name)] if self.settings.enabled else []

    def _all(self) -> list[Tool]:
        """A server's tool never takes the place of another."""
        found: dict[str, Tool] = {}
        for tool in [*self._tools, *self.servers.tools()]:
            if self._suits_the_episode(tool):
                found.setdefault(tool.name, tool)
        return list(found.values())

    def _suits_the_episode(self, tool: Tool) -> bool:
        if self._background is None:
            return True
        return not (tool.traits.foreground if self._background else tool.traits.background)


def _marked(tool: Tool, lists: Lists) -> Tool:
    return replace(tool, traits=lists.marked(tool.name, tool.traits))
