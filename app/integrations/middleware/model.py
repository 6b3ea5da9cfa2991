"""The responder under the middleware. It calls the agent's own model."""

import json
from collections.abc import Callable
from contextvars import ContextVar, copy_context
from functools import partial
from typing import Any, TypeVar, cast

from langchain.agents.middleware import ModelRequest, ModelResponse
from langchain_core.messages import AIMessage, BaseMessage, SystemMessage, ToolMessage, messages_from_dict
from langchain_core.runnables.config import merge_configs, var_child_runnable_config
from langchain_core.tools import BaseTool
from langgraph.config import get_config

from wakeful.app.integrations.middleware.prompt import build_prompt, joined
from wakeful.app.integrations.middleware.streaming import TokenCallback
from wakeful.app.integrations.middleware.tools import HostTools
from wakeful.cognition.rules.verdicts import is_forbidden
from wakeful.cognition.types.calls import ToolCall
from wakeful.cognition.types.errors import ModelError, explain
from wakeful.graphs.cycle import prompts
from wakeful.graphs.cycle.attachments import with_tool_pictures
from wakeful.graphs.cycle.responders.base import Response
from wakeful.graphs.cycle.state import State
from wakeful.graphs.dependencies import Dependencies
from wakeful.graphs.llm.finish_reasons import refusal_in, was_cut_off
from wakeful.graphs.llm.messages import for_sending_back, read_calls, text_of, visible
from wakeful.graphs.llm.request import Request
from wakeful.graphs.llm.streaming import UNSTREAMED
from wakeful.tools.threads import wait

Send = Callable[[ModelRequest[Any]], ModelResponse[Any]]
T = TypeVar("T")
HOST_CUT_OFF = "The model was cut off at its output limit. Raise the limit of the agent's model."
RETRIES = 5
"""How often a structured response that does not parse goes back to the model."""


