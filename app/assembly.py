"""Wires the floors together: the parts that all users of one `Mind` share."""

import threading
from collections.abc import Sequence
from typing import Any

from langgraph.graph.state import CompiledStateGraph

from wakeful.app.settings import Settings, environment
from wakeful.cognition.limits import accept_name
from wakeful.cognition.trace import Role
from wakeful.graphs.cycle import build_cycle
from wakeful.graphs.faculties import Faculties
from wakeful.graphs.gateway import Gateway, ModelChoice
from wakeful.graphs.models import Endpoint, Route
from wakeful.graphs.offline import OfflineResponder
from wakeful.graphs.responders import ModelResponder
from wakeful.graphs.specialists import librarian, perception
from wakeful.graphs.view import Specialist
from wakeful.memory.checkpoints import Checkpoints
from wakeful.memory.home import Home, Stores
from wakeful.memory.scope import Clock
from wakeful.memory.search.embedding import choose_embedding
from wakeful.tools.conversation import add_rule, ask_user, refuse
from wakeful.tools.foreign import ToolLike, adopt
from wakeful.tools.introspection import introspect
from wakeful.tools.remembering import search_memory
from wakeful.tools.tool import Tool
from wakeful.tools.toolbox import Toolbox


class Assembly:
    def __init__(
        self, settings: Settings, tools: Sequence[ToolLike], specialists: Sequence[Specialist], clock: Clock
    ) -> None:
        self.settings = settings
        self.gateway = Gateway(_routes(settings), settings.gateway)
        own = [adopt(tool, settings.acting.timeout) for tool in tools]
        self._toolbox = Toolbox([*_builtin_tools(settings), *own], settings.acting)
        self._specialists = [perception, *([librarian] if settings.recall.enabled else []), *specialists]
        embedding = choose_embedding(settings.embedder, settings.embedder_url, settings.embedder_key, environment())
        self.home = Home(settings.home, embedding, clock, settings.zone)
        self._lock = threading.Lock()
        self._runnable: tuple[CompiledStateGraph[Any, Any, Any, Any], Checkpoints] | None = None

    def faculties(self, user: str | None) -> Faculties:
        settings = self.settings
        stores = Stores(
            self.home,
            accept_name(settings.user if user is None else user, "user"),
            daily_tokens=settings.daily_tokens,
            associations=settings.associations,
            judging=settings.rules.judge and self.gateway.serves("judge"),
        )
        responder = ModelResponder() if self.gateway.serves("act") else OfflineResponder()
        return Faculties(stores, self.gateway, responder, self._toolbox, self._specialists, settings)

    def runnable(self) -> tuple[CompiledStateGraph[Any, Any, Any, Any], Checkpoints]:
        """The cycle with its checkpointer, made when the first turn needs them."""
        with self._lock:
            if self._runnable is None:
                self.home.db.require_open()
                checkpoints = Checkpoints(self.home.path / "checkpoints.db")
                self._runnable = build_cycle(self.faculties).compile(checkpoints, name="wakeful"), checkpoints
            return self._runnable

    def close(self) -> None:
        with self._lock:
            if self._runnable:
                self._runnable[1].close()
            self._runnable = None
        self.home.close()


def _builtin_tools(settings: Settings) -> list[Tool]:
    return [
        ask_user,
        refuse,
        introspect,
        *([search_memory] if settings.recall.enabled else []),
        *([add_rule] if settings.rules.enabled else []),
    ]


def _routes(settings: Settings) -> dict[Role, list[Route]]:
    gateway, variables = settings.gateway, environment()
    main: ModelChoice | None = settings.model or None
    if isinstance(main, str):
        main = Endpoint(model=main, base_url=settings.base_url or None, api_key=settings.api_key)

    def route(choice: ModelChoice) -> Route:
        if isinstance(choice, str):
            # A model of the main one's provider is at the same address, with the same key.
            beside = main.model_copy(update={"model": choice}) if isinstance(main, Endpoint) else None
            same = isinstance(main, Endpoint) and beside and beside.parts[0] == main.parts[0]
            choice = beside if beside and same else Endpoint(model=choice)
        return Route(choice, variables, gateway.timeout, gateway.context_tokens)

    fallbacks = list(map(route, gateway.fallbacks))
    default = [route(main), *fallbacks] if main is not None else []
    return {
        "act": default,
        "think": [route(gateway.think), *fallbacks] if gateway.think is not None else default,
        "judge": [route(gateway.judge), *fallbacks] if gateway.judge is not None else default,
    }
