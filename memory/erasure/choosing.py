"""Chooses the records that an erasure takes: those that were asked for, and those that follow from them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from wakeful.cognition.erasure import EVERYTHING, plural
from wakeful.cognition.errors import NotFound
from wakeful.cognition.records import CONVERSATION, Record
from wakeful.cognition.trust import ASSISTANT, USER
from wakeful.cognition.words import terms
from wakeful.memory.episodes import reply_id
from wakeful.memory.erasure.sweep import Sweep
from wakeful.memory.schema import episodes, records
from wakeful.memory.scope import batches

HISTORY = 62
"""No prompt shows a record that has this many after it in its thread."""


def choose(sweep: Sweep, *conditions: Any) -> None:
    sweep.records |= sweep.stores.records.by_seq(*conditions)


def choose_ids(sweep: Sweep, ids: Sequence[str]) -> None:
    """An id that has been erased before is no error, so that an erasure can be repeated."""
    for some in batches(ids):
        choose(sweep, records.c.id.in_(some))
    missing = set(ids) - {record.id for record in sweep.records.values()}
    for some in batches(sorted(missing)):
        if unknown := set(some) - sweep.stores.records.erased(some):
            raise NotFound(f"There is no record {min(unknown)}, so nothing was erased. Recall shows the ids.")


def choose_by_phrase(sweep: Sweep) -> None:
    """The records that hold the phrase, or whose speaker it names."""
    phrase, found, inside, named = sweep.phrase, [], 0, 0
    for row in sweep.rows(records, "seq", "id", "text", "speaker", "thread", "source"):
        if phrase.is_in(row.text, None if row.speaker in (USER, ASSISTANT) else row.speaker):
            found.append(row.seq)
        else:
            inside += phrase.is_inside_a_word_of(row.text)
            named += phrase.is_in(row.id, row.thread, None if row.source == CONVERSATION else row.source)
    for some in batches(found):
        choose(sweep, records.c.seq.in_(some))
    if inside:
        remedy = "Erasing within words takes those too"
        sweep.unreached.append(f"{inside:,} {plural('record', inside)} with the text inside a longer word. {remedy}.")
    if named:
        remedy = "Erase those by id, thread or import"
        sweep.unreached.append(
            f"{named:,} {plural('record', named)} whose id, thread or source has the text. {remedy}."
        )


def follow(sweep: Sweep) -> None:
    """Add the rest of each turn whose message goes, and the replies that repeat what goes."""
    if sweep.phrase is EVERYTHING:
        return
    ids = {record.id for record in sweep.records.values()}
    begun = [row.id for row in sweep.rows(episodes, "seq", "id", "message") if row.message in ids]
    for some in batches(begun):
        choose(sweep, records.c.episode.in_(some))
    own_terms = _known_from_nowhere_else(sweep)
    while own_terms and (echoes := _echoes(sweep, own_terms)):
        sweep.records |= echoes


def _known_from_nowhere_else(sweep: Sweep) -> set[str]:
    """The terms of the erased records that nobody but the assistant uses in any other."""
    found = {term for record in sweep.records.values() for term in terms(record.text)}
    for row in sweep.rows(records, "seq", "text", "speaker") if found else ():
        if row.seq not in sweep.records and row.speaker != ASSISTANT:
            found.difference_update(terms(row.text))
    return found


def _echoes(sweep: Sweep, own_terms: set[str]) -> dict[int, Record]:
    """The replies that were shown an erased record, from memory or as history, and use a term that only it had."""
    stores = sweep.stores
    shown: dict[str, set[int]] = defaultdict(set)
    for episode, seqs in sweep.resting().get("episode", {}).items():
        shown[reply_id(episode)] |= seqs
    for seq, record in sweep.records.items():
        if record.source == CONVERSATION and record.thread != sweep.thread:
            later = records.c.thread == record.thread, records.c.seq > seq
            for reply in stores.records.by_seq(*later, limit=HISTORY).values():
                shown[reply.id].add(seq)
    return {
        seq: reply
        for some in batches(shown)
        for seq, reply in stores.records.by_seq(records.c.id.in_(some), records.c.speaker == ASSISTANT).items()
        if seq not in sweep.records
        and (repeated := own_terms.intersection(terms(reply.text)))
        and any(not repeated.isdisjoint(terms(sweep.records[source].text)) for source in shown[reply.id])
    }
