"""Refuse: put a refusal in the draft's place. The refusal may not reveal forbidden content either."""

from wakeful.cognition.rules.verdicts import failures, is_forbidden
from wakeful.graphs.cycle.checks import check, rules_in_force, with_verdicts
from wakeful.graphs.cycle.state import State
from wakeful.graphs.dependencies import Dependencies
from wakeful.graphs.runs import Update

WITHHELD = "I can't answer that without breaking one of my rules."
RULE_TAKEN = "Understood. I will keep to that, so I won't say more here."
OUT_OF_PASSES = "I stopped before finishing, because this took more steps than one turn may take."
_LAST_RESORTS = ("No answer.", "…")


def refuse(state: State, deps: Dependencies) -> Update:
    rules = rules_in_force(state, deps)
    bans = [rule for rule in rules if rule.withholds]
    update: Update = {"rules": rules}
    if state.intent == "declined":  # the model's own reason stands, if it keeps the bans
        update |= with_verdicts(state, verdicts := check(bans, state, deps))
        if not any(verdict.withholds for verdict in failures(verdicts)):
            return update
    intent, wording = "withheld", RULE_TAKEN if _breaks_only_new_bans(state, deps) else WITHHELD
    if state.intent == "pass_limit":
        intent, wording = "pass_limit", OUT_OF_PASSES
    text = next((text for text in (wording, *_LAST_RESORTS) if not is_forbidden(text, bans)), "")
    return update | {"intent": intent, "draft": state.released + text}


def _breaks_only_new_bans(state: State, deps: Dependencies) -> bool:
    """A model may break a ban by agreeing to it: "I will not mention Osprey". A refusal would read as a no."""
    broken = [verdict.rule for verdict in failures(state.verdicts) if verdict.withholds]
    sources = deps.stores.records.sources("rule", broken).values()
    return bool(broken) and all(state.message.id in ids for ids in sources)
