"""The sleep graph: replay batches of records, distil or summarise each, then let unused things fade."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, Literal

from langgraph.graph import END, START, StateGraph

from wakeful.cognition.types.errors import BudgetExceeded, ModelError, Paused
from wakeful.cognition.types.trace import Log, StopReason, Trace, stop_reason_for
from wakeful.graphs.dependencies import Dependencies, DependenciesFor
from wakeful.graphs.leases import holding
from wakeful.graphs.pause import is_paused
from wakeful.graphs.runs import Context, Run, Update, as_json, node
from wakeful.graphs.sleep.nodes import distil, fade, replay, summarise
from wakeful.graphs.sleep.state import Input, Output, State
from wakeful.memory.db.scope import new_id
from wakeful.memory.stores.leases import Lease

Phase = Callable[[State, Dependencies], Update]


def build_sleep(dependencies_for: DependenciesFor) -> StateGraph[Any, Any, Any, Any]:
    graph: StateGraph[Any, Any, Any, Any] = StateGraph(State, Context, input_schema=Input, output_schema=Output)
    graph.add_node("settle", node("settle", partial(_settle, dependencies_for)))
    for phase in (replay, distil, summarise, fade):
        graph.add_node(phase.__name__, node(phase.__name__, partial(_run, phase, dependencies_for)))

    graph.add_edge(START, "settle")
    graph.add_edge("settle", "replay")
    graph.add_conditional_edges("replay", after_replay)
    graph.add_edge("distil", "replay")
    graph.add_edge("summarise", "replay")
    graph.add_edge("fade", END)
    return graph


def after_replay(state: State) -> Literal["distil", "summarise", "fade"]:
    return "distil" if state.lane else "summarise" if state.thread else "fade"


def _settle(dependencies_for: DependenciesFor, state: State) -> Update:
    """Start afresh, since a host's thread may hold an earlier sleep."""
    now = dependencies_for(Run().user).stores.scope.now()
    given = state.model_dump(include=set(Input.__annotations__))
    return as_json(dict(State(**given, episode=new_id(), time=now)))


def _run(phase: Phase, dependencies_for: DependenciesFor, state: State) -> Update:
    """Run a phase under the user's sleep lease, so that two sleeps never pay for the same records."""
    deps = replace(dependencies_for(Run().user), log=Log(calls=state.model_calls, warnings=state.warnings))
    if not state.own_words:
        deps = replace(deps, budget=deps.budget.for_background())
    state.path.append(phase.__name__)
    with holding(Lease(deps.user, "sleep", state.episode), deps.stores.leases, release=phase is fade):
        try:
            if phase is replay and state.pausable and is_paused(deps.stores):
                raise Paused("Background work is paused.")
            update = phase(state, deps)
        except BaseException as error:
            if isinstance(error, ModelError | BudgetExceeded):
                fade(state, deps)
            _keep_trace(state, stop_reason_for(error), deps)
            raise
        if phase is not fade:
            return as_json(update | {"path": state.path, "model_calls": deps.log.calls, "warnings": deps.log.warnings})
        _keep_trace(state, "call_limit" if state.report.calls >= deps.settings.sleep.calls else "rested", deps)
    return as_json(update | {"imports": False, "own_words": False, "pausable": False, "model_calls": []})


def _keep_trace(state: State, reason: StopReason, deps: Dependencies) -> None:
    if deps.log.calls:
        trace = Trace(episode=state.episode, thread=f"sleep:{state.episode}", time=state.time, message="")
        kept = {"path": state.path, "stop_reason": reason, **dict(deps.log)}
        deps.stores.episodes.keep_background(trace.model_copy(update=kept), state.quoted)
