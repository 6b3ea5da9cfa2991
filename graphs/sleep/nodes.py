"""The nodes of the sleep graph. Each batch is committed with its bookmark, so sleep can be stopped at any time."""

import json
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage
from pydantic import BaseModel, ConfigDict

from wakeful.cognition.language.words import is_noise, words
from wakeful.cognition.rules.evidence import Statement, Unsupported, quoted_record
from wakeful.cognition.types.errors import explain
from wakeful.cognition.types.facts import Fact
from wakeful.cognition.types.limits import clip, count_tokens, storable
from wakeful.cognition.types.records import TOOL, Record
from wakeful.cognition.types.skills import Procedure
from wakeful.cognition.types.sleep import SleepReport
from wakeful.cognition.types.trace import Log
from wakeful.cognition.types.trust import ASSISTANT
from wakeful.graphs.dependencies import Dependencies
from wakeful.graphs.llm.gateway import Gateway
from wakeful.graphs.llm.messages import json_in
from wakeful.graphs.llm.request import Request
from wakeful.graphs.runs import Update
from wakeful.graphs.sleep import prompts
from wakeful.graphs.sleep.schedule import last_slept
from wakeful.graphs.sleep.state import State
from wakeful.memory.maintenance.retention import prune_traces
from wakeful.memory.stores.ledger import Ledger
from wakeful.memory.stores.replay import LANES, OWN_WORDS, Lane

BATCH_TOKENS = 3000
SUMMARY_TOKENS = 250
TRIES = 2
LONG_GAP = timedelta(days=14)
"""A longer gap since the last sleep may mean that the clock has jumped."""

NO_MODEL = "Sleep has no model, so it learned nothing. Run `wakeful init`, or give the `Mind` a model of its own."


class _Findings(BaseModel):
    facts: list[Any]
    skills: list[Any] | None = None


class _Fact(Statement):
    model_config = ConfigDict(extra="ignore")


class _Skill(Procedure):
    model_config = ConfigDict(extra="ignore")

    quote: str


def replay(state: State, deps: Dependencies) -> Update:
    """Choose the next batch, if the model may still be called. Untrusted records are never read with others."""
    settings, store, report = deps.settings, deps.stores.replay, state.report.model_copy()
    nothing: Update = {"report": report, "lane": None, "thread": None, "batch": {}}
    if not (settings.sleep.enabled and deps.gateway.serves("think")) or report.calls >= settings.sleep.calls:
        return nothing

    def chosen(batch: dict[int, Record], **source: Lane | str) -> Update:
        return nothing | source | {"batch": batch, "quoted": [*state.quoted, *(r.id for r in batch.values())]}

    for lane in _lanes(state) if settings.facts.enabled or settings.skills.enabled else ():
        while batch := _fitting(store.unread(lane), batch_room(deps.gateway)):
            if any(map(_is_evidence, batch.values())):
                return chosen(batch, lane=lane)
            store.mark_read(lane, max(batch))
            report.read += len(batch)
    dropped = None if state.own_words else store.unsummarised()
    return chosen(_fitting(dropped[1], batch_room(deps.gateway)), thread=dropped[0]) if dropped else nothing


def distil(state: State, deps: Dependencies) -> Update:
    """Ask the model for the batch's facts and skills, and keep those that quote a record."""
    stores, report, lane = deps.stores, state.report.model_copy(deep=True), state.lane or LANES[0]
    lines, evidence = _lines(state, deps.gateway), list(state.batch.values())
    known = _known(lines, lane, stores.ledger, stores.profile.read(), stores.scope.now())
    findings = _find(prompts.to_distil(known, lines), report, deps)
    with stores.transaction():
        if findings and stores.records.still_hold(record.id for record in evidence):
            for offered in findings.facts if deps.settings.facts.enabled else ():
                _keep_fact(offered, evidence, report, deps)
            for offered in (findings.skills or ()) if deps.settings.skills.enabled else ():
                _keep_skill(offered, evidence, report, deps)
            stores.replay.mark_read(lane, max(state.batch))
            report.read += len(state.batch)
    return {"report": report}


def summarise(state: State, deps: Dependencies) -> Update:
    """Add the next batch of a thread's dropped history to its summary."""
    store, thread, report = deps.stores.replay, state.thread or "", state.report.model_copy(deep=True)
    earlier = store.summary(thread)
    request = prompts.to_summarise(earlier.text if earlier else None, _lines(state, deps.gateway))
    if text := _ask(prompts.SUMMARISE, [HumanMessage(request)], report, deps):
        store.summarise(thread, clip(text, SUMMARY_TOKENS), state.batch)
        report.summaries = list(dict.fromkeys([*report.summaries, thread]))
    else:
        _reject(f"The summary of {thread}", "it is empty", report, deps.log)
    return {"report": report}


