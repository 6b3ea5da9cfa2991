"""The calls that an agent runs itself, under the mind's policy and journal."""

from collections.abc import Callable, Sequence
from typing import Any

from langchain_core.messages import BaseMessage, ToolMessage
from langgraph.errors import GraphBubbleUp
from langgraph.prebuilt.tool_node import ToolCallRequest
from langgraph.types import Command, interrupt

from wakeful.cognition.rules.fences import fence
from wakeful.cognition.rules.verdicts import is_forbidden
from wakeful.cognition.types.approvals import says_yes
from wakeful.cognition.types.calls import CLOSED, ToolCall, ToolResult
from wakeful.graphs.cycle.episode import Episode
from wakeful.graphs.cycle.nodes.approve import QUESTION
from wakeful.graphs.cycle.nodes.execute import REJECTED, outcome_of, situation_of
from wakeful.graphs.cycle.nodes.validate import WITHHELD
from wakeful.graphs.faculties import Faculties
from wakeful.memory.home import Stores
from wakeful.tools.adapters.langchain import result_of
from wakeful.tools.base import Situation, Suspended
from wakeful.tools.registry import Toolbox


class HostCall:
    """The one call that the agent has in hand. `work` is the agent's own way to run it."""

    def __init__(self, request: ToolCallRequest, work: Callable[[], Any]) -> None:
        self._request = request
        self._work = work
        self._output: Any = None
        """What the agent's tool returned, as it gave it."""

    def perform(self, call: ToolCall, situation: Situation) -> ToolResult:
        try:
            self._output = self._work()
        except GraphBubbleUp as signal:
            raise Suspended from signal
        return result_of(next(iter(_messages(self._output)), ""))

    def run(self, episode: Episode, faculties: Faculties) -> Any:
        """The tool's own output, fenced if it is untrusted, or else what the journal says."""
        made: Any = self._request.tool_call
        steps = {call.id: step for step, call in enumerate(episode.pending, len(episode.trace.tools))}
        if made["id"] not in steps:
            return _not_run(made, "Not run: the model did not make this call, so the policy has not seen it.")
        call = ToolCall(id=made["id"], name=made["name"], arguments=made["args"])  # a person may have edited it
        try:
            result = outcome_of(call, steps[call.id], episode, situation_of(episode, faculties), faculties)
        except Suspended as suspended:
            raise suspended.__cause__ or suspended from None
        if self._output is None:
            status = "success" if result.status == "ok" else "error"
            return ToolMessage(result.text, tool_call_id=call.id, name=call.name, status=status)
        is_direct = self._request.tool and self._request.tool.return_direct
        for message in _messages(self._output):
            if is_direct and is_forbidden(str(message.text), episode.trace.rules):
                message.content = WITHHELD  # it is the reply, and is streamed before the turn is validated
            elif result.trust == "untrusted":
                message.content = _fenced(message.content)
        return self._output


def refusal_outside_a_turn(made: Any, toolbox: Toolbox) -> ToolMessage | None:
    """A subagent has no episode, but what is denied stays so, and what always needs approval is put to a person."""
    tool = toolbox.offered().get(made["name"])
    if tool is None and any(known.name == made["name"] for known in toolbox.describe()):
        return _not_run(made, "Not run: this tool is denied.")
    asking = {"tool": made["name"], "arguments": made["args"], "question": QUESTION}
    return _not_run(made, REJECTED.text) if tool and tool.traits.approval and not says_yes(interrupt(asking)) else None


def _not_run(made: Any, reason: str) -> ToolMessage:
    return ToolMessage(reason, tool_call_id=made["id"], name=made["name"], status="error")


def collect_results(cycle: dict[str, Any], messages: Sequence[BaseMessage], stores: Stores) -> dict[str, Any]:
    """Give the pending calls their results, now that the agent has run them, or has answered them another way."""
    episode = Episode.of(cycle["episode"], to_change=True)
    answers = {m.tool_call_id: str(m.text) for m in messages if isinstance(m, ToolMessage)}
    if episode.pending:
        episode.trace.path.append("execute")
    while episode.pending:
        call = episode.pending.pop(0)
        unrun = CLOSED.model_copy(update={"text": answers.get(call.id, CLOSED.text)})
        episode.answer(call, stores.journal.result(episode.id, len(episode.trace.tools)) or unrun)
    episode.draft, episode.unanswered, episode.rounds = None, [], episode.rounds + 1
    return {"episode": episode.as_state(), "round_trip": True}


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
