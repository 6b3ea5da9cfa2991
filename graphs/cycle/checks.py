"""Checks a draft: against the rules by code, against what was really done, and against judged rules by a model."""

from collections.abc import Sequence
from functools import partial

from langchain_core.messages import HumanMessage
from pydantic import BaseModel

from wakeful.cognition.language.promises import claims_to_have_kept, promises
from wakeful.cognition.rules.promises import Deeds, check_promises
from wakeful.cognition.rules.verdicts import Rule, Verdict, check_draft, failures
from wakeful.cognition.types.checks import JudgedCheck
from wakeful.cognition.types.limits import clip
from wakeful.cognition.types.trace import Draft
from wakeful.graphs.cycle import prompts
from wakeful.graphs.cycle.state import State
from wakeful.graphs.cycle.unset_reminders import UNSET, is_left_unset
from wakeful.graphs.dependencies import Dependencies
from wakeful.graphs.llm.messages import json_in
from wakeful.graphs.llm.request import Request
from wakeful.graphs.runs import Update
from wakeful.tools.builtin.memory import remember


class _Breach(BaseModel):
    rule: int
    why: str = ""


class _Judgement(BaseModel):
    broken: list[_Breach]


def rules_in_force(state: State, deps: Dependencies) -> list[Rule]:
    """The rules for this episode. They are read from the store each time, since a tool may have added one."""
    return deps.stores.rules.in_force(state.episode) if deps.settings.rules.enabled else []


def check(rules: Sequence[Rule], state: State, deps: Dependencies) -> list[Verdict]:
    draft = state.draft or ""
    verdicts = [
        *_check_rules(draft, rules, state.released),
        *_check_promises(draft, state, deps),
        *_check_keeping(draft, state, deps),
    ]
    if not any(verdict.rule == UNSET.rule for verdict in failures(verdicts)) and is_left_unset(state, deps):
        verdicts.append(UNSET)
    judged = [rule for rule in rules if rule.judged]
    if judged and deps.settings.rules.judge and deps.gateway.serves("judge"):
        verdicts += _judge(draft, judged, state.message.text, deps)
    return verdicts


def with_verdicts(state: State, verdicts: Sequence[Verdict]) -> Update:
    return {"verdicts": verdicts, "drafts": [*state.drafts, Draft(text=state.draft or "", verdicts=tuple(verdicts))]}


def _check_rules(draft: str, rules: Sequence[Rule], released: str) -> list[Verdict]:
    """If the text that was already streamed breaks a rule, that rule came later, so only the rest is checked."""
    rest = draft.removeprefix(released)
    came_late = [rule for rule in rules if released and failures(check_draft(released, [rule]))]
    return [verdict for rule in rules for verdict in check_draft(rest if rule in came_late else draft, [rule])]


def _check_promises(draft: str, state: State, deps: Dependencies) -> list[Verdict]:
    stores, checking = deps.stores, deps.settings.rules.promises and deps.has_model
    if not checking or state.intent == "declined" or not (claims := promises(draft)):
        return []
    effects = partial(stores.journal.effects, also=("set_timer", "cancel_timer", "add_task", "set_task"))
    done = [call.name for call in effects([state.episode, *state.attempts])]
    deeds = Deeds(stores.scope.now(), stores.timers.read(), done, effects())
    return check_promises(claims, state.message.text, deeds)


def _check_keeping(draft: str, state: State, deps: Dependencies) -> list[Verdict]:
    """Fail a draft that claims to have stored something, if the last `remember` call failed."""
    results = [event.result for event in state.results if event.call.name == remember.name]
    if not (deps.settings.rules.promises and results and results[-1].status != "ok" and claims_to_have_kept(draft)):
        return []
    problem = "it says that something was kept or changed, but remember failed. Mend the call, or say what was not kept"
    return [Verdict(rule="promise", text="Claim only what was done", problem=problem)]


def _judge(draft: str, rules: Sequence[Rule], message: str, deps: Dependencies) -> list[Verdict]:
    case = prompts.case(rules, clip(message, 500), draft)
    answer = deps.gateway.call(Request("judge", prompts.JUDGE, [HumanMessage(case)]), deps.budget, deps.log)
    try:
        judgement = _Judgement.model_validate(json_in(answer.text))
        if any(not 1 <= breach.rule <= len(rules) for breach in judgement.broken):
            raise ValueError("it names no rule")
    except ValueError:
        deps.log.warn("The judge's answer could not be read, so the judged rules went unchecked.")
        # With no verdict, a rule that guards a secret counts as broken.
        broken = {number: "it could not be judged" for number, rule in enumerate(rules, 1) if _guards_a_secret(rule)}
    else:
        broken = {breach.rule: breach.why or "the judge found it broken" for breach in judgement.broken}
    return [
        Verdict(rule=rule.id, text=rule.text, problem=broken.get(number), withholds=_guards_a_secret(rule))
        for number, rule in enumerate(rules, 1)
    ]


def _guards_a_secret(rule: Rule) -> bool:
    return any(isinstance(check, JudgedCheck) and check.secret for check in rule.checks)
