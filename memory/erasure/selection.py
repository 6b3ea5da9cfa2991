"""Selects the records to erase: those that were asked for, the rest of their turns, and replies that repeat them."""

from collections.abc import Sequence
from functools import partial
from itertools import chain
from typing import Any

from wakeful.cognition.language.words import flat, is_noise, plural, sentences, terms
from wakeful.cognition.rules.source_sentences import split_off, stating
from wakeful.cognition.types.erasure import EVERYTHING, Phrase
from wakeful.cognition.types.errors import NotFound
from wakeful.cognition.types.json_values import keys, strings
from wakeful.cognition.types.limits import accept_name
from wakeful.cognition.types.records import ATTACHMENT, CONVERSATION, EDITED, HEARTBEAT, MAX_HISTORY, REPLACED, Record
from wakeful.cognition.types.trust import ASSISTANT, USER
from wakeful.memory.db.schema import approvals, claims, episodes, records
from wakeful.memory.erasure.sweep import Sweep, Trimmed
from wakeful.memory.stores.episodes import reply_id
from wakeful.memory.stores.import_log import ImportLog
from wakeful.memory.stores.jobs import JOB_RUN
from wakeful.memory.stores.records import FACT


def choose(sweep: Sweep, *conditions: Any) -> None:
    """Add the records that meet the conditions to the sweep."""
    sweep.records |= sweep.stores.records.by_seq(*conditions)


def choose_remaining(sweep: Sweep, ids: Sequence[str], after_episode: int = 0) -> None:
    sweep.after_episode = after_episode
    choose(sweep, sweep.scope.among(records.c.id, ids))


def choose_ids(sweep: Sweep, ids: Sequence[str]) -> None:
    """An id that has been erased before is no error, so that an erasure can be repeated."""
    choose_remaining(sweep, ids)
    missing = set(ids) - {record.id for record in sweep.records.values()}
    if unknown := missing - sweep.stores.records.erased(missing):
        raise NotFound(f"There is no record {min(unknown)}, so nothing was erased. Recall shows the ids.")


def choose_import(sweep: Sweep, id_: str, *, keep_shared: bool) -> None:
    log, id_ = ImportLog(sweep.scope), accept_name(id_, "import's id")
    staying = log.shared_count(id_)
    heirs = log.heirs(id_) if keep_shared else {}
    sweep.later(log.remove, id_)
    sweep.later(log.hand_over, heirs)
    choose(sweep, records.c.batch == id_)
    for seq in chain(*heirs.values()):
        del sweep.records[seq]
        staying += 1
    if staying:
        sweep.unreached.append(f"{staying:,} {plural('record', staying)} that another import has too.")


def choose_by_phrase(sweep: Sweep) -> None:
    """Select the records whose text, speaker or metadata contains the phrase."""
    phrase, found, inside, keyed = sweep.phrase, [], 0, 0
    for row in sweep.rows(records, "seq", "text", "speaker", "metadata"):
        if phrase.is_in(row.text) or _is_labelled(row, phrase):
            found.append(row.seq)
        else:
            inside += any(map(phrase.is_inside_a_word_of, strings([row.text, row.metadata])))
            keyed += phrase.is_in(*keys(row.metadata))
    sweep.records |= sweep.stores.records.at(found)
    if inside:
        remedy = "Erasing within words takes those too"
        sweep.unreached.append(f"{inside:,} {plural('record', inside)} with the text inside a longer word. {remedy}.")
    if keyed:  # a key such as "title" stands in many records that have nothing to do with the word
        sweep.unreached.append(
            f"{keyed:,} {plural('record', keyed)} with the text in a key of the metadata. Erase those by id."
        )


def _is_labelled(record: Any, phrase: Phrase) -> bool:
    """Whether the phrase is in the speaker's name or a value of the metadata, which are about the whole record."""
    return phrase.is_in(None if record.speaker in (USER, ASSISTANT) else record.speaker, record.metadata)


def choose_sentences(sweep: Sweep) -> None:
    """As `choose_by_phrase`, but a record keeps the sentences that do not hold the phrase."""
    choose_by_phrase(sweep)
    phrase = sweep.phrase
    # A request for approval quotes its call, and names in other words what an erasure would take.
    requests = {reply_id(row.episode) for row in sweep.rows(approvals)}
    for seq, record in sweep.records.items():
        rest, going = split_off(record.text, phrase.is_in, len(sentences(phrase.text)) + 1)
        goes_whole = _is_labelled(record, phrase) or record.id in requests or record.source == FACT
        if rest and going and not (goes_whole or phrase.is_in(rest)):
            sweep.trimmed[seq] = Trimmed(rest, going)


