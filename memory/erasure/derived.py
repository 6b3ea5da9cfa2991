"""Deletes the facts, rules, skills, timers, goals and tasks that came from an erased record, or contain the phrase."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Table

from wakeful.cognition.language.words import terms
from wakeful.cognition.rules.evidence import contains
from wakeful.cognition.rules.source_sentences import stating
from wakeful.cognition.types.erasure import ERASED
from wakeful.cognition.types.json_values import strings
from wakeful.memory.db import schema
from wakeful.memory.db.schema import claims, episodes, goals, influences, notices, records, state, tasks
from wakeful.memory.db.search_schema import sentence_vectors
from wakeful.memory.erasure.selection import choose
from wakeful.memory.erasure.sweep import Sweep
from wakeful.memory.stores.episodes import reply_id
from wakeful.memory.stores.outbox import notice_record

Dependants = Mapping[str, Mapping[str, Collection[int]]]
"""By kind, the items that were derived from erased records, and the `seq` of those."""


@dataclass(frozen=True)
class _Kind:
    name: str
    """As the provenance table calls it."""
    table: Table
    key: str
    texts: tuple[str, ...]
    is_a_request: bool = False
    """It comes from one sentence of its source, so it can survive the erasure of the others."""


_KINDS = (
    _Kind("rule", schema.rules, "id", ("text", "checks"), is_a_request=True),
    _Kind("skill", schema.skills, "key", ("name", "when", "steps"), is_a_request=True),
    _Kind("timer", schema.timers, "id", ("text", "unless"), is_a_request=True),
    _Kind("goal", goals, "id", ("text",), is_a_request=True),
    _Kind("task", tasks, "id", ("text", "project"), is_a_request=True),
    _Kind("thought", schema.thoughts, "id", ("text",)),
    _Kind("summary", schema.summaries, "thread", ("text",)),
    _Kind("conflict", schema.conflicts, "id", ("text", "about")),
    _Kind("influence", influences, "id", ("text",)),
)


def delete_derived(sweep: Sweep) -> None:
    """Also selects the records that only repeat a deleted item, such as a notice's copy in its thread."""
    dependants = sweep.dependants()
    gone = {kind.name: _delete_items(kind, sweep, dependants) for kind in _KINDS}
    for key in gone["skill"]:
        sweep.later(sweep.stores.skills.unlabel, key)
    sweep.delete(influences.c.target, [*gone["rule"], *gone["goal"]])
    _tidy_goals(sweep, gone["goal"], gone["task"])
    _blank_notices(sweep, dependants, gone)
    _drop_chat_messages(sweep)
    _delete_claims(sweep)
    if gone["thought"]:
        kept = sweep.stores.state
        sweep.later(kept.set_self_state, kept.self_state().model_copy(update={"thoughts": ()}))


def _delete_items(kind: _Kind, sweep: Sweep, dependants: Dependants) -> list[str]:
    gone = []
    for row in sweep.rows(kind.table):
        key, texts = getattr(row, kind.key), [getattr(row, name) for name in kind.texts]
        sources = dependants.get(kind.name, {}).get(key, ())
        rests_on_it = sources and not (kind.is_a_request and sweep.spares(sources, " ".join(strings(texts))))
        if rests_on_it or sweep.phrase.is_in(*texts) or _is_echo(kind, key, texts, sweep):
            gone.append(key)
            sweep.report(kind.name, key, texts[0])
            sweep.add_snippet(texts[0])
    sweep.delete(kind.table.c[kind.key], gone)
    sweep.unlink(kind.name, gone)
    return gone


def _is_echo(kind: _Kind, key: str, texts: list[object], sweep: Sweep) -> bool:
    """Whether the item repeats an erased record. A timer's source is the request, but its text may be recalled."""
    text = " ".join(strings(texts))
    if sweep.unique_terms.isdisjoint(terms(text)):
        return False
    store = sweep.stores.records
    return any(sweep.is_echo(text, source.episode) for source in store.get(store.sources_of(kind.name, key)))


