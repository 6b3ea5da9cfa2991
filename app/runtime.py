"""`Runtime`: what all users of one `Mind` share, and what the CLI, the service and the integrations call."""

import threading
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cached_property
from importlib.metadata import version
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from wakeful.app.config import CONFIG, acting_in
from wakeful.app.running_turns import RunningTurns
from wakeful.app.settings import Settings, environment
from wakeful.cognition.types.limits import accept_name
from wakeful.cognition.types.timers import Notice
from wakeful.cognition.types.trace import Role
from wakeful.graphs.llm.providers import Endpoint, Route
from wakeful.graphs.llm.settings import ModelChoice
from wakeful.graphs.settings import Mechanisms
from wakeful.memory.db.addresses import PostgresAddress
from wakeful.memory.db.digests import digest
from wakeful.memory.db.scope import Clock
from wakeful.memory.home import Checkpointer, Home, Stores
from wakeful.memory.recall.embedding import choose_embedding
from wakeful.memory.stores.credentials import Credentials, Kind, any_keys, owner, revoke

if TYPE_CHECKING:
    from wakeful.app.machinery import Graph, Machinery
    from wakeful.graphs.dependencies import Dependencies, Watcher
    from wakeful.graphs.llm.gateway import Gateway
    from wakeful.graphs.specialists.view import Specialist
    from wakeful.tools.adapters.langchain import ToolLike
    from wakeful.tools.registry import Toolbox, ToolInfo
    from wakeful.tools.sensors.base import AnySensor, Sensor


class Runtime:
    """Holds the settings, the home, the models and the tools. A method that concerns one user takes their name.

    With `lazy`, the graphs and tools are loaded on first use, so that a command which needs only the stores is quick.
    """

    def __init__(
        self,
        settings: Settings,
        tools: "Sequence[ToolLike]" = (),
        specialists: "Sequence[Specialist]" = (),
        sensors: "Sequence[Sensor]" = (),
        clock: Clock | None = None,
        *,
        lazy: bool = False,
    ) -> None:
        accept_name(settings.user, "user")
        acting_in(settings.home / CONFIG)  # so that a mistake in the file shows now, not in the middle of a turn
        self.settings = settings
        self.routes = _routes(settings)
        self._given = tools, specialists, sensors
        self._lock = threading.Lock()
        self._machinery: Machinery | None = None
        self._checkpoints: Checkpointer | None = None
        if not lazy:
            self.load()
        embedding = choose_embedding(settings.embedder, settings.embedder_url, settings.embedder_key, environment())
        chroma_url = settings.chroma_url.get_secret_value() if settings.chroma_url else None
        clock = clock or (lambda: datetime.now(UTC))
        self.home = Home(settings.home, embedding, clock, settings.zone, _postgres(settings), chroma_url)
        self.watchers: list[Watcher] = []
        self.running = RunningTurns()
        self._in_use: WeakValueDictionary[str, Stores] = WeakValueDictionary()
        self.finish_erasures()

    def finish_erasures(self) -> None:
        """Finish any user's erasures that were interrupted."""
        for user in self.home.scrubber.users_pending():
            self.stores(user).erasure.resume_interrupted()

    def load(self) -> "Machinery":
        """Load the graphs and tools, or wait for the thread that is loading them."""
        with self._lock:
            if not self._machinery:
                from wakeful.app.machinery import Machinery

                self._machinery = Machinery(self.settings, self.routes, *self._given)
            return self._machinery

    @property
    def gateway(self) -> "Gateway":
        return self.load().gateway

    @property
    def toolbox(self) -> "Toolbox":
        return self.load().toolbox

    @property
    def sensors(self) -> "list[AnySensor]":
        return self.load().sensors

    @property
    def has_model(self) -> bool:
        return bool(self.routes["act"])

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the version and settings that affect scheduling. If it changes, due times are recomputed."""
        settings = self.settings.model_dump_json(include={*Mechanisms.model_fields, "daily_tokens"})
        models = self.has_model, bool(self.routes["think"])
        return digest(repr((version("wakeful"), settings, str(self.home.zone), models)), 8)

    def now(self, user: str | None = None) -> datetime:
        """The time on the mind's clock, in the user's zone, or with no user in the default one."""
        return self.stores(user).scope.now() if user else self.home.clock().astimezone(self.home.zone)

    def stores(self, user: str | None) -> Stores:
        """A user's stores, or with None the default user's.

        They are cached while a `Mind` of that user is alive. The user's zone and sensors are read again on each call.
        """
        user = accept_name(self.settings.user if user is None else user, "user")
        if not (stores := self._in_use.get(user)):
            judging = self.settings.rules.judge and bool(self.routes["judge"])
            stores = self._in_use.setdefault(user, Stores(self.home, user, self.settings, judging=judging))
        stores.scope.cache.clear()
        return stores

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

    def list_tools(self) -> "list[ToolInfo]":
        """Every tool, with what the policy says of it. An MCP server's are listed only after `connect_tools`."""
        return self.toolbox.describe()

    def can_run(self, tool: str) -> bool:
        """Whether this process has the model and the tool that it needs to resume a turn that waits on the tool."""
        self.connect_tools()
        return self.has_model and any(known.name == tool for known in self.list_tools())

    def dependencies(self, user: str | None) -> "Dependencies":
        return self.load().dependencies(self.stores(user), self.watchers)

    @property
    def checkpoints(self) -> Checkpointer:
        """The cycle's checkpointer, opened when the first turn needs it."""
        with self._lock:
            self._checkpoints = self._checkpoints or self.home.open_checkpoints()
            return self._checkpoints

    @cached_property
    def cycle(self) -> "Graph":
        """The graph that a `Turn` runs. Its context is the turn's `Dependencies`."""
        return self.load().compile_cycle(self.checkpoints)

    @cached_property
    def sleep(self) -> "Graph":
        return self.load().compile_sleep(self.dependencies)

    def close(self) -> None:
        with self._lock:
            if self._checkpoints:
                self._checkpoints.close()
            self._checkpoints = None
        if self._machinery:
            self._machinery.toolbox.servers.close()
        self.home.close()


def _postgres(settings: Settings) -> PostgresAddress | None:
    url = settings.database_url
    return PostgresAddress.read(url.get_secret_value(), settings.database_connections) if url else None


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
    """The route to a model. A name with the main model's provider inherits that model's base URL and key."""
    if isinstance(choice, str):
        choice = Endpoint(model=choice)
        if main := settings.endpoint:
            beside = main.model_copy(update={"model": choice.model})
            choice = beside if beside.parts[0] == main.parts[0] else choice
    return Route(choice, environment(), settings.gateway.timeout, settings.gateway.context_tokens)
