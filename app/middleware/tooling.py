"""An agent's own tools, under the mind's policy and journal. The agent still runs them."""

from collections.abc import Sequence
from typing import Any

from langchain_core.messages import BaseMessage, ToolMessage
from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.errors import GraphBubbleUp
from langgraph.prebuilt.tool_node import ToolCallRequest
from langgraph.types import Command, interrupt

from wakeful.cognition.approvals import says_yes
from wakeful.cognition.calls import CLOSED, ToolCall, ToolResult
from wakeful.cognition.fences import fence
from wakeful.cognition.policy import ActingSettings
from wakeful.cognition.rules import is_forbidden
from wakeful.graphs.episode import Episode
from wakeful.graphs.faculties import Faculties
from wakeful.graphs.phases.approve import QUESTION
from wakeful.graphs.phases.execute import REJECTED, outcome_of, situation_of
from wakeful.graphs.phases.validate import WITHHELD
from wakeful.memory.home import Stores
from wakeful.tools.conversation import ask_user, deliberate, refuse
from wakeful.tools.foreign import result_of, traits_of
from wakeful.tools.steps import Steps, Wait
from wakeful.tools.tool import Situation, Suspended, Tool
from wakeful.tools.toolbox import Toolbox

UNSEEN_ROUNDS = 2
"""After so many rounds of the mind's own tools the agent gets the next, so that its limits on calls still bite."""
_STEERING = (ask_user, refuse, deliberate)
"""How a turn goes and ends is the agent's affair."""


class HostTools:
    """`work` runs the one call that the agent has in hand, if it has one."""

    def __init__(self, given: Sequence[BaseTool | dict[str, Any]] = (), work: Wait[Any] | None = None) -> None:
        self._tools = [self._adopt(convert_to_openai_tool(t), t.metadata) for t in given if isinstance(t, BaseTool)]
        self._work = work
        self._unseen_rounds = 0
        self.output: Any = None
        """What that call returned, as the agent's tool gave it."""

    def toolbox(self, own: Toolbox, settings: ActingSettings, *, with_ours: bool) -> Toolbox:
        """The agent gains no reach: of the mind's tools it gets only those that touch nothing but the mind."""
        offered = own.for_episode(background=False).offered().values() if with_ours else ()
        names = {tool.name for tool in (*self._tools, *_STEERING)}
        self._tools += [tool for tool in offered if tool.traits.internal and tool.name not in names]
        return own.holding(self._tools, settings.model_copy(update={"enabled": True}))

    def expect(self, calls: Sequence[ToolCall]) -> None:
        """Another middleware may have added a tool that we were not shown. It counts as one with no marks."""
        known = {tool.name for tool in self._tools}
        self._tools += [self._adopt({"function": {"name": name}}, None) for name in {c.name for c in calls} - known]

    def needs_the_host(self, node: str, episode: Episode) -> bool:
        ours = {tool.name for tool in self._tools if tool.traits.internal}
        self._unseen_rounds += node == "approve"
        return node == "approve" and (
            self._unseen_rounds > UNSEEN_ROUNDS
            or bool(episode.unanswered)
            or any(c.name not in ours for c in episode.pending)
        )

    def _adopt(self, schema: dict[str, Any], marks: dict[str, Any] | None) -> Tool:
        return Tool(schema, lambda arguments: None, self._perform, traits_of(marks), (marks or {}).get("expect"))

    def _perform(self, call: ToolCall, situation: Situation) -> Steps[ToolResult]:
        assert self._work
        try:
            self.output = yield from self._work
        except GraphBubbleUp as signal:
            raise Suspended from signal
        return result_of(next(iter(_messages(self.output)), ""))


def run_for_host(request: ToolCallRequest, episode: Episode, tools: HostTools, faculties: Faculties) -> Steps[Any]:
    """What the agent gets back: the tool's own output, fenced if it is untrusted, or else what the journal says."""
    made: Any = request.tool_call
    steps = {call.id: step for step, call in enumerate(episode.pending, len(episode.trace.tools))}
    if made["id"] not in steps:
        return _not_run(made, "Not run: the model did not make this call, so the policy has not seen it.")
    call = ToolCall(id=made["id"], name=made["name"], arguments=made["args"])  # a person may have edited it
    tools.expect([call])
    try:
        result = yield from outcome_of(call, steps[call.id], episode, situation_of(episode, faculties), faculties)
    except Suspended as suspended:
        raise suspended.__cause__ or suspended from None
    if tools.output is None:
        status = "success" if result.status == "ok" else "error"
        return ToolMessage(result.text, tool_call_id=call.id, name=call.name, status=status)
    for message in _messages(tools.output):
        if request.tool and request.tool.return_direct and is_forbidden(str(message.text), episode.trace.rules):
            message.content = WITHHELD  # it is the reply, and is streamed before the turn is validated
        elif result.trust == "untrusted":
            message.content = _fenced(message.content)
    return tools.output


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
    episode.trace.path += ["execute"] * bool(episode.pending)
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
