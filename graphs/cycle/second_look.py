"""The second look: a check that the user, and not injected text, asked for something to be stored.

A turn that has seen untrusted text may call a tool that stores something, such as a fact or a rule. The model is then
asked again, with all untrusted text hidden. If this clean call uses the same tool, its arguments are the ones stored.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import product

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage

from wakeful.cognition.attention import profile
from wakeful.cognition.language.words import overlap
from wakeful.cognition.types.calls import ToolCall
from wakeful.cognition.types.episodes import PlannedCall
from wakeful.cognition.types.errors import BudgetExceeded, ModelError
from wakeful.cognition.types.json_values import strings
from wakeful.cognition.types.limits import clip
from wakeful.cognition.types.records import Record
from wakeful.graphs.cycle import prompts
from wakeful.graphs.cycle.nodes.execute import situation_of
from wakeful.graphs.cycle.state import State
from wakeful.graphs.cycle.to_do import to_do_lines
from wakeful.graphs.dependencies import Dependencies
from wakeful.graphs.llm.request import Request

AskForCalls = Callable[[Request, Dependencies], Sequence[ToolCall]]
EARLIER_MESSAGES = 6


def ask_the_gateway(request: Request, deps: Dependencies) -> Sequence[ToolCall]:
    return deps.gateway.call(request, deps.budget, deps.log).calls


def with_second_look(state: State, deps: Dependencies, ask: AskForCalls) -> list[PlannedCall]:
    """The state's calls. Those that the user's words do not support get the matching clean call's arguments, if any."""
    if not (state.tainted and deps.has_model) or state.trigger.in_background:
        return state.calls
    if not (doubtful := [call for call in state.calls if _is_doubtful(call, state, deps)]):
        return state.calls
    try:
        clean = [call for call in ask(_clean_request(state, deps), deps) if not deps.toolbox.objection(call)]
    except (ModelError, BudgetExceeded) as error:
        deps.log.warn(f"The second look failed, so what outside text may have prompted needs approval. {error}")
        return state.calls
    twins = _twins(state.calls, clean)
    return [c.model_copy(update={"clean": twins.get(c.step)}) if c in doubtful else c for c in state.calls]


def _is_doubtful(call: PlannedCall, state: State, deps: Dependencies) -> bool:
    tool = deps.toolbox.offered().get(call.name)
    if not (tool and tool.is_backed) or deps.toolbox.objection(call):
        return False
    has_run = any(event.call.name == call.name and event.result.status == "ok" for event in state.results)
    if tool.traits.once and has_run:  # the clean call would only repeat it
        return False
    return not tool.is_backed(call.arguments, situation_of(state, deps))


def _clean_request(state: State, deps: Dependencies) -> Request:
    """The prompt without untrusted text. It offers every storing tool, so injected text cannot narrow the choice."""
    stores = deps.stores
    unclean = stores.replay.tainted(state.shown)
    bids = [seat.bid for seat in state.workspace if seat.bid.trust != "untrusted"]
    bids = [bid for bid in bids if unclean.isdisjoint(bid.sources)]
    about = profile.lines(state.profile, deps.user)
    remarks = [*to_do_lines(state.message.text, deps), prompts.SECOND_LOOK]
    briefing = prompts.briefing(stores.scope.now(), about, state.rules, bids, remarks)
    earlier = stores.records.get(state.history[-EARLIER_MESSAGES:])
    return Request(
        role="act",
        system=prompts.SYSTEM,
        # Under the middleware all replies are hidden, since the agent's model may have seen text that we did not.
        history=[_as_message(record, is_hidden=record.id in unclean or state.hosted) for record in earlier],
        turn=[HumanMessage(prompts.before_a_message(briefing)), HumanMessage(state.message.text), *_tried(state, deps)],
        tools=[tool.schema for tool in deps.toolbox.offered().values() if tool.is_backed],
    )


def _tried(state: State, deps: Dependencies) -> Iterator[BaseMessage]:
    """The clean calls of earlier rounds with their results, so that one that failed can be mended."""
    journal = deps.stores.journal
    for call in (call for plan in journal.plans(state.episode) for call in plan.calls):
        if call.clean is not None and not call.approval and (result := journal.result(state.episode, call.step)):
            id_ = f"look{call.step:05}"  # the tainted model's own id may hold any text
            yield AIMessage("", tool_calls=[{"id": id_, "name": call.name, "args": call.clean}])
            yield ToolMessage(result.text, tool_call_id=id_)


def _as_message(record: Record, *, is_hidden: bool) -> BaseMessage:
    if record.trust == "user":
        return HumanMessage(clip(record.text, 500))
    return AIMessage(prompts.HIDDEN_REPLY if is_hidden else clip(record.text, 500))


def _twins(calls: Sequence[PlannedCall], clean: Sequence[ToolCall]) -> dict[int, dict[str, object]]:
    """For each call's step, the arguments of the most similar clean call of the same tool. None is used twice."""

    def likeness(pair: tuple[PlannedCall, ToolCall]) -> float:
        return overlap(*(" ".join(strings(call.arguments)) for call in pair))

    found: dict[int, dict[str, object]] = {}
    for call, twin in sorted(product(calls, clean), key=likeness, reverse=True):
        if call.name == twin.name and call.step not in found and twin.arguments not in found.values():
            found[call.step] = twin.arguments
    return found
