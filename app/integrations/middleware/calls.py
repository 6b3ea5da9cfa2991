"""The calls that an agent runs itself, under the mind's policy and journal."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from langchain_core.messages import ToolMessage
from langgraph.errors import GraphBubbleUp
from langgraph.prebuilt.tool_node import ToolCallRequest
from langgraph.types import Command, interrupt

from wakeful.app.integrations.middleware.model import call_with
from wakeful.cognition.rules.fences import fence
from wakeful.cognition.rules.verdicts import is_forbidden
from wakeful.cognition.types.approvals import says_yes
from wakeful.cognition.types.calls import ToolCall, ToolResult
from wakeful.graphs.cycle.nodes.approve import QUESTION
from wakeful.graphs.cycle.nodes.execute import outcome_of, situation_of
from wakeful.graphs.cycle.nodes.refuse import WITHHELD
from wakeful.graphs.cycle.plans import REJECTED
from wakeful.graphs.cycle.state import State
from wakeful.graphs.dependencies import Dependencies
from wakeful.graphs.llm.messages import tool_message
from wakeful.graphs.runs import tools_user
from wakeful.tools.adapters.langchain import UNTRUSTED, is_untrusted, result_of
from wakeful.tools.base import Situation, Suspended
from wakeful.tools.registry import Toolbox


class HostCall:
    """One tool call that the agent is about to run. `handler` is the agent's own way to run it."""

    def __init__(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Any]) -> None:
        self._request = request
        self._handler = handler
        self._output: Any = None
        """What the agent's tool returned, as it gave it."""

    def perform(self, call: ToolCall, situation: Situation) -> ToolResult:
        try:
            self._output = call_with(tools_user, situation.stores.scope.user, partial(self._handler, self._request))
        except GraphBubbleUp as signal:
            raise Suspended from signal
        return result_of(next(iter(_messages(self._output)), ""))

    def run(self, state: State, deps: Dependencies) -> Any:
        """Run the call, or replay its result from the journal. Untrusted output is fenced and marked."""
        made: Any = self._request.tool_call
        if not (planned := next((call for call in state.calls if call.id == made["id"]), None)):
            return _not_run(made, "Not run: the model did not make this call, so the policy has not seen it.")
        call = planned.model_copy(update={"name": made["name"], "arguments": made["args"]})  # a person may edit it
        try:
            result = outcome_of(call, replace(situation_of(state, deps), keeps_output=False), deps)
        except Suspended as suspended:
            raise suspended.__cause__ or suspended from None
        output = tool_message(call, result) if self._output is None else self._output
        is_direct = self._request.tool and self._request.tool.return_direct
        for message in _messages(self._output):
            if is_direct and is_forbidden(str(message.text), state.rules):
                message.content = WITHHELD  # it is the reply, and is streamed before the turn is validated
            # output that is already marked is already fenced
            elif result.trust == "untrusted" and not is_untrusted(message):
                message.content = _fenced(message.content)
        for message in _messages(output) if result.trust == "untrusted" else ():
            message.response_metadata |= UNTRUSTED
        return output


def refusal_outside_a_turn(made: Any, toolbox: Toolbox) -> ToolMessage | None:
    """The policy for a subagent, which has no episode: a refusal if the tool is denied or its approval is refused."""
    tool = toolbox.offered().get(made["name"])
    if tool is None and any(known.name == made["name"] for known in toolbox.describe()):
        return _not_run(made, "Not run: this tool is denied.")
    asking = {"tool": made["name"], "arguments": made["args"], "question": QUESTION}
    return _not_run(made, REJECTED.text) if tool and tool.traits.approval and not says_yes(interrupt(asking)) else None


def _not_run(made: Any, reason: str) -> ToolMessage:
    return ToolMessage(reason, tool_call_id=made["id"], name=made["name"], status="error")


def _messages(output: Any) -> list[ToolMessage]:
    if isinstance(output, Command):
        output = output.update.get("messages") if isinstance(output.update, dict) else output.update
    if isinstance(output, list):
        return [message for each in output for message in _messages(each)]
    return [output] if isinstance(output, ToolMessage) else []


def _fenced(content: Any) -> Any:
    if isinstance(content, str):
        return fence(content, "untrusted")
    if isinstance(content, list):
        return list(map(_fenced, content))
    return {**content, "text": _fenced(content["text"])} if "text" in content else content
