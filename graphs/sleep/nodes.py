"""The phases of sleep. Each batch is committed with its bookmark, so sleep can be stopped and repeated at any time."""

import json
from collections.abc import Sequence
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage
from pydantic import BaseModel, ConfigDict

from wakeful.cognition.language.words import is_noise
from wakeful.cognition.rules.evidence import Statement, Unsupported, quoted_record
from wakeful.cognition.types.errors import explain
from wakeful.cognition.types.limits import clip, count_tokens, storable
from wakeful.cognition.types.records import Record
from wakeful.cognition.types.skills import Procedure
from wakeful.cognition.types.sleep import SleepReport
from wakeful.cognition.types.trace import Trace
from wakeful.cognition.types.trust import ASSISTANT
from wakeful.graphs.faculties import Faculties
from wakeful.graphs.llm.messages import json_in
from wakeful.graphs.llm.request import Request
from wakeful.graphs.sleep import prompts
from wakeful.memory.maintenance.retention import prune_traces
from wakeful.memory.stores.replay import LANES, Lane

BATCH_TOKENS = 3000
SUMMARY_TOKENS = 250
TRIES = 2


class Night(BaseModel):
    """One sleep in flight."""

    trace: Trace
    imports: bool
    report: SleepReport = SleepReport()
    lane: Lane | None = None
    batch: dict[int, Record] = {}
    """The records that `distil` reads next, by `seq`."""
    thread: str | None = None
    """The thread that `summarise` works on next, if the batch is for that."""
    quoted: list[str] = []


class _Findings(BaseModel):
    facts: list[Any]
    skills: list[Any] | None = None


class _Fact(Statement):
    model_config = ConfigDict(extra="ignore")


class _Skill(Procedure):
    model_config = ConfigDict(extra="ignore")

    quote: str


def replay(night: Night, faculties: Faculties) -> None:
    """Choose the next batch, if the model may still be called. Untrusted records are never read with others."""
    night.lane, night.thread, night.batch = None, None, {}
    settings, store = faculties.settings, faculties.stores.replay
    if not (settings.sleep.enabled and faculties.gateway.serves("think")) or night.report.calls >= settings.sleep.calls:
        return
    room = _room(faculties)
    for lane in LANES if settings.facts.enabled or settings.skills.enabled else ():
        while (night.imports or not lane.imported) and (batch := _fitting(store.unread(lane), room)):
            if any(map(_is_evidence, batch.values())):
                night.lane, night.batch = lane, batch
                return
            store.mark_read(lane, max(batch))
            night.report.read += len(batch)
    if dropped := store.unsummarised():
        night.thread, night.batch = dropped[0], _fitting(dropped[1], room)


def distil(night: Night, faculties: Faculties) -> None:
    """Ask for the batch's facts and skills, and keep those that a record bears out."""
    stores, report, lane = faculties.stores, night.report, night.lane or LANES[0]
    lines = _lines(night, faculties)
    turn: list[BaseMessage] = [HumanMessage(prompts.to_distil(_known(lines, lane, faculties), lines))]
    findings = _Findings(facts=[])
    for _ in range(TRIES):
        if report.calls >= faculties.settings.sleep.calls:
            return  # the batch stays unread, for a sleep that has the calls to try twice
        text = _ask(prompts.DISTIL, turn, night, faculties)
        try:
            findings = _Findings.model_validate(json_in(text))
            break
        except ValueError as error:
            _reject(night, "An answer", f"it is not the JSON that was asked for ({explain(error, 100)})")
            turn += [AIMessage(text or "…"), HumanMessage(prompts.try_again(explain(error, 100)))]
    evidence = list(night.batch.values())
    with stores.transaction():
        if not stores.records.still_hold(record.id for record in evidence):
            return
        for offered in findings.facts if faculties.settings.facts.enabled else ():
            _keep_fact(offered, evidence, night, faculties)
        for offered in (findings.skills or ()) if faculties.settings.skills.enabled else ():
            _keep_skill(offered, evidence, night, faculties)
        stores.replay.mark_read(lane, max(night.batch))
    report.read += len(night.batch)


