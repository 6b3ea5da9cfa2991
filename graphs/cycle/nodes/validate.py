"""Validate, reflect and refuse: check the draft, send it back, or withhold it."""

from collections.abc import Sequence

from langchain_core.messages import HumanMessage
from pydantic import BaseModel

from wakeful.cognition.language.promises import promises
from wakeful.cognition.rules.promises import Deeds, check_promises
from wakeful.cognition.rules.verdicts import Rule, Verdict, check_draft, failures, is_forbidden
from wakeful.cognition.types.checks import JudgedCheck
from wakeful.cognition.types.errors import ModelError
from wakeful.cognition.types.limits import clip
from wakeful.cognition.types.trace import Draft
from wakeful.graphs.cycle import prompts
from wakeful.graphs.cycle.episode import Episode
from wakeful.graphs.faculties import Faculties
from wakeful.graphs.llm.messages import json_in
from wakeful.graphs.llm.request import Request

WITHHELD = "I can't answer that without breaking one of my rules."
OUT_OF_PASSES = "I stopped before finishing, because this took more steps than one turn may take."
_LAST_RESORTS = ("No answer.", "…")


def refresh_rules(episode: Episode, faculties: Faculties) -> list[Rule]:
    """The rules in force now. A tool may have added one since the last look."""
    episode.trace.rules = faculties.stores.rules.in_force(episode.id) if faculties.settings.rules.enabled else []
    return episode.trace.rules


def validate(episode: Episode, faculties: Faculties) -> None:
    says_nothing = episode.errand and (episode.draft or "").strip(" .*`").upper() in ("", prompts.SILENT)
    if says_nothing or (episode.may_be_silent and not episode.draft):
        episode.draft, episode.intent = "", "silence"
        return
    if not (episode.draft or episode.revisions_left):  # an earlier draft, with its faults, is better than none
        episode.draft = next((draft.text for draft in reversed(episode.trace.drafts) if draft.text), None)
    if episode.draft:
        _check(episode.draft, refresh_rules(episode, faculties), episode, faculties)
    elif episode.revisions_left:
        empty = Verdict(rule="reply", text="A reply needs text", problem="it was empty")
        episode.trace.drafts.append(Draft(text="", verdicts=(empty,)))
    else:
        raise ModelError(
            "The model gave an empty reply. It may have been filtered, or run out of output_tokens. Try again."
        )


def reflect(episode: Episode, faculties: Faculties) -> None:
    """Say exactly what failed. Earlier drafts and reflections stay in the transcript."""
    episode.append(HumanMessage(prompts.reflection(episode.problems)))
    episode.revisions_left -= 1


def refuse(episode: Episode, faculties: Faculties) -> None:
    """Word a refusal, which may not reveal forbidden content either."""
    rules = [rule for rule in refresh_rules(episode, faculties) if rule.withholds]
    if episode.intent == "declined":
        verdicts = _check(episode.draft or "", rules, episode, faculties)
        if not any(verdict.withholds for verdict in failures(verdicts)):
            return
    if episode.intent != "pass_limit":
        episode.intent = "withheld"
    wordings = (OUT_OF_PASSES if episode.intent == "pass_limit" else WITHHELD, *_LAST_RESORTS)
    episode.draft = next((text for text in wordings if not is_forbidden(text, rules)), "")


def _check(draft: str, rules: Sequence[Rule], episode: Episode, faculties: Faculties) -> list[Verdict]:
    verdicts = [*check_draft(draft, rules), *_check_promises(draft, episode, faculties)]
    judged = [rule for rule in rules if rule.judged]
    if judged and faculties.settings.rules.judge and faculties.gateway.serves("judge"):
        verdicts += _judge(draft, judged, episode, faculties)
    episode.trace.drafts.append(Draft(text=draft, verdicts=tuple(verdicts)))
    return verdicts


class _Breach(BaseModel):
    rule: int
    why: str = ""


class _Judgement(BaseModel):
    broken: list[_Breach]


def _judge(draft: str, rules: Sequence[Rule], episode: Episode, faculties: Faculties) -> list[Verdict]:
    case = prompts.case(rules, clip(episode.message.text, 500), draft)
    request = Request(role="judge", system=prompts.JUDGE, turn=[HumanMessage(case)])
    answer = faculties.gateway.call(request, faculties.budget(episode), episode.trace)
    try:
        judgement = _Judgement.model_validate(json_in(answer.text))
    except ValueError:
        episode.trace.warn("The judge's answer could not be read, so the judged rules went unchecked.")
        # A secret is not let out on the strength of no verdict.
        broken = {number: "it could not be judged" for number, rule in enumerate(rules, 1) if _guards(rule)}
    else:
        broken = {breach.rule: breach.why or "the judge found it broken" for breach in judgement.broken}
    return [
        Verdict(rule=rule.id, text=rule.text, problem=broken.get(number), withholds=_guards(rule))
        for number, rule in enumerate(rules, 1)
    ]


def _guards(rule: Rule) -> bool:
    return any(isinstance(check, JudgedCheck) and check.secret for check in rule.checks)


def _check_promises(draft: str, episode: Episode, faculties: Faculties) -> list[Verdict]:
    stores, checking = faculties.stores, faculties.settings.rules.promises and faculties.responder.is_model
    if not checking or episode.intent == "declined" or not (claims := promises(draft)):
        return []
    succeeded = [event.call.name for event in episode.trace.tools if event.result.status == "ok"]
    done = [*stores.journal.effects(episode.id), *(name for name in succeeded if name in ("set_timer", "cancel_timer"))]
    deeds = Deeds(stores.scope.now(), stores.timers.read(), done, stores.journal.effects())
    return check_promises(claims, episode.message.text, deeds)
