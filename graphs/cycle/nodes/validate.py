"""Validate: check the draft against the rules, and against what was really done."""

from wakeful.cognition.rules.verdicts import Verdict
from wakeful.graphs.cycle import prompts
from wakeful.graphs.cycle.checks import check, rules_in_force, with_verdicts
from wakeful.graphs.cycle.state import State
from wakeful.graphs.cycle.unset_reminders import with_admission
from wakeful.graphs.dependencies import Dependencies
from wakeful.graphs.runs import Update

_EMPTY = Verdict(rule="reply", text="A reply needs text", problem="it was empty")


def validate(state: State, deps: Dependencies) -> Update:
    if _chose_silence(state):
        return {"draft": "", "intent": "silence", "verdicts": []}
    rules = rules_in_force(state, deps)
    admitted = with_admission(state.after({"rules": rules}), deps)
    state = state.after(admitted)
    verdicts = check(rules, state, deps) if state.draft else [_EMPTY]
    return {"rules": rules, **admitted, **with_verdicts(state, verdicts)}


def _chose_silence(state: State) -> bool:
    """Background work may have nothing to say, and an agent under the middleware may end with a tool's work."""
    if state.trigger.in_background:
        return (state.draft or "").strip(" .*`").upper() in ("", prompts.SILENT)
    return state.hosted and not state.draft
