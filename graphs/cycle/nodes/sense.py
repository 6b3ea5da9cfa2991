"""Sense: store what has arrived and open its episode. After tool calls, look again at what may have changed."""

from collections.abc import Sequence
from contextlib import suppress

from wakeful.cognition.attention.self_state import SelfState
from wakeful.cognition.types.errors import InvalidInput, NotFound
from wakeful.cognition.types.records import Record
from wakeful.cognition.types.replies import Reply
from wakeful.cognition.types.trace import Trace
from wakeful.graphs.cycle.approvals import answer_proposals, hand_over
from wakeful.graphs.cycle.arrival import Arrival, Said
from wakeful.graphs.cycle.episodes import begin, begin_attempt, finish
from wakeful.graphs.cycle.history import read_history, show
from wakeful.graphs.cycle.state import State
from wakeful.graphs.dependencies import Dependencies
from wakeful.graphs.runs import Update
from wakeful.graphs.self_state import measure
from wakeful.memory.db.digests import digest
from wakeful.memory.stores.episodes import Episodes, StoredEpisode, reply_id
from wakeful.memory.stores.journal import Journal
from wakeful.memory.stores.records import Records

NO_MODEL_TO_SEE = "The picture is stored, but only a language model can see it. Run `wakeful init` to choose one."


def sense(state: State, deps: Dependencies) -> Update:
    if not state.arrival:
        return _measure(state.self_state, deps)
    # No fsync is needed here. The next step, whether a model call, a reply or an error, makes a durable commit, which
    # includes this one.
    with deps.stores.transaction(durable=False):
        update = _open(state.arrival, deps)
    if update.get("finished"):
        return update
    remembered = deps.stores.state.self_state().model_copy(update={"disagreement": 0})
    return update | _measure(remembered, deps) | _for_the_model(update["message"], state.arrival, deps)


def _open(arrival: Arrival, deps: Dependencies) -> Update:
    """Begin the arrival's episode, or find it."""
    stores, trigger = deps.stores, arrival.trigger
    id_, message_id, stored = _identify(arrival, stores.episodes, stores.records)
    if stored is None:
        return _begin(id_, message_id, arrival, deps)
    if arrival.regenerate_as:
        stored = begin_attempt(stored, arrival.regenerate_as, trigger, deps, hosted=arrival.hosted)
        _add_format_rule(arrival, stored.id, deps)
    found = {"episode": stored.id, "trigger": trigger, "message": stores.episodes.message(stored.id)}
    if stored.finished:
        return {**found, "finished": True}
    return {
        **found,
        "attempts": stores.episodes.attempts(stored),
        **_carried_over(stored.id, arrival, stores.episodes, stores.journal),
    }


def _begin(id_: str, message_id: str, arrival: Arrival, deps: Dependencies) -> Update:
    """A bare yes or no to a proposal needs no model, so its episode ends here."""
    stores, trigger = deps.stores, arrival.trigger
    hand_over(arrival, id_, deps)
    unstored = _unstored(arrival, stores.episodes, stores.records)
    answer = answer_proposals(trigger, deps)  # before the episode begins, since an erasure cancels running ones
    message = begin(id_, message_id, arrival, unstored, deps)
    _add_format_rule(arrival, id_, deps)
    if answer:
        trace = Trace(episode=id_, thread=trigger.thread, time=message.time, message=message.text, path=["sense"])
        trace.stop_reason, reply = "answered", Reply(text=answer, outcome="answered", episode=id_)
        finish(trace, reply, [message.id], deps, trust="agent", listed=False)
    return {"episode": id_, "trigger": trigger, "message": message, "finished": bool(answer)}


def _add_format_rule(arrival: Arrival, episode: str, deps: Dependencies) -> None:
    if arrival.checks:
        deps.stores.rules.add("Keep to the caller's format", arrival.checks, episode=episode)


