"""What a background episode leaves behind: a notice if it has something to say, and the standing of its goal."""

from datetime import timedelta

from wakeful.cognition.types.goals import STALLS_TO_ASK, Goal
from wakeful.cognition.types.replies import Reply
from wakeful.graphs.cycle.episode import Episode
from wakeful.graphs.faculties import Faculties

_PROGRESS = ("note_progress", "set_task", "add_task")


def report(episode: Episode, reply: Reply, faculties: Faculties) -> None:
    stores = faculties.stores
    stores.events.dismiss(s for entry in episode.trace.winners if entry.bid.kind == "event" for s in entry.bid.sources)
    if episode.is_about_events:
        stores.events.dismiss_before(episode.message.id)
    if reply.text and reply.outcome != "refused" and not stores.outbox.has_said(reply.text, timedelta(days=1)):
        stores.outbox.post(
            f"said:{episode.id}",
            "question" if reply.outcome == "asked" else "message",
            reply.text,
            trust="untrusted" if episode.read_untrusted else "agent",
            sources=episode.sources,
        )
    if episode.goal:
        _take_stock(stores.goals.get(episode.goal), episode, faculties)


def _take_stock(goal: Goal, episode: Episode, faculties: Faculties) -> None:
    """The episode was counted as a stall when it began. Progress clears that, and too many stalls block the goal."""
    if goal.status != "active" or not goal.stalls:
        return
    stores = faculties.stores
    noted = any(event.result.status == "ok" and event.call.name in _PROGRESS for event in episode.trace.tools)
    if noted or stores.journal.effects(episode.id):
        stores.goals.update(
            goal.id, stalls=0, due=stores.scope.now() + timedelta(hours=faculties.settings.goals.revisit_hours)
        )
    elif goal.stalls >= STALLS_TO_ASK:
        stores.goals.update(goal.id, status="blocked")
        retry = f"`wakeful goals resume {goal.id}` has me try again."
        text = f"I am making no progress on goal {goal.id}: {goal.text}. How should I go on? {retry}"
        stores.outbox.post(f"stalled:{episode.id}", "question", text)