def summarise(night: Night, faculties: Faculties) -> None:
    """Fold the next of a thread's dropped history into its summary."""
    store, thread = faculties.stores.replay, night.thread or ""
    earlier = store.summary(thread)
    request = prompts.to_summarise(earlier.text if earlier else None, _lines(night, faculties))
    if text := _ask(prompts.SUMMARISE, [HumanMessage(request)], night, faculties):
        store.summarise(thread, clip(text, SUMMARY_TOKENS), night.batch)
        night.report.summaries = list(dict.fromkeys([*night.report.summaries, thread]))
    else:
        _reject(night, f"The summary of {thread}", "it is empty")


def fade(night: Night, faculties: Faculties) -> None:
    """Weaken what has not been used, archive what has faded away, and prune old traces. This needs no model."""
    stores, report = faculties.stores, night.report
    report.fading, report.archived = stores.ledger.fade()
    report.links_faded, report.links_dropped = stores.associations.fade()
    prune_traces(stores.scope, faculties.settings.db.trace_days)
    report.unread = sum(stores.replay.count_unread(lane) for lane in LANES if night.imports or not lane.imported)
    report.unread_imports = sum(
        stores.replay.count_unread(lane) for lane in LANES if lane.imported and not night.imports
    )


def _room(faculties: Faculties) -> int:
    return min(BATCH_TOKENS, faculties.gateway.context("think") // 3)


def _is_evidence(record: Record) -> bool:
    return record.speaker != ASSISTANT and not is_noise(record.text)


def _fitting(records: dict[int, Record], room: int) -> dict[int, Record]:
    batch: dict[int, Record] = {}
    left = room
    for seq, record in records.items():
        left -= count_tokens(prompts.line(record, room))
        if batch and left < 0:
            break
        batch[seq] = record
    return batch


def _lines(night: Night, faculties: Faculties) -> list[str]:
    room = _room(faculties)
    night.quoted += [record.id for record in night.batch.values()]
    return [prompts.line(record, room) for record in night.batch.values() if not is_noise(record.text)]


def _known(lines: Sequence[str], lane: Lane, faculties: Faculties) -> list[str]:
    """The facts that the batch may restate or correct. Beside untrusted records, only their names."""
    now = faculties.stores.scope.now()
    timelines = faculties.stores.ledger.mentioned(" ".join(lines), 20).values()
    facts = [fact for facts in timelines for fact in facts[-5:] if fact.holds(now) and fact.trust != "untrusted"]
    return list(dict.fromkeys(f"{f.subject}, {f.attribute}" if lane.untrusted else clip(str(f), 50) for f in facts))


def _ask(system: str, turn: Sequence[BaseMessage], night: Night, faculties: Faculties) -> str:
    night.report.calls += 1
    request = Request(role="think", system=system, turn=turn)
    answer = faculties.gateway.call(request, faculties.stores.budget.for_background(), night.trace)
    return answer.text


def _keep_fact(offered: Any, evidence: Sequence[Record], night: Night, faculties: Faculties) -> None:
    try:
        fact, is_new = faculties.stores.ledger.believe(
            _Fact.model_validate(offered), evidence, tainted=False, repeated=True
        )
    except (ValueError, Unsupported) as reason:
        _reject(night, f"The fact {clip(json.dumps(offered, ensure_ascii=False), 80)}", explain(reason))
        return
    if fact and is_new:
        night.report.facts = [*(known for known in night.report.facts if known.id != fact.id), fact]


def _keep_skill(offered: Any, evidence: Sequence[Record], night: Night, faculties: Faculties) -> None:
    try:
        skill = _Skill.model_validate(offered)
        if (record := quoted_record(skill.quote, evidence)).trust == "untrusted":
            raise Unsupported("untrusted text teaches no skill")
    except (ValueError, Unsupported) as reason:
        _reject(night, f"The skill {clip(json.dumps(offered, ensure_ascii=False), 80)}", explain(reason))
        return
    if faculties.stores.skills.learn(skill, "agent", [record.id]):
        night.report.skills.append(skill.name)


def _reject(night: Night, what: str, why: str) -> None:
    rejection = storable(f"{what} was rejected: {why}.")
    night.report.rejected.append(rejection)
    night.trace.warn(rejection)
