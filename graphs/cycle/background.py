"""Ends a background episode: posts its reply as a notice, and updates its goal."""

from datetime import timedelta

from wakeful.cognition.types.goals import STALLS_TO_ASK, Goal
from wakeful.cognition.types.replies import Reply
from wakeful.graphs.cycle.state import State
from wakeful.graphs.dependencies import Dependencies

_PROGRESS = ("note_progress", "set_task", "add_task")


def report(state: State, reply: Reply, deps: Dependencies) -> None:
    stores = deps.stores
    stores.events.dismiss(s for entry in state.trace().winners if entry.bid.kind == "event" for s in entry.bid.sources)
    if state.trigger.kind == "event":
        stores.events.dismiss_before(state.message.id)
    if reply.text and reply.outcome != "refused" and not stores.outbox.has_said(reply.text, timedelta(days=1)):
        stores.outbox.post(
            f"said:{state.episode}",
            "question" if reply.outcome == "asked" else "message",
            reply.text,
            trust="untrusted" if state.read_untrusted else "agent",
            sources=state.sources,
        )
    if state.trigger.goal:
        _update_goal(stores.goals.get(state.trigger.goal), state, deps)


def _update_goal(goal: Goal, state: State, deps: Dependencies) -> None:
    """The episode was counted as a stall when it began. Progress clears that, and too many stalls block the goal."""
    if goal.status != "active" or not goal.stalls:
        return
    stores = deps.stores
    noted = any(event.result.status == "ok" and event.call.name in _PROGRESS for event in state.results)
    if noted or stores.journal.effects([state.episode]):
        stores.goals.update(
            goal.id, stalls=0, due=stores.scope.now() + timedelta(hours=deps.settings.goals.revisit_hours)
        )
    elif goal.stalls >= STALLS_TO_ASK:
        stores.goals.update(goal.id, status="blocked")
        retry = f"`wakeful goals resume {goal.id}` has me try again."
        text = f"I am making no progress on goal {goal.id}: {goal.text}. How should I go on? {retry}"
        stores.outbox.post(f"stalled:{state.episode}", "question", text)
