"""`MindMiddleware`: the hooks by which an agent calls the mind."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, NotRequired

from langchain.agents.middleware import AgentMiddleware, AgentState, ModelRequest
from langchain.agents.middleware.types import ExtendedModelResponse, PrivateStateAttr
from langchain_core.messages import HumanMessage
from langgraph.prebuilt.tool_node import ToolCallRequest
from langgraph.runtime import Runtime
from langgraph.types import Command

from wakeful.app.integrations.middleware.calls import HostCall, refusal_outside_a_turn
from wakeful.app.integrations.middleware.messages import hosted_arrival
from wakeful.app.integrations.middleware.model import HostResponder, Send
from wakeful.app.integrations.middleware.streaming import MessageStream
from wakeful.app.integrations.middleware.tools import HostTools, chosen_tools
from wakeful.app.integrations.middleware.turn import AgentTurn
from wakeful.app.integrations.subgraph import dependencies_of
from wakeful.app.mind import Mind
from wakeful.cognition.types.errors import InvalidInput
from wakeful.graphs.cycle.lifecycle import lease_of
from wakeful.graphs.cycle.streaming import hosts_reader
from wakeful.graphs.dependencies import Dependencies, Reader
from wakeful.graphs.leases import holding
from wakeful.graphs.runs import Run, UserChoice, tools_user
from wakeful.tools.threads import in_thread, on_loop


class MindState(AgentState[Any]):
    wakeful: NotRequired[Annotated[dict[str, Any] | None, PrivateStateAttr]]
    """The cycle's channels, and under the key "asked", the id of the user's message."""


class MindMiddleware(AgentMiddleware[MindState, Any, Any]):
    """Gives an agent memory, the workspace, rule checks with revision, the journal, quarantine and traces.

    The agent keeps its own model, tools and history. With `tools`, its model is also offered the mind's tools for
    facts, rules and timers: all, none, or those named. With `drafts`, tokens are streamed before they are validated.
    `user` says whose memory it is: a name, or a function of the runtime.
    """

    state_schema = MindState

    def __init__(
        self,
        mind: Mind | None = None,
        *,
        tools: bool | Sequence[str] = True,
        drafts: bool = False,
        user: UserChoice = None,
    ) -> None:
        super().__init__()
        if not isinstance(mind, Mind | None):
            raise InvalidInput("MindMiddleware takes a Mind, or nothing to open one from the settings.")
        self._minds_dependencies = dependencies_of(mind, user)
        self._offers = chosen_tools(tools)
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
        self._approve(state)

    async def aafter_model(self, state: MindState, runtime: Runtime[Any]) -> None:
        await in_thread(self._approve, state)

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[..., Any]) -> Any:
        return self._execute(request, handler)

    async def awrap_tool_call(self, request: ToolCallRequest, handler: Callable[..., Any]) -> Any:
        return await in_thread(self._execute, request, partial(on_loop, handler))

    def after_agent(self, state: MindState, runtime: Runtime[Any]) -> dict[str, Any] | None:
        return self._close(state)

    async def aafter_agent(self, state: MindState, runtime: Runtime[Any]) -> dict[str, Any] | None:
        return await in_thread(self._close, state)

    def _think(self, request: ModelRequest[Any], send: Send) -> Any:
        """Run the cycle until it has a reply, or has calls that only the agent can run."""
        if tools_user.get():  # a subagent runs inside a tool call, and its task is not a user's message
            return send(request)
        tools = HostTools(request.tools)
        stream = MessageStream(request.state["messages"], None if self._drafts else hosts_reader())
        turn = self._turn(request.state, tools, None if request.response_format else stream.reader)
        asked = turn.channels.get("asked") or ""
        if turn.state.calls:
            turn.go_on([*request.state["messages"], *request.messages])
        else:  # the turn begins here, after other middleware has had a chance to redact the message
            turn.begin(hosted_arrival(request.messages, asked, tools.untrusted, Run()))
        responder = HostResponder(request, send, tools, asked, drafts=self._drafts)
        if reply := turn.think(responder.respond, responder.ask_for_calls, tools.is_ours):
            response = stream.with_reply(responder.reply(reply))
        else:
            response, deps = stream.with_calls(responder.calls(turn.state)), turn.deps
            deps.stores.leases.linger(lease_of(turn.state, deps))
        return ExtendedModelResponse(response, Command(update={"wakeful": turn.channels | {"released": ""}}))

    def _approve(self, state: MindState) -> None:
        if (turn := self._turn(state, HostTools())).state.approvals:
            turn.ask_for_approvals()

    def _execute(self, request: ToolCallRequest, handler: Callable[..., Any]) -> Any:
        call = HostCall(request, handler)
        tools = HostTools([request.tool] if request.tool else [], call.perform)
        turn = self._turn(request.state, tools)
        if not turn.state.calls:
            toolbox = self._dependencies(tools, tools_user.get()).toolbox
            return refusal_outside_a_turn(request.tool_call, toolbox) or handler(request)
        deps = turn.deps
        tools.expect([request.tool_call["name"]])
        leases, lease = deps.stores.leases, lease_of(turn.state, deps)
        with holding(lease, leases, release=False):
            output = call.run(turn.state, deps)
        leases.linger(lease)
        return output

    def _close(self, state: MindState) -> dict[str, Any]:
        """Finish a turn that the agent ended without another model call, as after a tool with `return_direct`."""
        turn, last = self._turn(state, HostTools()), state["messages"][-1]
        if not turn.state.calls:
            return {}
        said = "" if isinstance(last, HumanMessage) else str(last.text)
        reply = turn.end_with(said, state["messages"])
        withheld = [] if reply.text == said else [last.model_copy(update={"content": reply.text})]
        return {"wakeful": None, "messages": withheld}

    def _turn(self, state: Any, tools: HostTools, reader: Reader | None = None) -> AgentTurn:
        """The turn in the agent's state.

        A subagent gets an empty one, since it may have been handed its parent's state.
        """
        channels = {} if tools_user.get() else state.get("wakeful") or {}
        return AgentTurn(channels, lambda user: replace(self._dependencies(tools, user), reader=reader))

    def _dependencies(self, tools: HostTools, user: str | None) -> Dependencies:
        own = self._minds_dependencies(user)
        acting = own.settings.acting.under_a_host()
        return replace(
            own,
            has_model=True,
            toolbox=tools.toolbox(own.toolbox, acting, self._offers),
            settings=own.settings.model_copy(update={"acting": acting}),
        )
