"""Sense: store what has arrived, and open its episode."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from wakeful.cognition.language.instructions import read_instructions, read_permissions
from wakeful.cognition.types.errors import InvalidInput, NotFound
from wakeful.cognition.types.records import CONVERSATION, HEARTBEAT, Record
from wakeful.cognition.types.trace import Trace
from wakeful.cognition.types.trust import ASSISTANT, USER, trust_of
from wakeful.graphs.cycle.episode import Episode
from wakeful.graphs.cycle.history import read_history
from wakeful.graphs.cycle.nodes.consolidate import close_unfinished
from wakeful.graphs.faculties import Faculties
from wakeful.graphs.self_state import measure
from wakeful.memory.home import Stores
from wakeful.memory.stores.episodes import StoredEpisode, reply_id


@dataclass(frozen=True)
class Said:
    id: str
    speaker: str
    text: str


@dataclass(frozen=True)
class Arrival:
    """A user's message, after any earlier ones that the host holds."""

    thread: str
    message: Said
    earlier: Sequence[Said] = ()
    instructions: str = ""
    """The host's system messages."""
    episode: str | None = None
    """The id that the caller chose, if it chose one."""
    background: bool = False
    """The message is a heartbeat's errand, not the user's word."""
    deliberate: bool = False
    hosted: bool = False
    """The host's own messages are the prompt's history, and only the host can run the turn."""
    again: str = ""
    """Ends the episode's id, to tell it from other answers to the same message."""
    shows_untrusted: bool = False
    """The host's messages hold a tool's untrusted output."""


def sense(arrival: Arrival, faculties: Faculties) -> Episode:
    """Begin the arrival's episode, or take it up where it stopped. The caller holds the thread's lease."""
    stores = faculties.stores
    # Whatever comes next, be it a model call, a reply or an error, first waits for the disk, which takes this along.
    with stores.transaction(durable=False):
        id_, message_id, stored = _identify(arrival, stores)
        if stored is None:
            for unfinished in stores.episodes.unfinished(arrival.thread):
                close_unfinished(unfinished, stores, "superseded")
            message = _store(arrival, id_, message_id, faculties)
        else:
            (message,) = stores.records.get([stored.message])
    trace = Trace(episode=id_, thread=arrival.thread, time=message.time, message=message.text)
    if stored and stored.finished:
        return Episode(message=message, trace=trace, finished=True)
    episode = (
        Episode.model_validate_json(stored.progress)
        if stored and stored.progress
        else _new(message, trace, arrival, faculties)
    )
    if stored:
        with suppress(NotFound):  # the calls of an earlier try were paid for, so they stay in the account
            episode.trace.calls = max(episode.trace.calls, stores.episodes.trace(id_).calls, key=len)
    episode.deliberate, episode.instructions = arrival.deliberate, arrival.instructions or episode.instructions
    look_around(episode, faculties)
    return episode


def look_around(episode: Episode, faculties: Faculties) -> None:
    """Take in what may have changed since the last pass."""
    stores = faculties.stores
    episode.conflicts = stores.conflicts.list()
    episode.trace.self_state = measure(episode.trace.self_state, episode.conflicts, stores)


def _identify(arrival: Arrival, stores: Stores) -> tuple[str, str, StoredEpisode | None]:
    """The ids of the episode and of its message, and what is stored of it. An id only ever stands for one message."""
    message = arrival.message
    digest = hashlib.blake2s(f"{arrival.thread}\n{message.text}".encode(), digest_size=4).hexdigest()
    # Hosts reuse a message's id when it is edited, or in another thread.
    for base in [arrival.episode] if arrival.episode else [message.id, f"{message.id}~{digest}"]:
        id_, message_id = base + arrival.again, message.id if arrival.episode else base
        stored = stores.episodes.get(id_)
        if stored and not stored.message:  # it was erased, or began with no message
            continue
        taken = stores.records.get([stored.message] if stored else [message_id, reply_id(id_)])
        is_the_same = [(record.thread, record.text) for record in taken] == [(arrival.thread, message.text)]
        if not taken or (is_the_same and (stored or arrival.hosted)):
            return id_, message_id, stored
    raise InvalidInput(f"Episode {id_} belongs to another message or thread, or was erased. Use a new id, or none.")


def _store(arrival: Arrival, episode: str, message_id: str, faculties: Faculties) -> Record:
    stores, settings = faculties.stores, faculties.settings.rules
    now = stores.scope.now()

    def record(said: Said, episode: str | None = None) -> Record:
        trust = trust_of(said.speaker, stores.scope.user)
        return Record(**vars(said), thread=arrival.thread, time=now, source=CONVERSATION, trust=trust, episode=episode)

    message = record(Said(message_id, USER, arrival.message.text), episode)
    if arrival.background:
        message = message.model_copy(update={"speaker": ASSISTANT, "source": HEARTBEAT, "trust": "agent"})
        stores.records.add([message], listed=False)
        stores.episodes.begin(episode, message)
        return message
    stores.timers.hear(message.text)
    stores.records.add([*stores.records.unerased([*map(record, _unheard(arrival, stores))]), message])
    stores.episodes.begin(episode, message, hosted=arrival.hosted)
    if settings.enabled and settings.parse:
        if allowed := read_permissions(message.text):
            stores.rules.lift(allowed)
        for given in read_instructions(message.text):
            turn = None if given.standing else episode
            stores.rules.add(given.text, given.checks, episode=turn, origin="message", sources=[message.id])
    return message


def _unheard(arrival: Arrival, stores: Stores) -> Sequence[Said]:
    """The earlier messages that were said past the mind: those after the last that it knows, by id or by its words."""
    if not arrival.earlier or stores.episodes.ends_erased(arrival.thread):
        return []
    known = _known(arrival, stores)
    return arrival.earlier[max((at + 1 for at in known), default=0) :]


def _known(arrival: Arrival, stores: Stores) -> dict[int, Record]:
    """The records of the earlier messages, by their place. Many hosts give a message a new id each time."""
    thread = stores.records.conversation(arrival.thread, limit=2 * len(arrival.earlier) + 50).values()
    by_words = {(record.speaker, record.text.strip()): record for record in thread}
    by_id = {record.id: record for record in stores.records.get(said.id for said in arrival.earlier)}
    found = (by_id.get(said.id) or by_words.get((said.speaker, said.text.strip())) for said in arrival.earlier)
    return {at: record for at, record in enumerate(found) if record}


def _new(message: Record, trace: Trace, arrival: Arrival, faculties: Faculties) -> Episode:
    stores = faculties.stores
    trace.self_state = stores.state.self_state().model_copy(update={"disagreement": 0})
    if not faculties.responder.is_model:
        return Episode(message=message, trace=trace)
    if arrival.hosted:
        history = list(_known(arrival, stores).values())
    else:
        history = read_history(stores, message, faculties.gateway.history_tokens())
    return Episode(
        message=message,
        trace=trace,
        history=[record.id for record in history],
        may_be_silent=arrival.hosted,
        tainted_history=any(r.trust == "untrusted" for r in history) or (arrival.hosted and arrival.shows_untrusted),
        revisions_left=faculties.settings.rules.revisions,
    )
