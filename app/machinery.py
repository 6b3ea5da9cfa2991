"""`Machinery`: the gateway, tools, specialists and sensors. Importing it loads LangGraph, which takes a second."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from langchain_core.tools import BaseTool
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import get_runtime

from wakeful.app.config import CONFIG, acting_in
from wakeful.app.settings import Settings, environment
from wakeful.cognition.types.errors import InvalidInput
from wakeful.cognition.types.trace import Role
from wakeful.graphs.cycle.graph import build_cycle
from wakeful.graphs.cycle.state import MindInput
from wakeful.graphs.dependencies import Dependencies, DependenciesFor, Watcher
from wakeful.graphs.llm.gateway import Gateway
from wakeful.graphs.llm.providers import Route
from wakeful.graphs.sleep.graph import build_sleep
from wakeful.graphs.specialists.registry import builtin_specialists
from wakeful.graphs.specialists.view import Specialist
from wakeful.memory.home import Checkpointer, Stores
from wakeful.tools.adapters.langchain import ToolLike, adopt
from wakeful.tools.adapters.mcp import Servers
from wakeful.tools.base import Tool
from wakeful.tools.builtin import builtin_tools
from wakeful.tools.builtin.calendar import read_calendar
from wakeful.tools.builtin.notes import note_tools
from wakeful.tools.builtin.programs import program_tools
from wakeful.tools.builtin.web import web_tools
from wakeful.tools.registry import Toolbox, ToolLists, uniquely_named
from wakeful.tools.sensors.base import AnySensor, Sensor
from wakeful.tools.sensors.own import with_own
from wakeful.tools.sensors.registry import builtin_sensors
from wakeful.tools.sensors.settings import SensorSettings

Graph = CompiledStateGraph[Any, Any, Any, Any]


class Machinery:
    """The part of a `Runtime` that only the graphs need. Creating it does no I/O."""

    def __init__(
        self,
        settings: Settings,
        routes: Mapping[Role, Sequence[Route]],
        tools: Sequence[ToolLike] = (),
        specialists: Sequence[Specialist] = (),
        sensors: Sequence[Sensor] = (),
    ) -> None:
        if callable(tools) or callable(specialists) or isinstance(tools, BaseTool):
            raise InvalidInput("Pass tools and specialists as lists.")
        self._settings = settings
        self.gateway = Gateway(routes, settings.gateway)
        self.toolbox = _toolbox(settings, tools)
        self._specialists = [*builtin_specialists(settings), *specialists]
        self.sensors: list[AnySensor] = [
            *builtin_sensors(settings.sensors, settings.home, settings.web, environment),
            *sensors,
        ]

    def dependencies(self, stores: Stores, watchers: Sequence[Watcher]) -> Dependencies:
        settings = self._settings
        if stores.scope.user != settings.user:  # sensors in the settings belong to the default user only
            settings = settings.model_copy(update={"sensors": SensorSettings(enabled=settings.sensors.enabled)})

        def own_tools() -> list[Tool]:
            return [read_calendar] if with_own(settings.sensors, stores.connections).calendars else []

        return Dependencies(
            stores,
            replace(self.gateway, outages=stores.outages),
            replace(self.toolbox, own_tools=own_tools),
            self._specialists,
            settings,
            watchers,
            stores.budget,
            self.gateway.serves("act"),
        )

    @staticmethod
    def compile_cycle(checkpointer: Checkpointer) -> Graph:
        graph = build_cycle(lambda user: get_runtime(Dependencies).context, MindInput)
        return graph.compile(checkpointer, name="wakeful")

    @staticmethod
    def compile_sleep(dependencies: DependenciesFor) -> Graph:
        return build_sleep(dependencies).compile(checkpointer=False, name="sleep")


def _toolbox(settings: Settings, given: Sequence[ToolLike]) -> Toolbox:
    acting, home = settings.acting, settings.home
    own = [adopt(tool, acting.timeout) for tool in given]
    reaching = [
        *web_tools(settings.web, acting),
        *([read_calendar] if settings.sensors.enabled and settings.sensors.calendars else []),
        *note_tools(settings.notes, home),
        *program_tools(settings.programs, home, acting.timeout),
    ]
    # An app's own `web_search` or `write_note` takes the place of ours.
    reaching = [tool for tool in reaching if tool.name not in {each.name for each in own}]
    servers = Servers(settings.mcp, home / "mcp.log", acting.timeout)
    internal = builtin_tools(
        recall=settings.recall.enabled,
        facts=settings.facts.enabled,
        skills=settings.skills.enabled,
        rules=settings.rules.enabled,
        goals=settings.goals.enabled,
        deliberation=settings.deliberation.enabled,
    )
    tools = uniquely_named([*internal, *reaching, *own])
    return Toolbox(tools, servers, lambda: ToolLists((acting, acting_in(home / CONFIG))), acting)
