"""Runs a phase of the cycle as a graph node, under the thread's lease."""

from collections.abc import Callable, Sequence
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage

from wakeful.cognition.types.errors import InvalidInput, WakefulError
from wakeful.cognition.types.limits import accept_name, accept_text, within_limit
from wakeful.cognition.types.replies import Reply
from wakeful.cognition.types.trust import ASSISTANT, USER
from wakeful.graphs.cycle.episode import Episode
from wakeful.graphs.cycle.nodes.consolidate import break_off
from wakeful.graphs.cycle.nodes.sense import Arrival, Said, look_around, sense
from wakeful.graphs.cycle.state import State
from wakeful.graphs.faculties import Faculties
from wakeful.graphs.runs import OwnTurn, Run, Update, hold
from wakeful.memory.db.scope import new_id
from wakeful.memory.stores.episodes import reply_id
from wakeful.memory.stores.leases import Lease, thread_lease

EARLIER_MESSAGES = 500

Phase = Callable[[Episode, Faculties], Reply | None]


def sensing(state: State, run: Run) -> Update:
    if state.get("round_trip"):
        return phase_steps("sense", look_around, state, run)
    holder = run.own.holder if run.own else new_id()
    return begin(arrival_of(state["messages"], run), run.faculties, holder, run.own)


def begin(arrival: Arrival, faculties: Faculties, holder: str, own: OwnTurn | None = None) -> Update:
    lease = _hold(arrival.thread, holder, faculties)
    try:
        episode = sense(arrival, faculties)
    except BaseException:
        faculties.stores.leases.release(lease)
        raise
    episode.trace.path.append("sense")
    faculties.announce("sense", episode)
    return {"episode": _passed_on(episode, own), "holder": holder, "user": faculties.stores.scope.user}


def phase_steps(name: str, phase: Phase, state: State, run: Run) -> Update:
    """Run one phase on the episode in flight. The phase that returns a reply ends it."""
    faculties = run.faculties_of(state["user"])
    stores = faculties.stores
    if Episode.of(state["episode"]).finished and name != "consolidate":
        return {}
    episode = Episode.of(state["episode"], to_change=True)
    faculties = faculties.for_episode(background=bool(episode.errand))
    lease = _hold(episode.thread, run.own.holder if run.own else state["holder"], faculties)
    episode.trace.path.append(name)
    faculties.announce(name, episode)
    try:
        with stores.leases.renewing(lease):
            reply = phase(episode, faculties)
    except BaseException as error:
        if isinstance(error, WakefulError):
            error.episode = episode.id
        try:
            break_off(episode, stores, error)
        finally:
            stores.leases.release(lease)
        faculties.announce("end", episode)
        raise
    if reply is None:
        return {"episode": _passed_on(episode, run.own), "round_trip": name == "execute"}
    stores.leases.release(lease)
    faculties.announce("end", episode)
    if run.own:
        run.own.reply = reply
    account = reply.model_dump(mode="json", include={"episode", "outcome", "violations", "warnings"})
    message = AIMessage(reply.text, id=reply_id(reply.episode), response_metadata={"wakeful": account})
    return {"episode": None, "messages": [message]}


def _passed_on(episode: Episode, own: OwnTurn | None) -> dict[str, Any]:
    """A host may save and resume any step. A `Mind` resumes only where calls wait for approval."""
    return episode.as_state(written_out=bool(episode.pending) or not own)


def _hold(thread: str, holder: str, faculties: Faculties) -> Lease:
    return hold(thread_lease(faculties.stores.scope.user, thread, holder), faculties.stores)


def arrival_of(messages: Sequence[BaseMessage], run: Run) -> Arrival:
    spoken = [message for message in messages if not isinstance(message, SystemMessage)]
    if not spoken or not isinstance(spoken[-1], HumanMessage):
        raise InvalidInput("The last message must be the user's.")
    *earlier, last = spoken
    episode = run.told("episode")
    told = dict.fromkeys(str(message.text) for message in messages if isinstance(message, SystemMessage))
    return Arrival(
        thread=accept_name(str(run.told("thread") or run.configured("thread_id") or "main"), "thread"),
        message=Said(last.id or run.configured("run_id") or new_id(), USER, accept_text(str(last.text), "message")),
        earlier=[_said(m) for m in earlier[-EARLIER_MESSAGES:] if _is_conversation(m)],
        instructions=within_limit("\n\n".join(told), "system message"),
        episode=accept_name(episode, "episode") if episode else None,
        background=bool(run.own and run.own.background),
        deliberate=bool(run.told("deliberate")),
    )


def _is_conversation(message: BaseMessage) -> bool:
    """What a model says beside its tool calls is no reply."""
    return (
        isinstance(message, HumanMessage | AIMessage) and bool(message.text) and not getattr(message, "tool_calls", ())
    )


def _said(message: BaseMessage) -> Said:
    speaker = USER if isinstance(message, HumanMessage) else ASSISTANT
    return Said(message.id or new_id(), speaker, within_limit(str(message.text), "message"))