def _tidy_goals(sweep: Sweep, gone: Collection[str], gone_tasks: Collection[str]) -> None:
    if gone:
        threads = sweep.scope.select(episodes, episodes.c.thread).where(episodes.c.goal.in_(gone))
        choose(sweep, records.c.thread.in_(threads))
    for task in sweep.rows(tasks):
        if task.goal in gone and task.id not in gone_tasks:
            sweep.report("task", task.id, task.text)
            sweep.add_snippet(task.text)
            sweep.delete(tasks.c.id, [task.id])
    for row in (row for row in sweep.rows(goals) if row.id not in gone):
        if row.parent in gone:
            sweep.change(goals, row.id, parent=None)
        if notes := [note for note in row.progress if sweep.phrase.is_in(note)]:
            sweep.change(goals, row.id, progress=[note for note in row.progress if note not in notes])
            for note in notes:
                sweep.report("goal note", row.id, note)


def _blank_notices(sweep: Sweep, dependants: Dependants, gone: Mapping[str, Collection[str]]) -> None:
    """A blanked notice keeps its id, so that it cannot be posted again."""
    ids = {record.id for record in sweep.records.values()}
    blanked = []
    for row in sweep.rows(notices):
        kind, _, about = row.id.partition(":")
        if row.text != ERASED and (
            sweep.phrase.is_in(row.text)
            or (row.id in dependants.get("notice", ()) and kind != "said")  # what was said goes only if its reply does
            or not ids.isdisjoint((notice_record(row.id), reply_id(about)))
            or row.id.partition("@")[0] in gone["timer"]
            or about.partition(":")[0] in gone["goal"]
        ):
            blanked.append(row.id)
            sweep.report("notice", row.id, row.text)
            sweep.change(notices, row.id, text=ERASED, seen=True, next_try=None)
    sweep.unlink("notice", blanked)
    choose(sweep, sweep.scope.among(records.c.id, map(notice_record, blanked)))


def _drop_chat_messages(sweep: Sweep) -> None:
    """Blank the affected chat messages that wait for an answer. Each keeps its id, so a redelivery is ignored."""
    episodes = {record.episode for record in sweep.records.values()}
    for row in sweep.rows(schema.chat_messages):
        said = [row.content[name] for name in ("text", "forwarded", "replied_to", "answer")] if row.content else []
        if said and (row.id in episodes or sweep.phrase.is_in(said, [file["name"] for file in row.content["files"]])):
            sweep.report("chat message", row.id, "\n".join(filter(None, said)))
            sweep.change(schema.chat_messages, row.id, content=None)


def _delete_claims(sweep: Sweep) -> None:
    """Delete claims. Facts are computed from claims, so a value that an erased claim replaced holds again."""
    going = []
    for row in sweep.rows(claims):
        if sweep.phrase.is_in(row.subject, row.attribute, row.value) or _loses_its_source(row, sweep):
            going.append(row)
        elif row.record in sweep.trimmed and row.quote and not contains(sweep.trimmed[row.record].rest, row.quote):
            sweep.write(sweep.scope.update(claims).where(claims.c.seq == row.seq).values(quote=None))
    sweep.delete(sentence_vectors.c.record, {*sweep.records, *(row.record for row in going)})
    for row in going:
        sweep.report("fact", str(row.seq), f"{row.subject}, {row.attribute}: {row.value or 'ended'}")
        sweep.add_snippet(row.attribute, row.value or "")
    topics = {row.topic for row in going}
    sweep.delete(claims.c.seq, [row.seq for row in going])
    sweep.delete(state.c.name, [f"raised:fact:{topic}" for topic in topics])
    sweep.unlink("claim", [str(row.seq) for row in going])
    for topic in topics:
        sweep.later(sweep.stores.ledger.revisit, topic)


def _loses_its_source(claim: Any, sweep: Sweep) -> bool:
    if claim.record not in sweep.trimmed:
        return claim.record in sweep.records
    said = stating(sweep.records[claim.record].text, claim.attribute, claim.value, claim.quote)
    return not set(said).isdisjoint(sweep.trimmed[claim.record].going)
