"""The tools that a mind has, and which of them are offered."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from wakeful.cognition.calls import ToolCall
from wakeful.cognition.errors import InvalidInput
from wakeful.cognition.frozen import Frozen
from wakeful.cognition.policy import ActingSettings, listed
from wakeful.tools.lists import Lists
from wakeful.tools.mcp import Servers
from wakeful.tools.tool import Tool


class ToolInfo(Frozen):
    name: str
    description: str
    allowed: bool
    read_only: bool
    untrusted: bool
    approval: bool


class Toolbox:
    def __init__(self, tools: Sequence[Tool], servers: Servers, lists: Lists, settings: ActingSettings) -> None:
        if twice := [name for name, count in Counter(tool.name for tool in tools).items() if count > 1]:
            raise InvalidInput(f"There is more than one tool called {twice[0]}. Rename yours.")
        self.settings = settings
        self.servers = servers
        self._tools = tools
        self._lists = lists

    def offered(self) -> dict[str, Tool]:
        if not self.settings.enabled:
            return {}
        permits = self._lists.current()
        return {name: tool for name, tool in self._all().items() if permits(name)}

    def schemas(self) -> list[dict[str, Any]]:
        return [tool.schema for tool in self.offered().values()]

    def objection(self, call: ToolCall) -> str | None:
        """Why a call cannot be run as it stands."""
        offered = self.offered()
        if call.name not in offered:
            return f"There is no tool {call.name} that you may use. The tools are: {', '.join(offered) or 'none'}."
        problem = call.defect or offered[call.name].objection(call.arguments)
        return problem and f"The arguments are wrong: {problem}. Nothing was run. Correct them and call again."

    def describe(self) -> list[ToolInfo]:
        offered = self.offered()
        return [
            ToolInfo(
                name=name,
                description=tool.schema["function"].get("description", ""),
                allowed=name in offered,
                read_only=tool.traits.read_only,
                untrusted=tool.traits.untrusted,
                approval=tool.traits.approval,
            )
            for name, tool in self._all().items()
        ]

    def _all(self) -> dict[str, Tool]:
        """By name. A server's tool never takes the place of another."""
        found: dict[str, Tool] = {}
        for tool in [*self._tools, *self.servers.tools()]:
            found.setdefault(tool.name, self._as_configured(tool))
        return found

    def _as_configured(self, tool: Tool) -> Tool:
        marks = {name: True for name in ("approval", "untrusted") if listed(tool.name, getattr(self.settings, name))}
        return replace(tool, traits=replace(tool.traits, **marks)) if marks else tool
