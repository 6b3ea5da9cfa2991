"""`Runtime`: what all users of one `Mind` share, and what the CLI, the service and the integrations call."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from importlib.metadata import version
from typing import Any
from weakref import WeakValueDictionary

from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import get_runtime

from wakeful.app.config import CONFIG, acting_in
from wakeful.app.running import RunningTurns
from wakeful.app.settings import Settings, environment
from wakeful.cognition.types.limits import accept_name
from wakeful.cognition.types.timers import Notice
from wakeful.cognition.types.trace import Role
from wakeful.graphs.cycle.graph import build_cycle
from wakeful.graphs.cycle.state import MindInput
from wakeful.graphs.dependencies import Dependencies, Watcher
from wakeful.graphs.llm.gateway import Gateway, ModelChoice
from wakeful.graphs.llm.providers import Endpoint, Route
from wakeful.graphs.settings import Mechanisms
from wakeful.graphs.sleep.graph import build_sleep
from wakeful.graphs.specialists.registry import builtin_specialists
from wakeful.graphs.specialists.view import Specialist
from wakeful.memory.db.addresses import PostgresAddress
from wakeful.memory.db.checkpoints import Checkpoints
from wakeful.memory.db.digests import digest
from wakeful.memory.db.scope import Clock
from wakeful.memory.home import Home, Stores
from wakeful.memory.recall.embedding import choose_embedding
from wakeful.memory.stores.credentials import Credentials, Kind, any_keys, owner, revoke
from wakeful.tools.adapters.langchain import ToolLike, adopt
from wakeful.tools.adapters.mcp import Servers
from wakeful.tools.base import Tool
from wakeful.tools.builtin import builtin_tools
from wakeful.tools.builtin.calendar import read_calendar
from wakeful.tools.builtin.notes import note_tools
from wakeful.tools.builtin.programs import program_tools
from wakeful.tools.builtin.web import web_tools
from wakeful.tools.registry import Lists, Toolbox, ToolInfo, uniquely_named
from wakeful.tools.sensors.base import AnySensor, Sensor
from wakeful.tools.sensors.own import with_own
from wakeful.tools.sensors.registry import builtin_sensors
from wakeful.tools.sensors.settings import SensorSettings


class Runtime:
    """Holds the settings, the home, the models and the tools. A method that concerns one user takes their name."""

    def __init__(
        self,
        settings: Settings,
        tools: Sequence[ToolLike],
        specialists: Sequence[Specialist],
        sensors: Sequence[Sensor],
        clock: Clock,
    ) -> None:
        self.settings = settings
        self.gateway = Gateway(_routes(settings), settings.gateway)
        self.toolbox = _toolbox(settings, tools)
        self._specialists = [*builtin_specialists(settings), *specialists]
        self.sensors: list[AnySensor] = [
            *builtin_sensors(settings.sensors, settings.home, settings.web, environment),
            *sensors,
        ]
        embedding = choose_embedding(settings.embedder, settings.embedder_url, settings.embedder_key, environment())
        chroma_url = settings.chroma_url.get_secret_value() if settings.chroma_url else None
        self.home = Home(settings.home, embedding, clock, settings.zone, _postgres(settings), chroma_url)
        self.watchers: list[Watcher] = []
        self.running = RunningTurns()
        self._in_use: WeakValueDictionary[str, Dependencies] = WeakValueDictionary()
        self._lock = threading.Lock()
        self._checkpoints: Checkpoints | None = None
        for user in self.home.scrubber.users_owed():
            self.stores(user).erasure.finish_owed()

    @property
    def has_model(self) -> bool:
        return self.gateway.serves("act")

    @cached_property
    def fingerprint(self) -> str:
        """A digest of all that decides when a user is due, apart from their own rows."""
        settings = self.settings.model_dump_json(include={*Mechanisms.model_fields, "daily_tokens"})
        models = self.has_model, self.gateway.serves("think")
        return digest(repr((version("wakeful"), settings, str(self.home.zone), models)), 8)

    def now(self, user: str | None = None) -> datetime:
        """The time on the mind's clock, in the user's zone, or with no user in the default one."""
        return self.stores(user).scope.now() if user else self.home.clock().astimezone(self.home.zone)

    def stores(self, user: str) -> Stores:
        return self.dependencies(user).stores

    def fire_timers(self, user: str) -> list[Notice]:
        """Turn the user's due timers into notices. Unlike a heartbeat, this never waits on a model."""
        return self.stores(user).timers.fire()

    def credentials(self, user: str) -> Credentials:
        return self.stores(user).credentials

    def owner_of(self, kind: Kind, secret: str) -> str | None:
        """The user whom a valid key, session or sign-in link belongs to. Looking up a link uses it up."""
        return owner(self.home.db, kind, secret)

    def end_session(self, secret: str) -> None:
        revoke(self.home.db, secret)

    def has_keys(self) -> bool:
        """Whether any user has an API key."""
        return any_keys(self.home.db)

    def connect_tools(self) -> list[str]:
        """Connect to the MCP servers. Returns a warning for each one that is down."""
        return self.toolbox.servers.connect()

    def list_tools(self) -> list[ToolInfo]:
        """Every tool, with what the policy says of it. An MCP server's are listed only after `connect_tools`."""
        return self.toolbox.describe()

    def can_run(self, tool: str) -> bool:
        """Whether a turn that waits on this tool could go on in this process."""
        self.connect_tools()
        return self.has_model and any(known.name == tool for known in self.list_tools())

    def dependencies(self, user: str | None) -> Dependencies:
        """They are cached while a `Mind` of that user is alive. The user's zone and sensors are read afresh."""
        user = accept_name(self.settings.user if user is None else user, "user")
        deps = self._in_use.get(user) or self._in_use.setdefault(user, self._assemble(user))
        deps.stores.scope.cache.clear()
        return deps

    def _assemble(self, user: str) -> Dependencies:
        settings = self.settings
        if user != settings.user:  # the calendars and mailboxes are one person's
            settings = settings.model_copy(update={"sensors": SensorSettings(enabled=settings.sensors.enabled)})
        stores = Stores(self.home, user, settings, judging=settings.rules.judge and self.gateway.serves("judge"))

        def own_tools() -> list[Tool]:
            return [read_calendar] if with_own(settings.sensors, stores.connections).calendars else []

        return Dependencies(
            stores,
            replace(self.gateway, outages=stores.outages),
            replace(self.toolbox, own_tools=own_tools),
            self._specialists,
            settings,
            self.watchers,
            stores.budget,
            self.has_model,
        )

    @property
    def checkpoints(self) -> Checkpoints:
        """The cycle's checkpointer, opened when the first turn needs it."""
        with self._lock:
            self._checkpoints = self._checkpoints or self.home.open_checkpoints()
            return self._checkpoints

    @cached_property
    def cycle(self) -> CompiledStateGraph[Any, Any, Any, Any]:
        """The graph that a `Turn` runs. Its context is the turn's `Dependencies`."""
        graph = build_cycle(lambda user: get_runtime(Dependencies).context, MindInput)
        return graph.compile(self.checkpoints, name="wakeful")

    @cached_property
    def sleep(self) -> CompiledStateGraph[Any, Any, Any, Any]:
        return build_sleep(self.dependencies).compile(checkpointer=False, name="sleep")

    def close(self) -> None:
        with self._lock:
            if self._checkpoints:
                self._checkpoints.close()
            self._checkpoints = None
        self.toolbox.servers.close()
        self.home.close()


