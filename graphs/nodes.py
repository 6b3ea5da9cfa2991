"""Runs a phase as a graph node: for the right user, under the thread's lease, sync or async."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage
from langchain_core.runnables import Runnable, RunnableConfig
from langgraph.runtime import Runtime, get_runtime
from langgraph_sdk.auth.types import StudioUser

from wakeful.cognition.errors import InvalidInput, ThreadBusy, WakefulError
from wakeful.cognition.limits import accept_name, accept_text, within_limit
from wakeful.cognition.replies import Reply
from wakeful.cognition.trust import ASSISTANT, USER
from wakeful.graphs.episode import Episode
from wakeful.graphs.faculties import Faculties
from wakeful.graphs.gateway import Audience
from wakeful.graphs.phases.consolidate import break_off
from wakeful.graphs.phases.sense import Arrival, Said, sense
from wakeful.graphs.state import State
from wakeful.memory.episodes import reply_id
from wakeful.memory.leases import Lease, thread_lease
from wakeful.memory.scope import new_id
from wakeful.tools.steps import Steps, arun, pause, run, settle

HOLDER = "wakeful_holder"
"""The key under which a caller names the run's lease, so that it can release it whatever happens."""
PATIENCE = 600
"""Seconds that a turn waits for its thread."""
EARLIER_MESSAGES = 500

Update = dict[str, Any]
Phase = Callable[[Episode, Faculties], Reply | Steps[None] | None]
FacultiesFor = Callable[[str | None], Faculties]


@dataclass(frozen=True)
class Run:
    """One run of a graph, as a node finds it."""

    config: RunnableConfig
    runtime: Runtime[Any]
    faculties_for: FacultiesFor

    def told(self, name: str) -> Any:
        """A field of the context, which a parent graph may pass as a dict, as its own object or not at all."""
        context = self.runtime.context
        return context.get(name) if isinstance(context, Mapping) else getattr(context, name, None)

    def configured(self, name: str) -> Any:
        return self.config.get("configurable", {}).get(name)

    @cached_property
    def faculties(self) -> Faculties:
        caller = self.runtime.server_info and self.runtime.server_info.user
        identity = None if not caller or isinstance(caller, StudioUser) else caller.identity
        faculties = self.faculties_for(identity or self.told("user") or None)
        if not self.told("drafts"):
            return faculties
        write = self.runtime.stream_writer
        return replace(
            faculties, audience=Audience(lambda: write({"draft": None}), lambda text: write({"draft": text}))
        )


class Node(Runnable[Any, Update]):
    """A node that is written once, as steps."""

    def __init__(self, name: str, steps: Callable[[Any, Run], Steps[Update]], faculties_for: FacultiesFor) -> None:
        self.name = name
        self._steps = steps
        self._faculties_for = faculties_for

    def invoke(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> Update:  # noqa: A002
        return run(self._steps(input, Run(config or {}, get_runtime(), self._faculties_for)))

    async def ainvoke(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> Update:  # noqa: A002
        return await arun(self._steps(input, Run(config or {}, get_runtime(), self._faculties_for)))


def sensing(state: State, run: Run) -> Steps[Update]:
    if state.get("round_trip"):
        return (yield from phase_steps("sense", lambda episode, faculties: None, state, run))
    arrival = _arrival(state["messages"], run)
    holder = run.configured(HOLDER) or new_id()
    lease = yield from _hold(arrival.thread, holder, run.faculties)
    try:
        episode = sense(arrival, run.faculties)
    except BaseException:
        run.faculties.stores.leases.release(lease)
        raise
    episode.trace.path.append("sense")
    return {"episode": episode.model_dump(mode="json"), "holder": holder}


def phase_steps(name: str, phase: Phase, state: State, run: Run) -> Steps[Update]:
    """Run one phase on the episode in flight. The phase that returns a reply ends it."""
    faculties, stores = run.faculties, run.faculties.stores
    episode = Episode.model_validate(state["episode"])
    if episode.finished and name != "consolidate":
        return {}
    lease = yield from _hold(episode.thread, run.configured(HOLDER) or state["holder"], faculties)
    episode.trace.path.append(name)
    try:
        with stores.leases.renewing(lease):
            reply = yield from settle(phase(episode, faculties))
    except BaseException as error:
        if isinstance(error, WakefulError):
            error.episode = episode.id
        try:
            break_off(episode, stores, error)
        finally:
            stores.leases.release(lease)
        raise
    if reply is None:
        return {"episode": episode.model_dump(mode="json"), "round_trip": name == "execute"}
    stores.leases.release(lease)
    account = reply.model_dump(mode="json", include={"episode", "outcome", "violations", "warnings"})
    message = AIMessage(reply.text, id=reply_id(reply.episode), response_metadata={"wakeful": account})
    return {"episode": None, "messages": [message]}


def _hold(thread: str, holder: str, faculties: Faculties) -> Steps[Lease]:
    lease = thread_lease(faculties.stores.scope.user, thread, holder)
    started = time.monotonic()
    while not faculties.stores.leases.take(lease):
        if (waited := time.monotonic() - started) > PATIENCE:
            raise ThreadBusy(f"Thread {thread} has been busy for {PATIENCE} s. Send the message again later.")
        yield from pause(min(0.01 + waited / 10, 0.25))
    return lease


def _arrival(messages: list[Any], run: Run) -> Arrival:
    if not messages or not isinstance(messages[-1], HumanMessage):
        raise InvalidInput("The last message must be the user's.")
    *earlier, last = messages
    episode = run.told("episode")
    return Arrival(
        thread=accept_name(str(run.told("thread") or run.configured("thread_id") or "main"), "thread"),
        message=Said(last.id or run.configured("run_id") or new_id(), USER, accept_text(str(last.text), "message")),
        earlier=[_said(m) for m in earlier[-EARLIER_MESSAGES:] if isinstance(m, HumanMessage | AIMessage) and m.text],
        episode=accept_name(episode, "episode") if episode else None,
    )


def _said(message: BaseMessage) -> Said:
    speaker = USER if isinstance(message, HumanMessage) else ASSISTANT
    return Said(message.id or new_id(), speaker, within_limit(str(message.text), "message"))
