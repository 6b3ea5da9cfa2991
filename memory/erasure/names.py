"""Erases the phrase from the labels, titles and threads' names that pages show, or says where it stays."""

from collections import defaultdict

from wakeful.cognition.language.words import plural
from wakeful.cognition.types.erasure import ERASED, EVERYTHING, NO_PHRASE, Phrase
from wakeful.cognition.types.records import CONVERSATION, EVENT, INGESTED, NOTICE, TOOL
from wakeful.memory.db.schema import episodes, imports, job_runs, records, timers
from wakeful.memory.erasure.sweep import Sweep
from wakeful.memory.importers.versions import IMPORT_SOURCE
from wakeful.memory.stores.records import is_own_source
from wakeful.memory.stores.threads import TITLE


def redact_names(sweep: Sweep) -> None:
    """Run this when all the records are selected, and before the episodes are redacted."""
    scope, state, phrase = sweep.scope, sweep.stores.state, sweep.phrase
    if phrase is EVERYTHING:  # every row is about to go
        return
    if phrase is not NO_PHRASE:
        _search_labels(sweep)
    for table in (timers, job_runs):
        sweep.write(scope.update(table).where(scope.among(table.c.thread, sweep.threads)).values(thread="main"))
    for thread in sweep.threads:
        sweep.later(state.forget_history, thread)
    for thread, title in state.values_under(TITLE).items():
        if phrase.is_in(title) or sweep.has_a_value(title) or _is_emptied(thread, sweep):
            sweep.later(state.remove, TITLE + thread)
            sweep.report("title", "", title)
    for row in sweep.rows(imports):
        if phrase.is_in(row.paths):
            sweep.change(imports, row.id, paths=[ERASED if phrase.is_in(path) else path for path in row.paths])


def _is_emptied(thread: str, sweep: Sweep) -> bool:
    said = sweep.stores.records.conversation(thread, limit=len(sweep.records) + 1)
    return all(seq in sweep.records and seq not in sweep.trimmed for seq in said)


def _search_labels(sweep: Sweep) -> None:
    """Redact source labels. Ids and the names of live threads are keys that programs hold, so are only reported."""
    scope, phrase = sweep.scope, sweep.phrase
    labelled, conversations, others = defaultdict(list), set(), 0
    for row in sweep.rows(records, "seq", "id", "thread", "source"):
        if row.seq in sweep.records and row.seq not in sweep.trimmed:
            continue
        if label := _without(phrase, row.source):
            labelled[row.source, label].append(row.seq)
        if row.source in (CONVERSATION, NOTICE) and phrase.is_in(row.thread):
            conversations.add(row.thread)
        else:
            others += phrase.is_in(row.id, row.thread, row.source if row.source.startswith((TOOL, EVENT)) else None)
    for (source, label), seqs in labelled.items():
        sweep.write(scope.update(records).where(scope.among(records.c.seq, seqs)).values(source=label))
        sweep.report("source label", "", source)
    begun = scope.db.values(scope.select(episodes, episodes.c.thread).where(episodes.c.kind == "message").distinct())
    sweep.threads |= {*filter(phrase.is_in, begun)} - conversations
    if count := len(conversations):
        sweep.unreached.append(
            f"The name of {count:,} {plural('thread', count)} with other messages. Erase the thread to remove its name."
        )
    if others:
        remedy = "Erase those by id, thread or import"
        sweep.unreached.append(
            f"{others:,} {plural('record', others)} whose id, thread or source has the text. {remedy}."
        )


def _without(phrase: Phrase, source: str) -> str | None:
    """A file's path, or the caller's own label, without the parts that hold the phrase. None if none does."""
    prefix = IMPORT_SOURCE if source.startswith(IMPORT_SOURCE) else ""
    label = source.removeprefix(prefix)
    if source == INGESTED or is_own_source(source) or not phrase.is_in(label):
        return None
    parts = "/".join(ERASED if phrase.is_in(part) else part for part in label.split("/"))
    return prefix + (ERASED if phrase.is_in(parts) else parts)
