"""Approvals in the conversation: code words the request, and a bare yes as the very next message answers it."""

from contextlib import ExitStack
from datetime import timedelta

from langchain_core.messages import AIMessage, message_to_dict

from wakeful.cognition.language.yes_no import invites_an_answer, is_bare_no, is_bare_yes
from wakeful.cognition.rules.source_sentences import split_off
from wakeful.cognition.rules.verdicts import check_draft, failures, is_forbidden
from wakeful.cognition.types.approvals import Approval, request_for
from wakeful.cognition.types.episodes import Plan, Trigger
from wakeful.cognition.types.errors import InvalidInput
from wakeful.cognition.types.records import NOTICE
from wakeful.cognition.types.replies import Reply
from wakeful.cognition.types.trace import Log, Trace
from wakeful.graphs.cycle.arrival import Arrival
from wakeful.graphs.cycle.episodes import finish
from wakeful.graphs.cycle.state import State
from wakeful.graphs.dependencies import Dependencies
from wakeful.graphs.llm.messages import is_json
from wakeful.memory.db.scope import new_id
from wakeful.tools.base import Situation

ANSWER_WITHIN = timedelta(days=1)
"""Later than this, a yes may well mean something else."""


def request_to_run(call: Approval, deps: Dependencies) -> str:
    """The reply of a turn that waits."""
    return request_for([call], exact=may_be_shown(call, deps), asks=_may_be_asked(call, deps))


def with_request(state: State, deps: Dependencies) -> str:
    """The draft without its own questions, and then the request for the episode's proposals, if its form allows.

    The questions are taken out so that the user's yes can mean only one thing.
    """
    draft, proposals = state.draft or state.released, deps.stores.approvals.pending_proposals(state.episode)
    if not (proposals and deps.settings.acting.approve_in_chat) or is_json(draft):
        return draft
    rest = draft.removeprefix(state.released)
    stated = split_off(rest, invites_an_answer, 1)[0] if rest else ""
    text = f"{state.released}{stated}\n\n{request_for(proposals)}".strip()
    return draft if failures(check_draft(text, state.rules)) else text


def hand_over(arrival: Arrival, episode: str, deps: Dependencies) -> None:
    """If the arrival says yes to the call that its thread waits on, approve that, and give the new episode its plan.

    The waiting episode ends, with the request as its reply. `act` replays the plan, so no model reads the yes.
    """
    stores = deps.stores
    if not (call := _call_answered_by(arrival.trigger, deps)):
        return
    plan, trace = stores.journal.plans(call.episode)[-1], stores.episodes.trace(call.episode)
    reply = Reply(text=request_to_run(call, deps), outcome="asked", episode=call.episode)
    trace.stop_reason, shown = "asked", [*plan.sources, stores.episodes.message(call.episode).id]
    is_tainted = plan.read_untrusted or plan.tainted_history
    stores.records.link("episode", call.episode, shown)
    finish(trace, reply, shown, deps, trust="untrusted" if is_tainted else "agent", listed=False)
    stores.approvals.decide(call.id, "approved")
    stores.approvals.move_calls(call.episode, episode)
    stores.journal.save_plan(episode, (_with_new_ids(plan) if arrival.hosted else plan).model_copy(update={"round": 0}))


def answer_proposals(trigger: Trigger, deps: Dependencies) -> str | None:
    """If the message is a bare yes or no to the proposals that the last reply asked about, act on it, and say so."""
    book, is_yes = deps.stores.approvals, is_bare_yes(trigger.text)
    if trigger.in_background or not (deps.settings.acting.approve_in_chat and (is_yes or is_bare_no(trigger.text))):
        return None
    for last in deps.stores.memory.history(trigger.thread, 1):
        asked = book.pending_proposals(last.episode) if last.episode else []
        if asked and last.text.endswith(request_for(asked)) and deps.stores.scope.now() - last.time < ANSWER_WITHIN:
            with ExitStack() as answers:
                for proposal in asked:
                    answers.enter_context(book.answering(proposal.id, "approved" if is_yes else "rejected"))
                return "\n".join(["Approved.", *(adopt(each, deps) for each in asked)]) if is_yes else "Rejected."
    return None


def adopt(proposal: Approval, deps: Dependencies) -> str:
    """Put an approved proposal into effect, and return its tool's result."""
    stores, toolbox = deps.stores, deps.toolbox
    if objection := toolbox.objection(proposal.call):
        raise InvalidInput(f"Proposal {proposal.id} cannot be adopted. {objection}")
    message = stores.episodes.message(proposal.episode)
    trace = Trace(episode=proposal.episode, thread=proposal.thread, time=message.time, message=message.text)
    evidence = [record.id for record in stores.memory.history(proposal.thread, 200)]
    situation = Situation(stores, message, trace, Log(), tainted=False, evidence=evidence, approved=True)
    return toolbox.offered()[proposal.tool].perform(proposal.call, situation).text


def _call_answered_by(trigger: Trigger, deps: Dependencies) -> Approval | None:
    stores = deps.stores
    if trigger.in_background or not is_bare_yes(trigger.text):
        return None
    call = next((each for each in stores.approvals.pending_calls() if each.thread == trigger.thread), None)
    if not (call and _may_be_asked(call, deps)) or stores.scope.now() - call.time >= ANSWER_WITHIN:
        return None
    # If a notice has come since, the yes may be meant for that.
    return None if any(last.source == NOTICE for last in stores.memory.history(trigger.thread, 1)) else call


def may_be_shown(call: Approval, deps: Dependencies) -> bool:
    return not is_forbidden(request_for([call]), deps.stores.rules.in_force(call.episode))


def _may_be_asked(call: Approval, deps: Dependencies) -> bool:
    return deps.settings.acting.approve_in_chat and may_be_shown(call, deps)


def _with_new_ids(plan: Plan) -> Plan:
    """An agent's history still has the calls that waited, and providers refuse an id that comes twice."""
    calls = [call.model_copy(update={"id": new_id()[:9]}) for call in plan.calls]
    message = AIMessage("", tool_calls=[{"id": call.id, "name": call.name, "args": call.arguments} for call in calls])
    return plan.model_copy(update={"calls": calls, "message": message_to_dict(message)})
