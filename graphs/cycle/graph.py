"""The cycle: its nodes, edges and routers. A message, a goal and an event all run this one graph."""

from functools import partial
from typing import Any, Literal

from langgraph.graph import END, START, StateGraph

from wakeful.graphs.cycle.lifecycle import run_node, run_sense
from wakeful.graphs.cycle.nodes.act import act
from wakeful.graphs.cycle.nodes.appraise import appraise
from wakeful.graphs.cycle.nodes.approve import approve
from wakeful.graphs.cycle.nodes.attend import attend
from wakeful.graphs.cycle.nodes.consolidate import consolidate
from wakeful.graphs.cycle.nodes.execute import execute
from wakeful.graphs.cycle.nodes.reflect import reflect
from wakeful.graphs.cycle.nodes.refuse import refuse
from wakeful.graphs.cycle.nodes.validate import validate
from wakeful.graphs.cycle.state import Chat, State
from wakeful.graphs.dependencies import DependenciesFor
from wakeful.graphs.runs import Context, node


def build_cycle(dependencies_for: DependenciesFor, input_schema: type = Chat) -> StateGraph[Any, Any, Any, Any]:
    graph: StateGraph[Any, Any, Any, Any] = StateGraph(State, Context, input_schema=input_schema, output_schema=Chat)
    graph.add_node("sense", node("sense", partial(run_sense, dependencies_for)))
    for phase in (appraise, attend, act, approve, execute, validate, reflect, refuse, consolidate):
        graph.add_node(phase.__name__, node(phase.__name__, partial(run_node, phase.__name__, phase, dependencies_for)))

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
    return "act" if state.ignited else "consolidate"


def after_act(state: State) -> Literal["approve", "validate", "refuse"]:
    if state.calls:
        return "approve"
    return "refuse" if state.intent in ("declined", "pass_limit") else "validate"


def after_approve(state: State) -> Literal["approve", "execute"]:
    return "approve" if state.approvals else "execute"


def after_execute(state: State) -> Literal["validate", "sense"]:
    return "validate" if state.draft or state.finished else "sense"


def after_validate(state: State) -> Literal["consolidate", "reflect", "refuse"]:
    if state.finished:
        return "consolidate"
    if state.problems and state.revisions_left:
        return "reflect"
    return "refuse" if any(verdict.withholds for verdict in state.problems) else "consolidate"
