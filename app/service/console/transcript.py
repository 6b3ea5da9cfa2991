"""Gathers what the chat page shows for each message: its attachments, its reply's details, or why it has no reply."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from wakeful.app.running_turns import RunningTurns
from wakeful.app.service.console.activity import Activity, activities
from wakeful.cognition.types.calls import ToolEvent
from wakeful.cognition.types.errors import NotFound
from wakeful.cognition.types.records import CONVERSATION, Record
from wakeful.cognition.types.replies import Reply
from wakeful.cognition.types.trace import Trace
from wakeful.cognition.types.trust import ASSISTANT
from wakeful.graphs.llm.messages import CUT_OFF
from wakeful.memory.home import Stores
from wakeful.memory.stores.episodes import Episodes, StoredEpisode


@dataclass(frozen=True)
class Gap:
    """Shown in place of a missing reply."""

    episode: str
    reason: Activity | Literal["cancelled", "superseded"]
    error: str | None
    begun: str
    """The answer so far, or what the user had read of it when they stopped it."""


@dataclass(frozen=True)
class Entry:
    record: Record
    attachments: Sequence[Record]
    pictured: set[str]
    """The ids of the attachments that are pictures."""
    reply: Reply | None
    tools: Sequence[ToolEvent]
    """The calls that ran for its message, in any try at answering that."""
    gap: Gap | None

    @property
    def was_cut_off(self) -> bool:
        return bool(self.reply and CUT_OFF in self.reply.warnings)

    @property
    def warnings(self) -> list[str]:
        return [warning for warning in self.reply.warnings if warning != CUT_OFF] if self.reply else []


def transcript(records: Sequence[Record], stores: Stores, running: RunningTurns) -> list[Entry]:
    messages = [record for record in records if record.speaker != ASSISTANT]
    attached = stores.attachments.of(messages)
    pictured = stores.attachments.with_pictures([each.id for files in attached.values() for each in files])
    tries = stores.episodes.on_the_messages_of([record.episode for record in messages if record.episode])
    ran = stores.journal.events([each.id for each in tries])
    doing = {episode.id: activity for episode, activity in activities(stores)}

    def entry(record: Record) -> Entry:
        is_reply = record.speaker == ASSISTANT and record.source == CONVERSATION
        episode = record.episode if is_reply else None
        reply = stores.episodes.reply(episode) if episode else None
        message = next((each.message for each in tries if each.id == episode), record.id)
        own = [each for each in tries if each.message == message]
        tools = [event for each in own for event in ran.get(each.id, [])]
        gap = None if is_reply else _gap(own, doing, stores.episodes)
        if gap and gap.reason == "running":
            gap = replace(gap, begun=running.shown(stores.scope.user, gap.episode))
        return Entry(record, attached.get(record.id, []), pictured, reply, tools, gap)

    # A cancelled turn's reply is only a note for the model, so its `Gap` is shown instead.
    return [each for each in map(entry, records) if not (each.reply and each.reply.outcome == "cancelled")]


def origins_of(notices: Iterable[str], episodes: Episodes) -> dict[str, Record]:
    """By a notice's id, the job, goal or message that it is the reply to."""
    found = {}
    for id_ in notices:
        kind, _, episode = id_.partition(":")
        if kind in ("said", "reply"):
            with suppress(NotFound):  # it has been erased
                found[id_] = episodes.message(episode).model_copy(update={"episode": episode})
    return found


def _gap(tries: Sequence[StoredEpisode], doing: dict[str, Activity], episodes: Episodes) -> Gap | None:
    """`tries` are the episodes on one message, oldest first."""
    if not tries or (tries[-1].id not in doing and any(each.outcome != "cancelled" for each in tries)):
        return None
    last = tries[-1].id
    trace: Trace | None = None
    with suppress(NotFound):
        trace = episodes.trace(last)
    was_superseded = trace and trace.stop_reason == "superseded"
    return Gap(
        episode=last,
        reason=doing.get(last) or ("superseded" if was_superseded else "cancelled"),
        error=trace.error if trace else None,
        begun=trace.calls[-1].unfinished if trace and trace.calls else "",
    )
