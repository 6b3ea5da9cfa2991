"""Execute: run the planned calls through the executor, and add their results to the prompt."""

from collections.abc import Sequence
from dataclasses import replace

from langchain_core.messages import HumanMessage

from wakeful.cognition.types.calls import ToolEvent, ToolResult
from wakeful.cognition.types.episodes import PlannedCall
from wakeful.graphs.cycle import prompts
from wakeful.graphs.cycle.plans import REJECTED, not_run, unanswered
from wakeful.graphs.cycle.state import State
from wakeful.graphs.deliberation.graph import deliberate
from wakeful.graphs.dependencies import Dependencies
from wakeful.graphs.llm.messages import tool_message
from wakeful.graphs.runs import Update
from wakeful.tools.base import Situation
from wakeful.tools.executor import run_call
from wakeful.tools.sensors.own import with_own


def execute(state: State, deps: Dependencies) -> Update:
    for problem in deps.toolbox.servers.connect():  # this process may have taken the turn over
        deps.log.warn(problem)
    update: Update = {"rounds": state.rounds + 1, "round_trip": True}

    def deliberate_on(question: str) -> str:
        answer, changed = deliberate(question, state.briefing, state.self_state, deps)
        update.update(changed)
        return answer

    situation = replace(situation_of(state, deps), deliberate=deliberate_on)
    results = [outcome_of(call, situation, deps) for call in state.calls]
    update |= with_results(state, results)
    # The draft that came with the calls stands only if they were all bookkeeping, and all succeeded.
    bookkeeping = {name for name, tool in deps.toolbox.offered().items() if tool.traits.bookkeeping}
    went_as_meant = all(result.status == "ok" and not result.must_be_read for result in results)
    if not (state.draft and went_as_meant and all(call.name in bookkeeping for call in state.calls)):
        update["draft"] = None
        if update["rounds"] >= deps.settings.acting.passes:
            update["transcript"] = state.after(update).transcript_with(HumanMessage(prompts.LAST_ROUND))
    return update


def situation_of(state: State, deps: Dependencies) -> Situation:
    """What tools see of the turn. Calls of one round were planned together, so one's result does not taint another."""
    return Situation(
        deps.stores,
        state.message,
        state.trace(),
        deps.log,
        state.tainted,
        evidence=state.shown,
        background=state.trigger.in_background,
        goal=state.trigger.goal,
        attempts=state.attempts,
        result_tokens=deps.settings.acting.result_tokens,
        calendars=with_own(deps.settings.sensors, deps.stores.connections).calendars,
    )


def outcome_of(call: PlannedCall, situation: Situation, deps: Dependencies) -> ToolResult:
    book = deps.stores.approvals
    if unanswered([call.approval], book):
        return REJECTED
    if refused := not_run(call, book):
        return refused
    situation = replace(situation, approved=bool(call.approval))
    if call.clean is None or call.approval:  # an approved call runs exactly as the user saw it
        return run_call(deps.toolbox, call, call.step, situation)
    clean = call.model_copy(update={"arguments": call.clean})
    result = run_call(deps.toolbox, clean, call.step, replace(situation, tainted=False))
    return result.model_copy(update={"text": prompts.after_second_look(call.clean, result.text)})


def with_results(state: State, results: Sequence[ToolResult]) -> Update:
    """The update that gives each of the state's calls its result."""
    events = [ToolEvent(call=call, result=result) for call, result in zip(state.calls, results, strict=True)]
    return {
        "calls": [],
        "results": [*state.results, *events],
        "transcript": state.transcript_with(*(tool_message(event.call, event.result) for event in events)),
        "sources": list(dict.fromkeys([*state.sources, *(source for result in results for source in result.sources)])),
        "read_untrusted": state.read_untrusted or any(result.trust == "untrusted" for result in results),
    }
