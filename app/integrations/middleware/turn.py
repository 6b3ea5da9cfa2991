"""`AgentTurn`: calls the cycle's nodes from inside an agent, which has a graph of its own."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage

from wakeful.cognition.rules.fences import unfenced
from wakeful.cognition.types.calls import CLOSED, ToolResult
from wakeful.cognition.types.episodes import PlannedCall
from wakeful.graphs.cycle.arrival import Arrival
from wakeful.graphs.cycle.graph import after_act, after_attend, after_execute, after_validate
from wakeful.graphs.cycle.lifecycle import Phase, dependencies_in, run_node, run_sense
from wakeful.graphs.cycle.nodes.act import act
from wakeful.graphs.cycle.nodes.appraise import appraise
from wakeful.graphs.cycle.nodes.approve import approve, interrupt_for_approval
from wakeful.graphs.cycle.nodes.attend import attend
from wakeful.graphs.cycle.nodes.consolidate import consolidate
from wakeful.graphs.cycle.nodes.execute import execute, situation_of, with_results
from wakeful.graphs.cycle.nodes.reflect import reflect
from wakeful.graphs.cycle.nodes.refuse import refuse
from wakeful.graphs.cycle.nodes.sense import sense
from wakeful.graphs.cycle.nodes.validate import validate
from wakeful.graphs.cycle.responders.base import Responder
from wakeful.graphs.cycle.second_look import AskForCalls
from wakeful.graphs.cycle.state import State
from wakeful.graphs.dependencies import Dependencies, DependenciesFor
from wakeful.graphs.runs import Update
from wakeful.tools.executor import keep_output

MAX_INTERNAL_ROUNDS = 2
"""How many rounds of the mind's own tools run unseen by the agent. It gets the next, so its call limits apply."""


class AgentTurn:
    """`channels` are the cycle's, as JSON. The agent keeps them in its own state between hooks."""

    def __init__(self, channels: Mapping[str, Any], dependencies_for: DependenciesFor) -> None:
        self.channels = dict(channels)
        self.state = State.model_validate(self.channels)
        self._dependencies_for = dependencies_for

    @property
    def deps(self) -> Dependencies:
        return dependencies_in(self.state, self._dependencies_for)

    def begin(self, arrival: Arrival) -> None:
        known = self.state.user or None  # a run that was resumed may have come with no context
        self.channels = {"asked": self.channels.get("asked")}
        self._apply(run_sense(lambda user: self._dependencies_for(known or user), State(arrival=arrival)))

    def go_on(self, messages: Sequence[BaseMessage]) -> None:
        """Resume the turn with the results of the calls that the agent ran."""
        self._run("execute", partial(_collect_results, messages))
        self._run("sense", sense)

    def think(self, respond: Responder, ask: AskForCalls, is_ours: Callable[[str], bool]) -> AIMessage | None:
        """Return the reply, or None if the state has calls that the agent must run."""
        internal_rounds = 0
        self._attend()
        while after_attend(self.state) == "act":
            if after_act(self._run("act", partial(act, respond=respond, ask=ask))) == "refuse":
                self._run("refuse", refuse)
                break
            if calls := self.state.calls:
                if (
                    internal_rounds == MAX_INTERNAL_ROUNDS
                    or self.state.approvals
                    or not all(is_ours(c.name) for c in calls)
                ):
                    return None
                internal_rounds += 1
                self._run("approve", approve)
                if after_execute(self._run("execute", execute)) == "sense":
                    self._run("sense", sense)
                    self._attend()
                    continue
            if self._validate() != "reflect":
                break
            self._run("reflect", reflect)
        return self._consolidate()

    def ask_for_approvals(self) -> None:
        self._run("approve", _interrupt_for_all)

    def end_with(self, text: str, messages: Sequence[BaseMessage]) -> AIMessage:
        """End the turn without asking the model again. `text` is checked as its reply."""
        self._run("execute", partial(_collect_results, messages))
        self._apply({"draft": text, "revisions_left": 0})
        self._validate()
        return self._consolidate()

    def _attend(self) -> None:
        self._run("appraise", appraise)
        self._run("attend", attend)

    def _validate(self) -> str:
        """Validate the draft, refuse if need be, and return the router's choice."""
        following = after_validate(self._run("validate", validate))
        if following == "refuse":
            self._run("refuse", refuse)
        return following

    def _consolidate(self) -> AIMessage:
        self._run("consolidate", consolidate)
        reply: AIMessage = self.channels.pop("messages")[0]
        return reply

    def _run(self, name: str, phase: Phase) -> State:
        self._apply(run_node(name, phase, self._dependencies_for, self.state))
        return self.state

    def _apply(self, update: Update) -> None:
        self.channels |= update
        self.state = State.model_validate(self.channels)


def _collect_results(messages: Sequence[BaseMessage], state: State, deps: Dependencies) -> Update:
    """In place of `execute`: the agent has run the calls, or has answered them another way."""
    answers = {message.tool_call_id: str(message.text) for message in messages if isinstance(message, ToolMessage)}
    results = [_result_of(call, answers.get(call.id), state, deps) for call in state.calls]
    return with_results(state, results) | {"draft": None, "approvals": [], "rounds": state.rounds + 1}


def _result_of(call: PlannedCall, answer: str | None, state: State, deps: Dependencies) -> ToolResult:
    """The call's result. It is stored as a record only now, after other middleware has had a chance to redact it."""
    journal, tool = deps.stores.journal, deps.toolbox.offered().get(call.name)
    if not (result := journal.result(state.episode, call.step)):
        return CLOSED.model_copy(update={"text": CLOSED.text if answer is None else answer})
    if answer is None or result.sources or (tool and tool.traits.internal):
        return result
    has_effects = bool(tool and not tool.traits.read_only)
    with deps.stores.transaction():
        as_left = result.model_copy(update={"text": unfenced(answer).strip()})
        result = keep_output(as_left, call, call.step, situation_of(state, deps), has_effects=has_effects)
        journal.reword(state.episode, call.step, result)
    return result


def _interrupt_for_all(state: State, deps: Dependencies) -> Update:
    """In place of `approve`: all interrupts happen in one hook, so they come in the same order when it runs again."""
    for approval in state.approvals:
        interrupt_for_approval(approval, deps)
    return {}
