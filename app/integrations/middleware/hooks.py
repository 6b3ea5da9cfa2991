"""`MindMiddleware`."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, NotRequired, cast

from langchain.agents.middleware import AgentMiddleware, AgentState, ModelRequest
from langchain.agents.middleware.types import ExtendedModelResponse, PrivateStateAttr
from langchain_core.messages import HumanMessage
from langgraph.config import get_config
from langgraph.prebuilt.tool_node import ToolCallRequest
from langgraph.runtime import Runtime
from langgraph.types import Command

from wakeful.app.integrations.middleware.calls import HostCall, collect_results, refusal_outside_a_turn
from wakeful.app.integrations.middleware.messages import hosted_arrival
from wakeful.app.integrations.middleware.model import HostResponder, Send, call_with
from wakeful.app.integrations.middleware.tools import HostTools, handing_over
from wakeful.app.integrations.subgraph import faculties_of
from wakeful.app.mind import Mind
from wakeful.cognition.types.errors import InvalidInput
from wakeful.graphs.cycle.episode import Episode
from wakeful.graphs.cycle.graph import walk
from wakeful.graphs.cycle.lifecycle import begin, phase_steps
from wakeful.graphs.cycle.nodes.approve import put_to_person
from wakeful.graphs.cycle.responders import ModelResponder
from wakeful.graphs.cycle.state import State
from wakeful.graphs.faculties import Faculties
from wakeful.graphs.runs import Run, hold, tools_user
from wakeful.memory.db.scope import new_id
from wakeful.memory.stores.leases import Lease, thread_lease
from wakeful.tools.threads import in_thread, on_loop

HOST_PASSES = 200
"""An agent has limits of its own, so ours stands back unless it was set."""


class MindState(AgentState[Any]):
    wakeful: NotRequired[Annotated[dict[str, Any] | None, PrivateStateAttr]]
    """The cycle's own state, and the id of the message that was `asked`."""


