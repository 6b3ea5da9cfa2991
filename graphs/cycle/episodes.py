"""Begins and ends episodes in the store. The caller holds the thread's lease."""

from collections.abc import Sequence
from contextlib import suppress

from wakeful.cognition.language.instructions import read_instructions, read_permissions
from wakeful.cognition.types.calls import CLOSED, UNKNOWN, ToolEvent
from wakeful.cognition.types.episodes import Trigger
from wakeful.cognition.types.errors import NotFound
from wakeful.cognition.types.records import CONVERSATION, HEARTBEAT, Record
from wakeful.cognition.types.replies import Reply
from wakeful.cognition.types.trace import StopReason, Trace
from wakeful.cognition.types.trust import ASSISTANT, USER, Trust, trust_of
from wakeful.graphs.cycle.arrival import Arrival, Said
from wakeful.graphs.cycle.plans import not_run
from wakeful.graphs.dependencies import Dependencies
from wakeful.memory.stores.episodes import StoredEpisode, reply_id


def begin(id_: str, message_id: str, arrival: Arrival, unstored: Sequence[Said], deps: Dependencies) -> Record:
    """Store a new episode and its message, after the host's `unstored` earlier messages."""
    stores, trigger = deps.stores, arrival.trigger
    now = stores.scope.now()

    def record(said: Said, episode: str | None = None) -> Record:
        trust = trust_of(said.speaker, deps.user)
        return Record(**dict(said), thread=trigger.thread, time=now, source=CONVERSATION, trust=trust, episode=episode)

    _supersede(trigger.thread, deps)
    message = record(Said(id=message_id, speaker=USER, text=trigger.text), id_)
    if trigger.in_background:
        message = message.model_copy(update={"speaker": ASSISTANT, "source": HEARTBEAT, "trust": "agent"})
        stores.records.add([message], listed=False)
    else:
        files = stores.attachments.records_for(message, arrival.attachments)
        # A single call, so that all records are analysed before the write lock is taken.
        stores.records.add([*stores.records.unerased([*map(record, unstored)]), message, *files])
        stores.attachments.attach(message, arrival.attachments, files)
        stores.timers.hear(message.text)
        for warning in (warning for attachment in arrival.attachments for warning in attachment.warnings):
            deps.log.warn(warning)
        _take_rules(message, id_, deps, standing_too=True)
    stores.episodes.begin(id_, trigger, message, hosted=arrival.hosted)
    return message


def begin_attempt(of: StoredEpisode, id_: str, trigger: Trigger, deps: Dependencies, *, hosted: bool) -> StoredEpisode:
    """Store a new episode that answers the message of another again."""
    stores = deps.stores
    with stores.transaction():
        message = stores.episodes.message(of.id)
        _supersede(trigger.thread, deps)
        # Standing rules are not added again, since the user may have removed them.
        _take_rules(message, id_, deps, standing_too=False)
        return stores.episodes.begin(id_, trigger, message, origin=of.origin or of.id, hosted=hosted)


def finish(trace: Trace, reply: Reply, shown: Sequence[str], deps: Dependencies, *, trust: Trust, listed: bool) -> None:
    """Store an episode's reply and trace, and drop what it needed only while it ran."""
    stores, message = deps.stores, deps.stores.episodes.message(reply.episode)
    trace.reply, trace.outcome = reply.text, reply.outcome
    if reply.text:
        said = {"id": reply_id(reply.episode), "text": reply.text, "speaker": ASSISTANT, "trust": trust}
        record = message.model_copy(update={**said, "time": stores.scope.now(), "episode": reply.episode})
        stores.records.add([record], listed=listed)
    stores.episodes.save_trace(trace, shown)
    stores.episodes.finish(reply)
    stores.journal.drop_plans(reply.episode)
    stores.rules.end_turn(reply.episode)


def close_unfinished(stored: StoredEpisode, reason: StopReason, deps: Dependencies, shown_text: str = "") -> None:
    """Close an episode that will not be resumed, and give each of its planned calls a result.

    `shown_text` is the part of an answer that was streamed to the user. It was never validated, so only the trace keeps
    it.
    """
    stores, message = deps.stores, deps.stores.episodes.message(stored.id)
    trace = Trace(episode=stored.id, thread=stored.thread, time=message.time, message=message.text)
    with suppress(NotFound):
        trace = stores.episodes.trace(stored.id)
    if shown_text and trace.calls:
        trace.amend(trace.calls[-1], unfinished=shown_text)
    trace.stop_reason, trace.tools, ran, shown = reason, [], [], [message.id]
    trust: Trust = "agent"
    for plan in stores.journal.plans(stored.id):
        trust = "untrusted" if plan.read_untrusted or plan.tainted_history else trust  # the history shows its calls
        shown += plan.sources
        for call in plan.calls:
            result = stores.journal.result(stored.id, call.step) or not_run(call, stores.approvals) or CLOSED
            if result is UNKNOWN and reason == "superseded":  # it no longer runs, though its process may live on
                stores.journal.record(stored.id, call.step, UNKNOWN)
            trace.tools.append(ToolEvent(call=call, result=result))
            ran += [] if call.refusal else [f"{call.name}: {result.status.replace('_', ' ')}"]
    stores.approvals.reject_calls(stored.id)
    stores.records.link("episode", stored.id, shown)
    # The next prompt must show what was done, or the model would do it again.
    text = f"(This turn was closed before it finished. Its tool calls: {'; '.join(ran)}.)" if ran else ""
    finish(trace, Reply(text=text, outcome="cancelled", episode=stored.id), shown, deps, trust=trust, listed=False)


def _supersede(thread: str, deps: Dependencies) -> None:
    for unfinished in deps.stores.episodes.unfinished(thread):
        close_unfinished(unfinished, "superseded", deps)


def _take_rules(message: Record, episode: str, deps: Dependencies, *, standing_too: bool) -> None:
    """Add the rules that a message states, and remove those that it revokes."""
    rules, settings = deps.stores.rules, deps.settings.rules
    if not (settings.enabled and settings.parse):
        return
    if standing_too and (allowed := read_permissions(message.text)):
        rules.lift(allowed)
    for given in read_instructions(message.text):
        if standing_too or not given.standing:
            turn = None if given.standing else episode
            added = rules.add(given.text, given.checks, episode=turn, origin="message", sources=[message.id])
            for caveat in added.caveats():
                deps.log.warn(caveat)