def fade(state: State, deps: Dependencies) -> Update:
    """Weaken what has not been used, archive what has faded away, and prune old traces. This needs no model."""
    stores, report = deps.stores, state.report.model_copy()
    slept = last_slept(stores)
    # Deletion cannot be undone, so if the clock may have jumped, a heartbeat's sleep leaves it to the next one.
    if not (state.pausable and slept and stores.scope.now() - slept > LONG_GAP):
        report.fading, report.archived = stores.ledger.fade()
        report.links_faded, report.links_dropped = stores.associations.fade()
        stores.state.set_time("faded", stores.scope.now())
        prune_traces(stores.scope, deps.settings.db.trace_days)
    stores.listings.update_all()
    report.unread = sum(map(stores.replay.count_unread, _lanes(state)))
    waiting = [] if state.imports else [lane for lane in LANES if lane.imported]
    report.unread_imports = sum(map(stores.replay.count_unread, waiting))
    if report.unread and not deps.gateway.serves("think"):
        report.warning = NO_MODEL
    report.episode = state.episode if state.model_calls else None
    return {"report": report}


def _lanes(state: State) -> list[Lane]:
    return [OWN_WORDS] if state.own_words else [lane for lane in LANES if state.imports or not lane.imported]


def _find(request: str, report: SleepReport, deps: Dependencies) -> _Findings | None:
    """Ask for the batch's findings, and retry bad JSON once.

    None if the call limit is reached, so the batch stays unread.
    """
    turn: list[BaseMessage] = [HumanMessage(request)]
    for _ in range(TRIES):
        if report.calls >= deps.settings.sleep.calls:
            return None
        text = _ask(prompts.DISTIL, turn, report, deps)
        try:
            return _Findings.model_validate(json_in(text))
        except ValueError as error:
            _reject("An answer", f"it is not the JSON that was asked for ({explain(error, 100)})", report, deps.log)
            turn += [AIMessage(text or "…"), HumanMessage(prompts.try_again(explain(error, 100)))]
    return _Findings(facts=[])


def batch_room(gateway: Gateway) -> int:
    return min(BATCH_TOKENS, gateway.context("think") // 3)


def _is_evidence(record: Record) -> bool:
    is_a_receipt = record.source.startswith(TOOL) and len(words(record.text[:100].partition("\n(")[0])) < 3  # "Sent."
    return record.speaker != ASSISTANT and not (is_noise(record.text) or is_a_receipt)


def _fitting(records: dict[int, Record], room: int) -> dict[int, Record]:
    batch: dict[int, Record] = {}
    left = room
    for seq, record in records.items():
        left -= count_tokens(prompts.line(record, room))
        if batch and left < 0:
            break
        batch[seq] = record
    return batch


def _lines(state: State, gateway: Gateway) -> list[str]:
    return [prompts.line(record, batch_room(gateway)) for record in state.batch.values() if not is_noise(record.text)]


def _known(lines: Sequence[str], lane: Lane, ledger: Ledger, profile: Sequence[Fact], now: datetime) -> list[str]:
    """The stored facts that the batch may restate or correct. For untrusted records, the values are left out."""
    timelines = ledger.mentioned(" ".join(lines), 20).values()
    facts = [
        fact
        for facts in timelines
        for fact in facts[-5:]
        if fact.holds(max(now, fact.since)) and fact.trust != "untrusted"
    ]
    facts = [*profile, *facts]
    return list(dict.fromkeys(f"{f.subject}, {f.attribute}" if lane.untrusted else clip(str(f), 50) for f in facts))


def _ask(system: str, turn: Sequence[BaseMessage], report: SleepReport, deps: Dependencies) -> str:
    report.calls += 1
    request = Request(role="think", system=system, turn=turn)
    answer = deps.gateway.call(request, deps.budget, deps.log)
    return answer.text


def _keep_fact(offered: Any, evidence: Sequence[Record], report: SleepReport, deps: Dependencies) -> None:
    try:
        fact, is_new = deps.stores.ledger.believe(_Fact.model_validate(offered), evidence, tainted=False, repeated=True)
    except (ValueError, Unsupported) as reason:
        _reject(f"The fact {clip(json.dumps(offered, ensure_ascii=False), 80)}", explain(reason), report, deps.log)
        return
    if fact and is_new:
        report.facts = [*(known for known in report.facts if known.id != fact.id), fact]


def _keep_skill(offered: Any, evidence: Sequence[Record], report: SleepReport, deps: Dependencies) -> None:
    try:
        skill = _Skill.model_validate(offered)
        if (record := quoted_record(skill.quote, evidence)).trust == "untrusted":
            raise Unsupported("untrusted text teaches no skill")
    except (ValueError, Unsupported) as reason:
        _reject(f"The skill {clip(json.dumps(offered, ensure_ascii=False), 80)}", explain(reason), report, deps.log)
        return
    if deps.stores.skills.learn(skill, "agent", [record.id]):
        report.skills.append(skill.name)


def _reject(what: str, why: str, report: SleepReport, log: Log) -> None:
    rejection = storable(f"{what} was rejected: {why}.")
    report.rejected.append(rejection)
    log.warn(rejection)
