"""The sleep graph."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal, NotRequired

from langgraph.graph import END, START, StateGraph
from typing_extensions import TypedDict

from wakeful.cognition.types.errors import BudgetExceeded, ModelError
from wakeful.cognition.types.trace import Trace, stop_reason_for
from wakeful.graphs.cycle.state import Context
from wakeful.graphs.faculties import Faculties
from wakeful.graphs.runs import FacultiesFor, Node, Run, hold
from wakeful.graphs.sleep.nodes import Night, distil, fade, replay, summarise
from wakeful.memory.db.scope import new_id
from wakeful.memory.stores.leases import Lease

Phase = Callable[[Night, Faculties], None]


class Bedtime(TypedDict):
    imports: NotRequired[bool]
    """Also read ingested records."""


class Morning(TypedDict):
    report: dict[str, Any]


class State(Bedtime, Morning):
    night: NotRequired[dict[str, Any] | None]


def build_sleep(faculties_for: FacultiesFor) -> StateGraph[Any, Any, Any, Any]:
    graph = StateGraph(State, Context, input_schema=Bedtime, output_schema=Morning)
    graph.add_node("settle", Node("settle", _settle, faculties_for))
    for phase in (replay, distil, summarise, fade):
        graph.add_node(phase.__name__, Node(phase.__name__, partial(_steps, phase), faculties_for))

    graph.add_edge(START, "settle")
    graph.add_edge("settle", "replay")
    graph.add_conditional_edges("replay", after_replay)
    graph.add_edge("distil", "replay")
    graph.add_edge("summarise", "replay")
    graph.add_edge("fade", END)
    return graph


def after_replay(state: State) -> Literal["distil", "summarise", "fade"]:
    night = Night.model_validate(state["night"])
    return "distil" if night.lane else "summarise" if night.thread else "fade"


def _settle(state: State, run: Run) -> dict[str, Any]:
    id_ = new_id()
    trace = Trace(episode=id_, thread=f"sleep:{id_}", time=run.faculties.stores.scope.now(), message="")
    return {"night": Night(trace=trace, imports=bool(state.get("imports"))).model_dump(mode="json")}


def _steps(phase: Phase, state: State, run: Run) -> dict[str, Any]:
    """Run a phase under the user's sleep lease, so that two sleeps never pay for the same records."""
    night, faculties, stores = Night.model_validate(state["night"]), run.faculties, run.faculties.stores
    lease = hold(Lease(stores.scope.user, "sleep", night.trace.episode), stores)
    night.trace.path.append(phase.__name__)
    try:
        with stores.leases.renewing(lease):
            phase(night, faculties)
    except BaseException as error:
        night.trace.stop_reason = stop_reason_for(error)
        if isinstance(error, ModelError | BudgetExceeded):
            fade(night, faculties)
        _wake(night, lease, faculties)
        raise
    if phase is not fade:
        return {"night": night.model_dump(mode="json")}
    night.trace.stop_reason = "call_limit" if night.report.calls >= faculties.settings.sleep.calls else "rested"
    _wake(night, lease, faculties)
    return {"night": None, "report": night.report.model_dump(mode="json")}


def _wake(night: Night, lease: Lease, faculties: Faculties) -> None:
    try:
        if night.trace.calls:
            faculties.stores.episodes.keep_background(night.trace, night.quoted)
            night.report.episode = night.trace.episode
    finally:
        faculties.stores.leases.release(lease)