class HostResponder:
    """Calls the agent's model for `act`. Afterwards `reply` or `calls` builds the response that the agent expects."""

    def __init__(self, request: ModelRequest[Any], send: Send, tools: HostTools, asked: str, *, drafts: bool) -> None:
        self._request = request
        self._send = send
        self._tools = tools
        self._asked = asked
        self._drafts = drafts
        self._last: tuple[ModelResponse[Any], str] | None = None
        """The model's last response, and the draft that was read from it."""

    def respond(self, state: State, deps: Dependencies) -> Response:
        added: list[BaseMessage] = []
        transcript = with_tool_pictures(messages_from_dict(state.transcript), state.results, deps.stores.attachments)
        for _ in range(RETRIES):
            response = self._ask([*transcript, *added], state, deps)
            message, *answers = response.result
            if response.structured_response is not None or not answers:
                break
            added += response.result
        said, structured = cast(AIMessage, message), {cast(ToolMessage, each).tool_call_id for each in answers}
        if refusal := visible(refusal_in(said) or ""):
            self._last = response, refusal
            return Response(refusal, messages=[*added, AIMessage(refusal)], refused=True)
        calls, text = [call for call in read_calls(said) if call.id not in structured], text_of(said)
        deps.log.warn(HOST_CUT_OFF if was_cut_off(said) and not calls else None)
        if structured and not calls:  # beside other calls it is too early, and the model will give it again
            given = (json.dumps(call["args"], ensure_ascii=False) for call in said.tool_calls)
            said = AIMessage(text := "\n".join(filter(None, [text, *given])))
        if text or calls:
            added.append(for_sending_back(said, calls))
        self._tools.expect(call.name for call in calls)
        self._last = response, text
        return Response(text, calls, added)

    def ask_for_calls(self, request: Request, deps: Dependencies) -> list[ToolCall]:
        """For a second look. It goes straight to the agent's model, so that no other middleware adds to the prompt."""
        model = self._request.model
        with deps.gateway.meter(model, request, deps.budget, deps.log) as call:
            bound, messages = model.bind_tools(request.tools), request.messages()
            try:
                call.response = wait(
                    partial(bound.invoke, messages, UNSTREAMED),
                    partial(bound.ainvoke, messages, UNSTREAMED),
                )
            except Exception as error:  # a boundary: every provider has errors of its own
                raise ModelError(explain(error)) from error
        return read_calls(call.response)

    def reply(self, reply: AIMessage) -> ModelResponse[Any]:
        """The agent's response for a finished turn.

        It is the model's own message if that passed the checks unchanged.
        """
        if self._last is None or self._last[1] != reply.text:
            return ModelResponse([reply])
        response = self._last[0]
        message, *answers = response.result
        changes: dict[str, Any] = {"response_metadata": message.response_metadata | reply.response_metadata}
        made = cast(AIMessage, message).tool_calls
        if len(answers) == len(made) > 0:  # a structured response
            return ModelResponse([message.model_copy(update=changes), *answers], response.structured_response)
        changes["id"] = message.id if self._drafts else reply.id
        if made or message.text != reply.text:  # calls beside the text were the mind's own, and have been run
            changes |= {"content": reply.text, "tool_calls": [], "additional_kwargs": {}}
        return ModelResponse([message.model_copy(update=changes)], None if made else response.structured_response)

    def calls(self, state: State) -> ModelResponse[Any]:
        """The agent's response for pending calls.

        Their text enters the agent's history, so it is dropped if it is forbidden.
        """
        planned = next(m for m in reversed(messages_from_dict(state.transcript)) if isinstance(m, AIMessage))
        message = self._last[0].result[0] if self._last else planned
        changes: dict[str, Any] = {"tool_calls": planned.tool_calls, "invalid_tool_calls": []}
        is_unfit = (
            is_forbidden(str(message.text), state.rules) or prompts.NOTES in message.text or "<mind>" in message.text
        )
        if is_unfit or (self._last and len(self._last[0].result) > 1):
            changes |= {"content": "", "additional_kwargs": {}}
        return ModelResponse([message.model_copy(update=changes)])

    def _ask(self, transcript: list[BaseMessage], state: State, deps: Dependencies) -> ModelResponse[Any]:
        request, offered = self._request, deps.toolbox.offered()
        theirs = [tool for tool in request.tools if not isinstance(tool, BaseTool) or tool.name in offered]
        ours = [tool.schema for tool in offered.values() if tool.traits.internal]
        system = joined(request.system_message or SystemMessage(""), prompts.SYSTEM)
        messages: list[Any] = build_prompt(request.messages, transcript, self._asked)
        calls = deps.log.calls
        if len(calls) > 2:  # each prompt begins with the one before it, and a long run would hold them all
            calls[-2] = calls[-2].model_copy(update={"prompt": (), "tools": ()})
        is_streamed = self._drafts and not any(rule.withholds for rule in state.rules)
        config = get_config() if is_streamed else merge_configs(get_config(), UNSTREAMED)
        if deps.reader and deps.audience:
            config = merge_configs(config, {"callbacks": [TokenCallback(deps.audience)]})

        def send(tools: list[Any]) -> ModelResponse[Any]:
            ours = request.override(system_message=system, messages=messages, tools=tools)
            return call_with(var_child_runnable_config, config, partial(self._send, ours))

        whole = Request("act", "", [system, *messages], tools=[tool.schema for tool in offered.values()])
        with deps.gateway.meter(request.model, whole, deps.budget, deps.log) as call:
            try:
                response = send([*theirs, *ours])
            except NotImplementedError:
                if not ours:
                    raise
                deps.log.warn("The agent's model takes no tools, so it is not offered the mind's.")
                response = send(theirs)
            call.response = cast(AIMessage, response.result[0])
        return response


def call_with(variable: ContextVar[Any], value: object, function: Callable[[], T]) -> T:
    """Call a function with a context variable set."""
    context = copy_context()
    context.run(variable.set, value)
    return context.run(function)
