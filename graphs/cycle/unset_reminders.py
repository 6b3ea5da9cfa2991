"""A request for a reminder must set one, or the reply must say that it did not."""

from wakeful.cognition.language.promises import asks_or_declines, says_it_stands
from wakeful.cognition.language.reminder_requests import NONE_SET
from wakeful.cognition.language.reminders import read_reminder_request
from wakeful.cognition.language.words import terms
from wakeful.cognition.rules.verdicts import Verdict, check_draft, failures
from wakeful.graphs.cycle.state import State
from wakeful.graphs.dependencies import Dependencies
from wakeful.graphs.runs import Update

UNSET = Verdict(
    rule="promise",
    text="Set a reminder that is asked for, or say that none was set",
    problem="the user asked for a reminder, and no timer is set for that. Set one, ask when, or say that you have not",
)
_MAY_MEET_IT = ("set_timer", "add_task", "set_task", "add_goal")


def is_left_unset(state: State, deps: Dependencies) -> bool:
    """Whether the model's draft lets the user believe in a reminder that does not exist."""
    stores, draft = deps.stores, state.draft or ""
    if not (deps.has_model and deps.settings.rules.promises) or state.trigger.in_background:
        return False
    request = read_reminder_request(state.message.text)
    if not (request and request.kind in ("set", "snooze", "job") and request.is_certain) or state.intent != "answered":
        return False
    if asks_or_declines(draft) or stores.approvals.pending_proposals(state.episode):
        return False
    if says_it_stands(draft) and any({*terms(request.text)} & {*terms(timer.text)} for timer in stores.timers.read()):
        return False
    return not stores.journal.effects([state.episode, *state.attempts], also=_MAY_MEET_IT)


def with_admission(state: State, deps: Dependencies) -> Update:
    """If no revisions are left and the reminder is still not set, append a sentence that says so."""
    if state.revisions_left or not state.draft or not is_left_unset(state, deps):
        return {}
    deps.log.warn("A reminder was asked for, and none was set.")
    draft = f"{state.draft}\n\n{NONE_SET}"
    return {} if failures(check_draft(draft, state.rules)) else {"draft": draft}
