"""A mind as a LangGraph graph."""

import threading
from typing import Any

from langgraph.graph.state import CompiledStateGraph

from wakeful.app.mind import Mind
from wakeful.graphs.cycle.graph import build_cycle
from wakeful.graphs.dependencies import Dependencies, DependenciesFor


def create_graph(mind: Mind | None = None) -> CompiledStateGraph[Any, Any, Any, Any]:
    """The cycle, compiled with no checkpointer. It takes and returns `{"messages": [...]}`.

    With no mind, the first run opens one from the settings.
    """
    return build_cycle(dependencies_of(mind)).compile(name="wakeful")


def dependencies_of(mind: Mind | None) -> DependenciesFor:
    def dependencies_for(user: str | None) -> Dependencies:
        own = mind or configured_mind()
        return own.runtime.dependencies(own.user if user is None else user)

    return dependencies_for


_opened: list[Mind] = []
_opening = threading.Lock()


def configured_mind() -> Mind:
    """The one mind that a server's graphs share. It lives as long as the process."""
    with _opening:
        if not _opened:
            _opened.append(Mind())
        return _opened[0]
