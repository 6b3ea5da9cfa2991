"""The cycle. A message, a goal and an event all run this one graph."""

from functools import partial
from typing import Any, Literal

from langgraph.graph import END, START, StateGraph

from wakeful.graphs.episode import Episode
from wakeful.graphs.nodes import Phase, phase_steps, sensing
from wakeful.graphs.phases.act import act
from wakeful.graphs.phases.approve import approve
from wakeful.graphs.phases.attend import appraise, attend
from wakeful.graphs.phases.consolidate import consolidate
from wakeful.graphs.phases.execute import execute
from wakeful.graphs.phases.validate import reflect, refuse, validate
from wakeful.graphs.runs import FacultiesFor, Node
from wakeful.graphs.state import Chat, Context, State

PHASES: tuple[Phase, ...] = (appraise, attend, act, approve, execute, validate, reflect, refuse, consolidate)


def build_cycle(faculties_for: FacultiesFor) -> StateGraph[Any, Any, Any, Any]:
    graph = StateGraph(State, Context, input_schema=Chat, output_schema=Chat)
    graph.add_node("sense", Node("sense", sensing, faculties_for))
    for phase in PHASES:
        graph.add_node(phase.__name__, Node(phase.__name__, partial(phase_steps, phase.__name__, phase), faculties_for))

    graph.add_edge(START, "sense")
    graph.add_edge("sense", "appraise")
    graph.add_edge("appraise", "attend")
    graph.add_conditional_edges("attend", after_attend)
    graph.add_conditional_edges("act", after_act)
    graph.add_conditional_edges("approve", after_approve)
    graph.add_conditional_edges("execute", after_execute)
    graph.add_conditional_edges("validate", after_validate)
    graph.add_edge("reflect", "act")
    graph.add_edge("refuse", "consolidate")
    graph.add_edge("consolidate", END)
    return graph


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
