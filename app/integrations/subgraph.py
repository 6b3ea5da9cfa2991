"""A mind as a LangGraph graph."""

import threading
from dataclasses import replace
from typing import Any

from langgraph.graph.state import CompiledStateGraph

from wakeful.app.mind import Mind
from wakeful.graphs.cycle.graph import build_cycle
from wakeful.graphs.dependencies import Dependencies, DependenciesFor
from wakeful.graphs.runs import Run, UserChoice


def create_graph(mind: Mind | None = None, *, user: UserChoice = None) -> CompiledStateGraph[Any, Any, Any, Any]:
    """The cycle, compiled with no checkpointer. It takes and returns `{"messages": [...]}`.

    With no mind, the first run opens one from the settings. `user` is a name, or a function of the runtime.
    """
    return build_cycle(dependencies_of(mind, user)).compile(name="wakeful")


def dependencies_of(mind: Mind | None, choice: UserChoice = None) -> DependenciesFor:
    def dependencies_for(user: str | None) -> Dependencies:
        own = mind or configured_mind()
        user = user or Run(choice=choice).user
        return replace(own.runtime.dependencies(own.user if user is None else user), choice=choice)

    return dependencies_for


_opened: list[Mind] = []
_opening = threading.Lock()


def configured_mind() -> Mind:
    """The one mind that a server's graphs share. It lives as long as the process."""
    with _opening:
        if not _opened:
            _opened.append(Mind())
        return _opened[0]
