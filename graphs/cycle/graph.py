"""The cycle. A message, a goal and an event all run this one graph."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal

from langgraph.graph import END, START, StateGraph

from wakeful.graphs.cycle.episode import Episode
from wakeful.graphs.cycle.lifecycle import Phase, phase_steps, sensing
from wakeful.graphs.cycle.nodes.act import act
from wakeful.graphs.cycle.nodes.approve import approve
from wakeful.graphs.cycle.nodes.attend import appraise, attend
from wakeful.graphs.cycle.nodes.consolidate import consolidate
from wakeful.graphs.cycle.nodes.execute import execute
from wakeful.graphs.cycle.nodes.validate import reflect, refuse, validate
from wakeful.graphs.cycle.state import Chat, Context, State
from wakeful.graphs.runs import FacultiesFor, Node, Run, Update


def after_attend(state: State) -> Literal["act", "consolidate"]:
    return "act" if _episode(state).ignited else "consolidate"


def after_act(state: State) -> Literal["approve", "validate", "refuse"]:
    episode = _episode(state)
    if episode.pending:
        return "approve"
    return "refuse" if episode.intent in ("declined", "pass_limit") else "validate"


def after_approve(state: State) -> Literal["approve", "execute"]:
    return "approve" if _episode(state).unanswered else "execute"


def after_execute(state: State) -> Literal["validate", "sense"]:
    return "validate" if _episode(state).draft else "sense"


def after_validate(state: State) -> Literal["consolidate", "reflect", "refuse"]:
    episode = _episode(state)
    if episode.finished:
        return "consolidate"
    if episode.problems and episode.revisions_left:
        return "reflect"
    return "refuse" if any(verdict.withholds for verdict in episode.problems) else "consolidate"


def _episode(state: State) -> Episode:
    return Episode.of(state["episode"])


PHASES: dict[str, Phase] = {
    phase.__name__: phase for phase in (appraise, attend, act, approve, execute, validate, reflect, refuse, consolidate)
}
NEXT: dict[str, str | Callable[[State], str]] = {
    START: "sense",
    "sense": "appraise",
    "appraise": "attend",
    "attend": after_attend,
    "act": after_act,
    "approve": after_approve,
    "execute": after_execute,
    "validate": after_validate,
    "reflect": "act",
    "refuse": "consolidate",
    "consolidate": END,
}


def build_cycle(faculties_for: FacultiesFor) -> StateGraph[Any, Any, Any, Any]:
    graph = StateGraph(State, Context, input_schema=Chat, output_schema=Chat)
    for name in ("sense", *PHASES):
        graph.add_node(name, Node(name, _steps(name), faculties_for))
    for name, following in NEXT.items():
        if isinstance(following, str):
            graph.add_edge(name, following)
        else:
            graph.add_conditional_edges(name, following)
    return graph


def walk(state: Any, run: Run, node: str, until: Callable[[str, Episode], bool] = lambda *_: False) -> Update:
    """Run the same nodes with no graph, for a host that has a graph of its own. Returns the state."""
    while node != END and not until(node, _episode(state)):
        state = {**state, "round_trip": False, **(_steps(node)(state, run))}
        following = NEXT[node]
        node = following if isinstance(following, str) else following(state)
    return dict(state)


def _steps(node: str) -> Callable[[State, Run], Update]:
    return sensing if node == "sense" else partial(phase_steps, node, PHASES[node])