def _postgres(settings: Settings) -> PostgresAddress | None:
    url = settings.database_url
    return PostgresAddress.read(url.get_secret_value(), settings.database_connections) if url else None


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
    acting_in(home / CONFIG)  # so that a mistake in the file shows now, not in the middle of a turn
    internal = builtin_tools(
        recall=settings.recall.enabled,
        facts=settings.facts.enabled,
        skills=settings.skills.enabled,
        rules=settings.rules.enabled,
        goals=settings.goals.enabled,
        deliberation=settings.deliberation.enabled,
    )
    tools = uniquely_named([*internal, *reaching, *own])
    return Toolbox(tools, servers, lambda: Lists((acting, acting_in(home / CONFIG))), acting)


def _routes(settings: Settings) -> dict[Role, list[Route]]:
    gateway = settings.gateway
    fallbacks = [route_to(choice, settings) for choice in gateway.fallbacks]
    default = [route_to(settings.model, settings), *fallbacks] if settings.model else []
    return {
        "act": default,
        "think": [route_to(gateway.think, settings), *fallbacks] if gateway.think is not None else default,
        "judge": [route_to(gateway.judge, settings), *fallbacks] if gateway.judge is not None else default,
    }


def route_to(choice: ModelChoice, settings: Settings) -> Route:
    """A model of the main one's provider is at the same address, with the same key."""
    if isinstance(choice, str):
        choice = Endpoint(model=choice)
        if settings.model and isinstance(settings.model, str):
            main = Endpoint(model=settings.model, base_url=settings.base_url or None, api_key=settings.api_key)
            beside = main.model_copy(update={"model": choice.model})
            choice = beside if beside.parts[0] == main.parts[0] else choice
    return Route(choice, environment(), settings.gateway.timeout, settings.gateway.context_tokens)