def _carried_over(episode: str, arrival: Arrival, episodes: Episodes, journal: Journal) -> Update:
    """The state that a retry inherits from the episode's earlier try. `act` will replay that try's plans."""
    given, first = arrival.trigger, episodes.trigger(episode)
    asked_now = {
        "instructions": given.instructions or first.instructions,
        "deliberate": given.deliberate or first.deliberate,
    }
    update: Update = {"trigger": first.model_copy(update=asked_now), "retry": not arrival.regenerate_as}
    with suppress(NotFound):  # its model calls were paid for, so they stay in the trace
        update["model_calls"] = episodes.trace(episode).calls
    if plans := journal.plans(episode):
        update |= {"ignited": True, "sources": plans[-1].sources}
    return update


def _measure(self_state: SelfState, deps: Dependencies) -> Update:
    conflicts = deps.stores.conflicts.list()
    return {"conflicts": conflicts, "self_state": measure(self_state, conflicts, deps.stores)}


def _for_the_model(message: Record, arrival: Arrival, deps: Dependencies) -> Update:
    if not deps.has_model:  # the offline responder reads no history, and cannot revise
        deps.log.warn(NO_MODEL_TO_SEE if any(each.picture for each in arrival.attachments) else None)
        return {}
    stores = deps.stores
    own, earlier = [record.id for record in stores.attachments.of([message])[message.id]], []
    said = stores.jobs.last_said(job) if (job := arrival.trigger.job) else []  # a job's only history is its last notice
    if arrival.hosted:
        history, is_cut = list(_stored(arrival, stores.records).values()), False
        is_tainted = arrival.shows_untrusted or any(record.trust == "untrusted" for record in history)
    else:
        shown, is_cut = (show(stores.records.get(said[1:]), deps), False) if said else read_history(message, deps)
        history, is_tainted = [each.record for each in shown], any(each.is_untrusted for each in shown)
        earlier = [id_ for each in shown for id_ in each.attached]
    return {
        "attached": [*earlier, *own],
        "read_untrusted": bool(own),
        "hosted": arrival.hosted,
        "history": [record.id for record in history],
        "history_is_cut": is_cut,
        "tainted_history": is_tainted,
        "revisions_left": deps.settings.rules.revisions,
    }


def _identify(arrival: Arrival, episodes: Episodes, records: Records) -> tuple[str, str, StoredEpisode | None]:
    """The ids for the episode and its message, and the episode if it is stored.

    An id is never reused for other text.
    """
    thread, text = arrival.trigger.thread, arrival.trigger.text
    edited_id = f"{arrival.message_id}~" + digest(f"{thread}\n{text}", 4)
    # Hosts reuse a message's id when it is edited, or in another thread.
    for base in [arrival.episode] if arrival.episode else [arrival.message_id, edited_id]:
        id_, message_id = base + arrival.suffix, arrival.message_id if arrival.episode else base
        stored = episodes.get(id_)
        if stored and not stored.message:  # it was erased, or began with no message
            continue
        taken = records.get([stored.message] if stored else [message_id, reply_id(id_)])
        is_the_same = [(record.thread, record.text) for record in taken] == [(thread, text)]
        if not taken or (is_the_same and (stored or arrival.hosted)):
            return id_, message_id, stored
    raise InvalidInput(f"Episode {id_} belongs to another message or thread, or was erased. Use a new id, or none.")


def _unstored(arrival: Arrival, episodes: Episodes, records: Records) -> Sequence[Said]:
    """The host's earlier messages that come after the last one that is stored."""
    if not arrival.earlier or episodes.ends_erased(arrival.trigger.thread):
        return []
    return arrival.earlier[max((at + 1 for at in _stored(arrival, records)), default=0) :]


def _stored(arrival: Arrival, records: Records) -> dict[int, Record]:
    """The stored records of the host's earlier messages, by position.

    They match by id or by text, as hosts change ids.
    """
    thread = records.conversation(arrival.trigger.thread, limit=2 * len(arrival.earlier) + 50).values()
    by_words = {(record.speaker, record.text.strip()): record for record in thread}
    by_id = {record.id: record for record in records.get(said.id for said in arrival.earlier)}
    found = (by_id.get(said.id) or by_words.get((said.speaker, said.text.strip())) for said in arrival.earlier)
    return {at: record for at, record in enumerate(found) if record}