class MindMiddleware(AgentMiddleware[MindState, Any, Any]):
    """Gives an agent memory, the workspace, rule checks with revision, the journal, quarantine and traces.

    The agent keeps its own model, tools and history. With `tools`, its model is also offered the mind's tools for
    facts, rules and timers. With `drafts`, tokens are streamed before they are validated.
    """

    state_schema = MindState

    def __init__(self, mind: Mind | None = None, *, tools: bool = True, drafts: bool = False) -> None:
        super().__init__()
        if not isinstance(mind, Mind | None):
            raise InvalidInput("MindMiddleware takes a Mind, or nothing to open one from the settings.")
        self._faculties_for = faculties_of(mind)
        self._offers_tools = tools
        self._drafts = drafts

    def before_agent(self, state: MindState, runtime: Runtime[Any]) -> dict[str, Any]:
        asked = (message.id for message in reversed(state["messages"]) if isinstance(message, HumanMessage))
        return {"wakeful": {"asked": next(asked, None)}}

    async def abefore_agent(self, state: MindState, runtime: Runtime[Any]) -> dict[str, Any]:
        return self.before_agent(state, runtime)

    def wrap_model_call(self, request: ModelRequest[Any], handler: Callable[..., Any]) -> Any:
        return self._think(request, handler)

    async def awrap_model_call(self, request: ModelRequest[Any], handler: Callable[..., Any]) -> Any:
        return await in_thread(self._think, request, partial(on_loop, handler))

    def after_model(self, state: MindState, runtime: Runtime[Any]) -> None:
        self._approve(state, runtime)

    async def aafter_model(self, state: MindState, runtime: Runtime[Any]) -> None:
        await in_thread(self._approve, state, runtime)

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[..., Any]) -> Any:
        return self._execute(request, handler)

    async def awrap_tool_call(self, request: ToolCallRequest, handler: Callable[..., Any]) -> Any:
        return await in_thread(self._execute, request, partial(on_loop, handler))

    def after_agent(self, state: MindState, runtime: Runtime[Any]) -> dict[str, Any] | None:
        return self._close(state, runtime)

    async def aafter_agent(self, state: MindState, runtime: Runtime[Any]) -> dict[str, Any] | None:
        return await in_thread(self._close, state, runtime)

    def _think(self, request: ModelRequest[Any], send: Send) -> Any:
        """Run the cycle until it has a reply, or has calls that only the agent can run."""
        if tools_user.get():  # a subagent's task is not the user's word, and its turn is part of the tool's call
            return send(request)
        cycle, tools = dict(cast(MindState, request.state).get("wakeful") or {}), HostTools(request.tools)
        responder = HostResponder(request, send, tools, cycle.get("asked", ""), drafts=self._drafts)
        this = self._run(request.runtime, tools, responder)
        if cycle.get("episode"):
            stores, first = this.faculties_of(cycle["user"]).stores, "sense"
            cycle |= collect_results(cycle, request.state["messages"], stores)
        else:
            # Only now have the other middleware had their say, such as to redact the message.
            arrival = hosted_arrival(request.messages, cycle.get("asked"), this)
            faculties, first = this.faculties_of(cycle["user"]) if "user" in cycle else this.faculties, "appraise"
            cycle |= begin(arrival, faculties, cycle.get("holder") or new_id())
        cycle = walk(cycle, this, first, until=handing_over(tools))
        if cycle["episode"] is None:
            response = responder.reply(*cycle.pop("messages"))
        else:
            response = responder.calls(Episode.of(cycle["episode"]))
            this.faculties_of(cycle["user"]).stores.leases.linger(_lease(cycle))
        return ExtendedModelResponse(response, Command(update={"wakeful": cycle}))

    def _approve(self, state: MindState, runtime: Runtime[Any]) -> None:
        if (cycle := _in_flight(state)) and Episode.of(cycle["episode"]).unanswered:
            phase_steps("approve", _put_all, cast(State, cycle), self._run(runtime, HostTools()))

    def _execute(self, request: ToolCallRequest, handler: Callable[..., Any]) -> Any:
        work, given = partial(handler, request), [request.tool] if request.tool else []
        if not (cycle := _in_flight(request.state)):
            faculties = self._run(request.runtime, HostTools(given)).faculties_for(tools_user.get())
            return refusal_outside_a_turn(request.tool_call, faculties.toolbox) or work()
        call = HostCall(request, partial(call_with, tools_user, cycle["user"], work))
        tools = HostTools(given, call.perform)
        faculties = self._run(request.runtime, tools).faculties_of(cycle["user"])
        tools.expect([request.tool_call["name"]])
        leases, lease = faculties.stores.leases, hold(_lease(cycle), faculties.stores)
        try:
            with leases.renewing(lease):
                return call.run(Episode.of(cycle["episode"]), faculties)
        finally:
            leases.linger(lease)

    def _close(self, state: MindState, runtime: Runtime[Any]) -> dict[str, Any]:
        """The agent may end without asking the model again, as after a tool that returns directly."""
        if not (cycle := _in_flight(state)):
            return {}
        this, last = self._run(runtime, HostTools()), state["messages"][-1]
        stores = this.faculties_of(cycle["user"]).stores
        episode = Episode.of(collect_results(cycle, state["messages"], stores)["episode"], to_change=True)
        episode.draft, episode.revisions_left = "" if isinstance(last, HumanMessage) else str(last.text), 0
        said = episode.draft
        (reply,) = (walk({**cycle, "episode": episode.as_state()}, this, "validate"))["messages"]
        withheld = [] if reply.text == said else [last.model_copy(update={"content": reply.text})]
        return {"wakeful": None, "messages": withheld}

    def _run(self, runtime: Any, tools: HostTools, responder: HostResponder | None = None) -> Run:
        def faculties_for(user: str | None) -> Faculties:
            own = self._faculties_for(user)
            acting = own.settings.acting
            if "passes" not in acting.model_fields_set:
                acting = acting.model_copy(update={"passes": HOST_PASSES})
            return replace(
                own,
                responder=responder or ModelResponder(),
                toolbox=tools.toolbox(own.toolbox, acting, with_ours=self._offers_tools),
                settings=own.settings.model_copy(update={"acting": acting}),
            )

        return Run(get_config(), runtime, faculties_for)


def _in_flight(state: Any) -> dict[str, Any] | None:
    cycle = state.get("wakeful") or {}
    return dict(cycle) if cycle.get("episode") and not tools_user.get() else None


def _lease(cycle: dict[str, Any]) -> Lease:
    return thread_lease(cycle["user"], Episode.of(cycle["episode"]).thread, cycle["holder"])


def _put_all(episode: Episode, faculties: Faculties) -> None:
    """One hook holds every interrupt, so each is raised in the same order whenever the hook is run again."""
    for approval in episode.unanswered:
        put_to_person(approval, faculties)