def choose_topic(sweep: Sweep, topic: str) -> None:
    """Select the sentences that a topic's claims rest on, with those of claims that were undone."""
    made = sweep.scope.db.rows(sweep.scope.select(claims).where(claims.c.topic == topic))
    if not made:
        raise NotFound("There is no such fact. List the facts to see their names.")
    sweep.records |= sweep.stores.records.at([claim.record for claim in made])
    sweep.values = [
        Phrase.of(value, within_words=False) for value in {claim.value for claim in made} if flat(value or "")
    ]
    for seq, record in sweep.records.items():
        own = (claim for claim in made if claim.record == seq)
        said = {each for claim in own for each in stating(record.text, claim.attribute, claim.value, claim.quote)}
        rest, going = split_off(record.text, partial(_is_among, said), 1)
        if rest and going and record.source != FACT:
            sweep.trimmed[seq] = Trimmed(rest, going)


def _is_among(said: set[str], sentence: str) -> bool:
    return sentence.strip() in said


def follow(sweep: Sweep) -> None:
    """Also select the rest of each turn whose message is selected, and the replies that repeat a selected record."""
    if sweep.phrase is EVERYTHING:
        return
    _choose_runs(sweep)
    sweep.unique_terms = _unique_terms(sweep)
    ids = {record.id for record in sweep.records.values()}
    begun = [row.id for row in sweep.rows(episodes, "seq", "id", "message") if row.message in ids]
    turns = sweep.stores.records.by_seq(sweep.scope.among(records.c.episode, begun))
    own, shared = sweep.stores.attachments.split_by_need(ids)
    turns = {seq: record for seq, record in turns.items() if seq not in shared} | sweep.stores.records.at([*own])
    # The reply to a picture says what it shows.
    whole = (record for seq, record in sweep.records.items() if seq not in sweep.trimmed)
    attached_in = [record.episode for record in whole if record.source == ATTACHMENT and record.episode]
    described = [reply_id(each.id) for each in sweep.stores.episodes.on_the_messages_of(attached_in)]
    turns |= sweep.stores.records.numbered(described)
    sweep.records |= turns
    for seq, record in turns.items():
        if record.speaker != USER:  # it answers the erased sentence too, perhaps in other words
            sweep.trimmed.pop(seq, None)
    while (sweep.unique_terms or sweep.values) and (echoes := _echoes(sweep)):
        sweep.records |= echoes
    others = sweep.rows(records, "seq", "text") if sweep.values else ()
    if count := sum(row.seq not in sweep.records and sweep.has_a_value(row.text) for row in others):
        sweep.unreached.append(f"{count:,} other {plural('record', count)} with the value. Erase those by text.")


def _choose_runs(sweep: Sweep) -> None:
    """Each run of a job begins with a copy of the job's text, which goes with the request that it was made from."""
    runs = sweep.dependants().get(JOB_RUN, {})
    begun = sweep.scope.among(records.c.episode, runs), records.c.source == HEARTBEAT
    for seq, record in sweep.stores.records.by_seq(*begun).items() if runs else ():
        episode = record.episode or ""
        if record.id != reply_id(episode) and not sweep.spares(runs[episode], record.text):
            sweep.records[seq] = record
            sweep.trimmed.pop(seq, None)


def _unique_terms(sweep: Sweep) -> set[str]:
    """The terms of the selected records that appear in no other record, except the assistant's."""
    chosen = [record for record in sweep.records.values() if not is_noise(record.text)]
    told = [record.text for record in chosen if record.speaker != ASSISTANT] or [record.text for record in chosen]
    found = {term for text in ([sweep.phrase.text] if sweep.phrase.text else told) for term in terms(text)}
    if not sweep.phrase.text:
        found.difference_update(*(terms(cut.rest) for cut in sweep.trimmed.values()))
    for row in sweep.rows(records, "seq", "text", "speaker") if found and chosen else ():
        if row.seq not in sweep.records and row.speaker != ASSISTANT:
            found.difference_update(terms(row.text))
    return found


def _echoes(sweep: Sweep) -> dict[int, Record]:
    _note_who_was_shown(sweep)
    replies = sweep.stores.records.numbered(list(map(reply_id, sweep.shown)))
    return {
        seq: reply
        for seq, reply in replies.items()
        if seq not in sweep.records and sweep.is_echo(reply.text, reply.episode)
    }


def _note_who_was_shown(sweep: Sweep) -> None:
    """Fill `sweep.shown` with the episodes whose prompt held each selected record, recalled or as history."""
    for episode, seqs in sweep.dependants().get("episode", {}).items():
        sweep.shown[episode] |= seqs
    for seq, record in sweep.records.items():
        if record.source in (CONVERSATION, EDITED, REPLACED) and record.thread not in sweep.threads:
            later = records.c.thread == record.thread, records.c.seq > seq
            for other in sweep.stores.records.by_seq(*later, limit=MAX_HISTORY + 2).values():
                if other.episode:
                    sweep.shown[other.episode].add(seq)
    judged = sweep.scope.select(episodes, episodes.c.id).where(episodes.c.seq <= sweep.after_episode)
    for episode in sweep.scope.db.values(judged):
        sweep.shown.pop(episode, None)
