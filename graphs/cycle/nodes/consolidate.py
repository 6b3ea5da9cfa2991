"""Consolidate: store how the episode ended, all in one transaction."""

from contextlib import suppress

from langgraph.errors import GraphInterrupt

from wakeful.cognition.rules.verdicts import is_forbidden
from wakeful.cognition.types.calls import CLOSED
from wakeful.cognition.types.errors import NotFound
from wakeful.cognition.types.records import Record
from wakeful.cognition.types.replies import Outcome, Reply
from wakeful.cognition.types.trace import StopReason, Trace, stop_reason_for
from wakeful.cognition.types.trust import ASSISTANT
from wakeful.graphs.cycle.episode import Episode
from wakeful.graphs.cycle.nodes.report import report
from wakeful.graphs.faculties import Faculties
from wakeful.memory.home import Stores
from wakeful.memory.stores.episodes import StoredEpisode, reply_id
from wakeful.memory.stores.replay import TAINTED

_OUTCOMES: dict[str, Outcome] = {"answered": "answered", "asked": "asked", "silence": "answered"}


def consolidate(episode: Episode, faculties: Faculties) -> Reply:
    stores, trace = faculties.stores, episode.trace
    with stores.transaction():
        if stored := stores.episodes.reply(episode.id):
            return stored
        if not episode.ignited:
            episode.intent = "silence"
        trace.outcome = _OUTCOMES.get(episode.intent, "refused")
        unmet = episode.problems if episode.intent != "pass_limit" else []
        trace.stop_reason = "revision_limit" if unmet and trace.outcome != "refused" else episode.intent
        shown = stores.records.get(episode.sources) if episode.intent != "withheld" else []
        reply = Reply(
            text=episode.draft or "",
            outcome=trace.outcome,
            episode=episode.id,
            violations=[verdict.violation() for verdict in unmet],
            sources=[record for record in shown if not is_forbidden(record.text, trace.rules)],
            warnings=trace.warnings,
        )
        # Recalling a refusal, or a quotation of other records, would only crowd out the records themselves.
        _finish(
            episode,
            reply,
            stores,
            listed=faculties.responder.is_model and reply.outcome != "refused" and not episode.errand,
        )
        if episode.errand:
            report(episode, reply, faculties)
        if reply.outcome == "answered" and not (episode.errand or episode.read_untrusted):
            stores.associations.learn(episode.id, episode.message, reply.text, reply.sources)
        stores.state.set_self_state(trace.self_state)
    return reply


def break_off(episode: Episode, stores: Stores, error: BaseException) -> None:
    """Keep the trace of an episode that stopped early. It stays open, to be finished by asking again."""
    episode.trace.stop_reason = stop_reason_for(error)
    if isinstance(error, GraphInterrupt):
        episode.trace.outcome = episode.trace.stop_reason = "awaiting_approval"
    _save_trace(episode, stores)


def close_unfinished(stored: StoredEpisode, stores: Stores, reason: StopReason) -> None:
    """Close an episode that will not be taken up again, giving each of its calls a result."""
    (message,) = stores.records.get([stored.message])
    if stored.progress:
        episode = Episode.model_validate_json(stored.progress)
    else:
        trace = Trace(episode=stored.id, thread=stored.thread, time=message.time, message=message.text)
        with suppress(NotFound):
            trace = stores.episodes.trace(stored.id)
        episode = Episode(message=message, trace=trace)
    for call in episode.pending:
        episode.answer(call, stores.journal.result(episode.id, len(episode.trace.tools)) or CLOSED)
    stores.approvals.reject_calls(episode.id)
    episode.trace.outcome, episode.trace.stop_reason = "cancelled", reason
    # The next prompt must show what was done, or the model would do it again.
    events = [event for step, event in enumerate(episode.trace.tools) if step not in episode.refused]
    ran = [f"{event.call.name}: {event.result.status.replace('_', ' ')}" for event in events]
    text = f"(This turn was closed before it finished. Its tool calls: {'; '.join(ran)}.)" if ran else ""
    _finish(episode, Reply(text=text, outcome="cancelled", episode=episode.id), stores, listed=False)


def _finish(episode: Episode, reply: Reply, stores: Stores, *, listed: bool) -> None:
    episode.trace.reply = reply.text
    if reply.text:
        record = Record(
            id=reply_id(episode.id),
            text=reply.text,
            speaker=ASSISTANT,
            thread=episode.thread,
            time=stores.scope.now(),
            source=episode.message.source,
            trust="untrusted" if episode.read_untrusted and reply.outcome != "cancelled" else "agent",
            episode=episode.id,
        )
        stores.records.add([record], listed=listed)
        if episode.tainted_history:
            stores.records.link(TAINTED, episode.id, [record.id])
    stores.records.link("episode", episode.id, [episode.message.id, *episode.sources])
    _save_trace(episode, stores)
    stores.episodes.finish(reply)
    stores.rules.end_turn(episode.id)


def _save_trace(episode: Episode, stores: Stores) -> None:
    offered = [source for one in episode.trace.passes for entry in one.entries for source in entry.bid.sources]
    quoted = [episode.message.id, reply_id(episode.id), *episode.history, *offered, *episode.sources]
    stores.episodes.save_trace(episode.trace, quoted)
