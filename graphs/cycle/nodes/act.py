"""Act: write the workspace into the prompt, and get a draft or tool calls from the responder."""

from collections.abc import Sequence
from dataclasses import replace

from langchain_core.messages import HumanMessage

from wakeful.cognition.attention import profile
from wakeful.cognition.language.cues import asks_for_a_memory
from wakeful.cognition.language.topics import asks_for_all
from wakeful.cognition.types.calls import ToolCall
from wakeful.cognition.types.checks import JsonCheck
from wakeful.cognition.types.episodes import Plan, PlannedCall
from wakeful.cognition.types.errors import ModelError
from wakeful.graphs.cycle import prompts
from wakeful.graphs.cycle.checks import rules_in_force
from wakeful.graphs.cycle.nodes.execute import with_results
from wakeful.graphs.cycle.plans import already_ran, store_plan
from wakeful.graphs.cycle.responders.base import Responder, Response
from wakeful.graphs.cycle.responders.model import ask_model
from wakeful.graphs.cycle.responders.offline import answer_offline
from wakeful.graphs.cycle.second_look import AskForCalls, ask_the_gateway, with_second_look
from wakeful.graphs.cycle.state import State
from wakeful.graphs.cycle.streaming import Release
from wakeful.graphs.cycle.to_do import to_do_lines
from wakeful.graphs.dependencies import Dependencies
from wakeful.graphs.runs import Update
from wakeful.memory.stores.journal import Journal
from wakeful.tools.builtin.conversation import HELD, ask_user, refuse
from wakeful.tools.builtin.lookup import search_memory

WAITING = 5
EMPTY = "The model gave an empty reply. It may have been filtered, or run out of output_tokens. Try again."


def act(
    state: State, deps: Dependencies, respond: Responder | None = None, ask: AskForCalls = ask_the_gateway
) -> Update:
    for problem in deps.toolbox.servers.connect() if deps.has_model else ():
        deps.log.warn(problem)
    update = _brief(state, deps)
    briefed = state.after(update)
    plans = deps.stores.journal.plans(state.episode)
    if planned_already := [plan for plan in plans if plan.round >= state.rounds]:
        update |= _replay(planned_already, briefed, deps.stores.journal)
    else:
        release, respond = Release(briefed, deps), respond or (ask_model if deps.has_model else answer_offline)
        response = respond(briefed, replace(deps, audience=release.audience))
        update |= _interpret(response, plans[-1].calls[-1].step + 1 if plans else 0, briefed, deps)
        update |= {"draft": update["draft"] and release.completed(update["draft"]), "released": release.released}
        update["calls"] = with_second_look(state.after(update), deps, ask)
    update["shown_passes"] = len(state.passes)
    return update | store_plan(state.after(update), deps) if update["calls"] else update


def _brief(state: State, deps: Dependencies) -> Update:
    """Open the transcript with the workspace and the message, or add what has won a place since."""
    rules, text = rules_in_force(state, deps), state.message.text
    if state.transcript:
        added = [prompts.news(state.unshown)] if state.unshown else []
    else:
        about = profile.lines(state.profile, deps.user)
        briefing = prompts.briefing(deps.stores.scope.now(), about, rules, state.unshown, _remarks(state, deps))
        if state.trigger.in_background:
            added = [briefing, prompts.job(job, text) if (job := state.trigger.job) else prompts.errand(text)]
        else:
            added = [prompts.before_a_message(briefing), text]
    return {"rules": rules, "transcript": state.transcript_with(*map(HumanMessage, added))}


def _remarks(state: State, deps: Dependencies) -> list[str]:
    """What else the model can act on."""
    settings, remarks = deps.settings, to_do_lines(state.message.text, deps)
    last = [] if state.hosted else deps.stores.records.get(state.history[-1:])
    if last and last[0].time.date() != deps.stores.scope.now().date():
        remarks.append(prompts.ended_on(last[0].time))
    recalled = any(seat.bid.kind == "memory" for seat in state.workspace)
    if recalled and asks_for_all(state.message.text[:2000]) and search_memory.name in deps.toolbox.offered():
        remarks.append(prompts.RECALL_IS_PARTIAL)
    if state.history_is_cut:
        remarks.append(prompts.HISTORY_IS_CUT)
    if settings.self_state.enabled:
        remarks += state.self_state.lines() if settings.self_state.always else state.self_state.advice()
        found_nothing = settings.recall.enabled and not (state.profile or state.workspace or state.failures)
        if found_nothing and asks_for_a_memory(state.message.text) and not state.trigger.in_background:
            remarks.append(prompts.NOTHING_RECALLED)
    if proposals := deps.stores.approvals.pending_proposals():
        remarks.append(prompts.waiting(proposals[-WAITING:]))
    if ran := already_ran(state, deps):
        remarks.append(prompts.ran_before(ran))
    return remarks


def _replay(plans: Sequence[Plan], state: State, journal: Journal) -> Update:
    """An earlier try got this far, so its first plan is used again. The journal has the results of what ran."""
    plan, calls, draft = plans[0], plans[0].calls, plans[0].draft
    if plans[1:]:  # the model has read this round's results and gone on, so what did not run then must not run now
        ran = {call.step for call in calls if journal.result(state.episode, call.step)}
        calls = [c if c.step in ran else c.model_copy(update={"refusal": c.refusal or "Not run."}) for c in calls]
        draft = None
    return {
        "transcript": [*state.transcript, plan.message],
        "draft": draft,
        "intent": plan.intent,
        "calls": calls,
        "rounds": plan.round,
        "sources": list(dict.fromkeys([*state.sources, *plan.sources])),
        "read_untrusted": state.read_untrusted or plan.read_untrusted,
        "tainted_history": state.tainted_history or plan.tainted_history,
    }


def _interpret(response: Response, first_step: int, state: State, deps: Dependencies) -> Update:
    """Read what the responder means to do: to answer, ask, decline or call tools."""

    def sound(name: str) -> ToolCall | None:
        return next((call for call in response.calls if call.name == name and not deps.toolbox.objection(call)), None)

    calls = [PlannedCall(**dict(call), step=step) for step, call in enumerate(response.calls, first_step)]
    update = {**response.update, "transcript": state.transcript_with(*response.messages)}
    text = prompts.without_copies(response.text, state.briefing, state.message.text)
    for check in (check for rule in state.rules for check in rule.checks if isinstance(check, JsonCheck)):
        text = check.unfenced(text)
    update |= {"draft": text, "intent": "answered", "calls": calls}
    if response.refused:
        return update | {"intent": "declined"}
    if refusal := sound(refuse.name):
        return update | {"draft": refusal.arguments["reason"], "intent": "declined", "calls": []}
    if question := sound(ask_user.name):
        asked = question.arguments["question"]
        update["draft"] = text if asked in text else f"{text}\n\n{asked}".strip()
        update["intent"] = "asked"
        if len(calls) == 1:
            return update | with_results(state.after(update), [HELD])
    if calls and state.rounds >= deps.settings.acting.passes:
        return update | {"intent": "pass_limit", "calls": []}
    if not (calls or text or state.revisions_left or state.hosted or state.trigger.in_background):
        # An earlier draft, with its faults, is better than none.
        update["draft"] = next((draft.text for draft in reversed(state.drafts) if draft.text), None)
        if not update["draft"]:
            raise ModelError(EMPTY)
    return update
