"""What happens around every node of the cycle: the thread's lease, the log, forks, and the trace of a failure."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from langgraph.errors import GraphInterrupt

from wakeful.cognition.types.errors import InvalidInput, Paused, WakefulError
from wakeful.cognition.types.trace import Log, Trace, stop_reason_for
from wakeful.graphs.cycle.arrival import hosts_arrival
from wakeful.graphs.cycle.background import is_unwanted
from wakeful.graphs.cycle.episodes import begin_attempt, close_unfinished
from wakeful.graphs.cycle.nodes.sense import sense
from wakeful.graphs.cycle.state import State
from wakeful.graphs.cycle.streaming import hosts_reader
from wakeful.graphs.dependencies import Dependencies, DependenciesFor
from wakeful.graphs.leases import holding
from wakeful.graphs.runs import NoContext, Run, Update, as_json
from wakeful.memory.db.scope import new_id
from wakeful.memory.stores.leases import Lease, thread_lease
from wakeful.tools.threads import Stopped

Phase = Callable[[State, Dependencies], Update]
_PAUSE_STOPS = ("act", "execute")
"""The nodes that a pause stops, since they call a model or a tool. The others only finish up."""


def run_node(name: str, phase: Phase, dependencies_for: DependenciesFor, state: State) -> Update:
    """Run a phase, and return its update as JSON, with the path, model calls and warnings that it added."""
    if state.finished and name != "consolidate":
        return {}
    deps = dependencies_in(state, dependencies_for)
    with holding(lease_of(state, deps), deps.stores.leases, release=name == "consolidate"):
        update = {**_sync_with_store(name, state, deps), "path": [*state.path, name]}
        state = state.after(update)
        deps.announce(name, state.trace())
        try:
            changed = {} if state.finished and name != "consolidate" else _run_phase(name, phase, state, deps)
        except BaseException as error:
            _record_early_stop(state, deps, error)
            raise
    if name == "consolidate":
        return {**as_json(update | state.cleared()), **changed}
    return as_json(update | changed | _logged(state, deps.log))


def _run_phase(name: str, phase: Phase, state: State, deps: Dependencies) -> Update:
    if name in _PAUSE_STOPS and deps.is_paused():
        raise Paused("Background work is paused.")
    gateway = replace(deps.gateway, keep_log=partial(_keep_trace, state, deps))
    try:
        return phase(state, replace(deps, gateway=gateway))
    except Stopped:  # whoever cancelled the episode has closed it
        return {"finished": True, "calls": []}


def run_sense(dependencies_for: DependenciesFor, state: State) -> Update:
    """Like `run_node`, for `sense`. A new message first resets any state that the host's thread still holds."""
    if state.round_trip:
        return run_node("sense", sense, dependencies_for, state)
    run = Run()
    arrival, deps = state.arrival or hosts_arrival(state.messages, run), dependencies_for(None)
    holder, deps = deps.holder or new_id(), replace(deps, log=Log())
    with holding(thread_lease(deps.user, arrival.trigger.thread, holder), deps.stores.leases, release=False):
        update = {"user": deps.user, "holder": holder, **sense(State(arrival=arrival), deps), "path": ["sense"]}
    update |= _logged(State(), deps.log)
    deps.announce("sense", State(**update).trace())
    return as_json(state.cleared() | update)


def dependencies_in(state: State, dependencies_for: DependenciesFor) -> Dependencies:
    """The dependencies for a node of this episode: its user's, with background limits if it is background work."""
    run, in_background = Run(), state.trigger.in_background
    deps = dependencies_for(state.user)
    with suppress(NoContext):
        if not deps.holder and Run(choice=deps.choice).user not in (None, state.user):
            raise InvalidInput("This turn belongs to another user.")
    return replace(
        deps,
        toolbox=deps.toolbox.for_episode(background=in_background),
        budget=deps.budget.for_background() if in_background else deps.budget,
        log=Log(calls=state.model_calls, warnings=state.warnings),
        audience=(lambda text: run.runtime.stream_writer({"draft": text}))
        if run.from_context("drafts")
        else deps.audience,
        reader=deps.reader if deps.holder or state.hosted else hosts_reader(),
    )


def lease_of(state: State, deps: Dependencies) -> Lease:
    return thread_lease(state.user, state.trigger.thread, deps.holder or state.holder)


def _sync_with_store(name: str, state: State, deps: Dependencies) -> Update:
    """The update that is needed if the episode was cancelled or finished elsewhere, or the host forked it."""
    if state.finished or name == "approve":  # `approve` must still interrupt, or a later node would get the answer
        return {}
    stores = deps.stores
    stored = stores.episodes.get(state.episode)
    # its goal was just retired
    if stored and not (stored.finished or state.rounds) and is_unwanted(state.trigger, stores):
        with stores.transaction():
            close_unfinished(stored, "cancelled", deps)
        return {"finished": True, "calls": []}
    went_back = not deps.holder and Run().went_back and not state.calls
    if went_back and stored and stored.outcome != "cancelled":
        planned_since = any(plan.round >= state.rounds for plan in stores.journal.plans(stored.id))
        if stored.finished or planned_since:
            if not stores.records.still_hold(state.shown):
                raise InvalidInput("This checkpoint holds something that has been erased. Send the message again.")
            attempt = begin_attempt(stored, new_id(), state.trigger, deps, hosted=state.hosted)
            return {"episode": attempt.id, "attempts": stores.episodes.attempts(attempt)}
    return {"finished": True, "calls": []} if stored is None or stored.finished else {}


def _record_early_stop(state: State, deps: Dependencies, error: BaseException) -> None:
    """Save the trace of an episode that failed or was interrupted. It stays open, so asking again finishes it."""
    trace = _trace_so_far(state, deps)
    if isinstance(error, WakefulError):
        error.episode, trace.error = state.episode, str(error)
    trace.stop_reason = stop_reason_for(error)
    if isinstance(error, GraphInterrupt):
        trace.outcome = trace.stop_reason = "awaiting_approval"
    deps.stores.episodes.save_trace(trace, state.shown)
    deps.announce("end", trace)


def _keep_trace(state: State, deps: Dependencies) -> None:
    """Save the trace before a model call is sent, so that a cancel or a crash cannot hide the call's cost."""
    if (stored := deps.stores.episodes.get(state.episode)) is None or stored.finished:
        raise Stopped  # this also rolls back the call's token reservation
    deps.stores.episodes.save_trace(_trace_so_far(state, deps), state.shown)


def _trace_so_far(state: State, deps: Dependencies) -> Trace:
    return state.after(_logged(state, deps.log)).trace()


def _logged(state: State, log: Log) -> Update:
    logged = {"model_calls": log.calls, "warnings": log.warnings}
    return {name: value for name, value in logged.items() if value != getattr(state, name)}
