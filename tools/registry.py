"""`Toolbox`: a mind's tools, filtered by the allow and deny lists and by the kind of episode."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from wakeful.cognition.rules.policy import ActingSettings, listed
from wakeful.cognition.types.calls import ToolCall
from wakeful.cognition.types.errors import InvalidInput
from wakeful.cognition.types.frozen import Frozen
from wakeful.tools.adapters.mcp import Servers
from wakeful.tools.base import Tool


@dataclass(frozen=True)
class ToolLists:
    """The tool lists of `config.toml` and of the caller's settings. Where the two differ, the stricter wins."""

    layers: tuple[ActingSettings, ...]

    def permit(self, name: str) -> bool:
        return all(listed(name, layer.allow) and not listed(name, layer.deny) for layer in self.layers)

    def marked(self, tool: Tool) -> Tool:
        """The tool, with the traits that the lists add to its own."""
        name, traits = tool.name, tool.traits
        approval = any(listed(name, layer.approval) for layer in self.layers)
        untrusted = any(listed(name, layer.untrusted) for layer in self.layers)
        traits = replace(traits, approval=traits.approval or approval, untrusted=traits.untrusted or untrusted)
        return replace(tool, traits=traits)


class ToolInfo(Frozen):
    name: str
    description: str
    allowed: bool
    read_only: bool
    untrusted: bool
    approval: bool


@dataclass(frozen=True)
class Toolbox:
    tools: Sequence[Tool]
    servers: Servers
    read_lists: Callable[[], ToolLists]
    """Called at each use, so that an edit of `config.toml` takes effect at once."""
    settings: ActingSettings
    background: bool | None = None
    """Whether it serves background work or a turn with the user. With None, it has the tools of both."""
    own_tools: Callable[[], Sequence[Tool]] = tuple
    """Returns the tools that only this user has."""

    def for_episode(self, *, background: bool) -> "Toolbox":
        """A copy without the tools that belong to the other kind of episode."""
        return replace(self, background=background)

    def holding(self, tools: Sequence[Tool], settings: ActingSettings) -> "Toolbox":
        """A copy with other tools, the same lists, and no MCP servers. The caller may go on adding to `tools`."""
        return replace(self, tools=tools, settings=settings, servers=self.servers.none(), own_tools=tuple)

    def offered(self) -> dict[str, Tool]:
        lists = self.read_lists()
        return {tool.name: lists.marked(tool) for tool in self._permitted(lists)}

    def schemas(self) -> list[dict[str, Any]]:
        return [tool.schema for tool in self._permitted(self.read_lists())]

    def objection(self, call: ToolCall) -> str | None:
        """Why a call cannot be run as it stands."""
        offered = self.offered()
        if call.name not in offered:
            return f"There is no tool {call.name} that you may use. The tools are: {', '.join(offered) or 'none'}."
        problem = call.defect or offered[call.name].objection(call.arguments)
        return problem and f"The arguments are wrong: {problem}. Nothing was run. Correct them and call again."

    def describe(self) -> list[ToolInfo]:
        offered, lists = self.offered(), self.read_lists()
        return [
            ToolInfo(
                name=tool.name,
                description=tool.schema["function"].get("description", ""),
                allowed=tool.name in offered,
                read_only=tool.traits.read_only,
                untrusted=tool.traits.untrusted,
                approval=tool.traits.approval,
            )
            for tool in map(lists.marked, self._all())
        ]

    def _permitted(self, lists: ToolLists) -> list[Tool]:
        return [tool for tool in self._all() if lists.permit(tool.name)] if self.settings.enabled else []

    def _all(self) -> list[Tool]:
        """The tools for this kind of episode. If an MCP tool's name is taken, it is left out."""
        found: dict[str, Tool] = {}
        for tool in [*self.tools, *self.own_tools(), *self.servers.tools()]:
            if self.background is None or not (tool.traits.foreground if self.background else tool.traits.background):
                found.setdefault(tool.name, tool)
        return list(found.values())


def uniquely_named(tools: Sequence[Tool]) -> Sequence[Tool]:
    if twice := [name for name, count in Counter(tool.name for tool in tools).items() if count > 1]:
        raise InvalidInput(f"There is more than one tool called {twice[0]}. Rename yours.")
    return tools
