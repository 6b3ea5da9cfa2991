"""`MindMiddleware`."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, NotRequired, cast

from langchain.agents.middleware import AgentMiddleware, AgentState, ModelRequest
from langchain.agents.middleware.types import ExtendedModelResponse, PrivateStateAttr
from langchain_core.messages import BaseMessage, HumanMessage
from langgraph.config import get_config
from langgraph.prebuilt.tool_node import ToolCallRequest
from langgraph.runtime import Runtime
from langgraph.types import Command

from wakeful.app.adapters import faculties_of
from wakeful.app.middleware.prompting import HostResponder, Send
from wakeful.app.middleware.tooling import HostTools, collect_results, run_for_host
from wakeful.app.mind import Mind
from wakeful.cognition.errors import InvalidInput
from wakeful.graphs.cycle import walk
from wakeful.graphs.episode import Episode
from wakeful.graphs.faculties import Faculties
from wakeful.graphs.nodes import arrival_of, begin, phase_steps
from wakeful.graphs.phases.approve import put_to_person
from wakeful.graphs.phases.consolidate import close_unfinished
from wakeful.graphs.runs import Run
from wakeful.graphs.state import State
from wakeful.memory.leases import thread_lease
from wakeful.tools.steps import Steps, Wait, arun, run

HOST_PASSES = 200
"""An agent has limits of its own, so ours stands back unless it was set."""

_inside_a_tool: ContextVar[bool] = ContextVar("wakeful_inside_a_tool", default=False)


class MindState(AgentState[Any]):
    wakeful: NotRequired[Annotated[dict[str, Any] | None, PrivateStateAttr]]
    """The cycle's own state, while a turn is in flight."""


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
        return run(self._sense(state, runtime))

    async def abefore_agent(self, state: MindState, runtime: Runtime[Any]) -> dict[str, Any]:
        return await arun(self._sense(state, runtime))

    def wrap_model_call(self, request: ModelRequest[Any], handler: Callable[..., Any]) -> Any:
        return run(self._think(request, partial(_wait, handler)))

    async def awrap_model_call(self, request: ModelRequest[Any], handler: Callable[..., Any]) -> Any:
        return await arun(self._think(request, partial(_wait, handler)))

    def after_model(self, state: MindState, runtime: Runtime[Any]) -> None:
        run(self._approve(state, runtime))

    async def aafter_model(self, state: MindState, runtime: Runtime[Any]) -> None:
        await arun(self._approve(state, runtime))

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[..., Any]) -> Any:
        return run(self._execute(request, handler))

    async def awrap_tool_call(self, request: ToolCallRequest, handler: Callable[..., Any]) -> Any:
        return await arun(self._execute(request, handler))

    def after_agent(self, state: MindState, runtime: Runtime[Any]) -> dict[str, Any] | None:
        return run(self._close(state, runtime))

    async def aafter_agent(self, state: MindState, runtime: Runtime[Any]) -> dict[str, Any] | None:
        return await arun(self._close(state, runtime))

    def _sense(self, state: MindState, runtime: Runtime[Any]) -> Steps[dict[str, Any]]:
        if _inside_a_tool.get():  # a subagent's task is not the user's word, and its turn is part of the tool's call
            return {"wakeful": None}
        this = self._run(runtime, HostTools())
        arrival = arrival_of([_with_text(message) for message in state["messages"]], this)
        return {"wakeful": (yield from begin(replace(arrival, hosted=True, instructions=""), this))}

    def _think(self, request: ModelRequest[Any], send: Send) -> Steps[Any]:
        """Run the cycle until it has a reply, or has calls that only the agent can run."""
        if not (cycle := _in_flight(request.state)):
            return (yield from send(request))
        tools = HostTools(request.tools)
        responder = HostResponder(request, send, tools, drafts=self._drafts)
        this, first = self._run(request.runtime, tools, responder), "appraise"
        if Episode.of(cycle["episode"]).pending and cycle.pop("handed", False):
            first = "sense"
            cycle |= collect_results(cycle, request.state["messages"], this.faculties_of(cycle["user"]).stores)
        cycle = yield from walk(cycle, this, first, until=tools.needs_the_host)
        if cycle["episode"] is None:
            return ExtendedModelResponse(responder.reply(*cycle["messages"]), Command(update={"wakeful": None}))
        response = responder.calls(Episode.of(cycle["episode"]))
        return ExtendedModelResponse(response, Command(update={"wakeful": {**cycle, "handed": True}}))

    def _approve(self, state: MindState, runtime: Runtime[Any]) -> Steps[None]:
        if (cycle := _in_flight(state)) and Episode.of(cycle["episode"]).unanswered:
            yield from phase_steps("approve", _put_all, cast(State, cycle), self._run(runtime, HostTools()))

    def _execute(self, request: ToolCallRequest, handler: Callable[..., Any]) -> Steps[Any]:
        if not (cycle := _in_flight(request.state)):
            return (yield from _wait(handler, request))
        tools = HostTools(
            [request.tool] if request.tool else [], _wait(handler, request).within(partial(_inside_a_tool.set, True))
        )
        faculties = self._run(request.runtime, tools).faculties_of(cycle["user"])
        episode = Episode.of(cycle["episode"])
        with faculties.stores.leases.renewing(thread_lease(cycle["user"], episode.thread, cycle["holder"])):
            return (yield from run_for_host(request.tool_call, episode, tools, faculties))

    def _close(self, state: MindState, runtime: Runtime[Any]) -> Steps[dict[str, Any] | None]:
        """The agent may end without asking the model again, as after a tool that returns directly."""
        if not (cycle := _in_flight(state)):
            return None
        this, last = self._run(runtime, HostTools()), state["messages"][-1]
        stores = this.faculties_of(cycle["user"]).stores
        episode = Episode.of(collect_results(cycle, state["messages"], stores)["episode"], to_change=True)
        if isinstance(last, HumanMessage) or not last.text or not episode.trace.passes:
            for stored in stores.episodes.unfinished(episode.thread):
                close_unfinished(stored, stores, "cancelled")
            stores.leases.release(thread_lease(cycle["user"], episode.thread, cycle["holder"]))
            return {"wakeful": None}
        episode.draft, episode.revisions_left = str(last.text), 0
        (reply,) = (yield from walk({**cycle, "episode": episode.as_state()}, this, "validate"))["messages"]
        withheld = [] if reply.text == last.text else [last.model_copy(update={"content": reply.text})]
        return {"wakeful": None, "messages": withheld}

    def _run(self, runtime: Any, tools: HostTools, responder: HostResponder | None = None) -> Run:
        def faculties_for(user: str | None) -> Faculties:
            own = self._faculties_for(user)
            acting = own.settings.acting
            if "passes" not in acting.model_fields_set:
                acting = acting.model_copy(update={"passes": HOST_PASSES})
            return replace(
                own,
                responder=responder or HostResponder.absent(),
                toolbox=tools.toolbox(own.toolbox, acting, with_ours=self._offers_tools),
                settings=own.settings.model_copy(update={"acting": acting}),
            )

        return Run(get_config(), runtime, faculties_for)


def _in_flight(state: Any) -> dict[str, Any] | None:
    return None if _inside_a_tool.get() or not state.get("wakeful") else dict(state["wakeful"])


def _with_text(message: BaseMessage) -> BaseMessage:
    """The model still gets the picture or the file. Memory holds only text."""
    is_mute = isinstance(message, HumanMessage) and isinstance(message.content, list) and not message.text.strip()
    return message.model_copy(update={"content": "(an attachment)"}) if is_mute else message


def _put_all(episode: Episode, faculties: Faculties) -> None:
    """One hook holds every interrupt, so each is raised in the same order whenever the hook is run again."""
    for approval in episode.unanswered:
        put_to_person(approval, faculties)


def _wait(handler: Callable[..., Any], request: object) -> Wait[Any]:
    """The handler is sync in a sync run and async in an async one, so one of these two forms fits it."""
    return Wait(lambda: handler(request), lambda: handler(request))
