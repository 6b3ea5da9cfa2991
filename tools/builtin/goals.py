"""The built-in tools for goals. All but `add_goal` are offered only in background episodes."""

from datetime import timedelta

from pydantic import Field

from wakeful.cognition.types.calls import ToolResult
from wakeful.cognition.types.frozen import Frozen
from wakeful.tools.base import Situation, ToolFailure, builtin
from wakeful.tools.builtin.proposals import backed, propose

NOTES_KEPT = 5


class NewGoal(Frozen):
    goal: str


def _goal_is_backed(arguments: NewGoal, situation: Situation) -> bool:
    return backed([arguments.goal], situation)


@builtin(NewGoal, _goal_is_backed, bookkeeping=True, once=True, foreground=True)
def add_goal(arguments: NewGoal, situation: Situation) -> ToolResult:
    """Take on work between messages."""
    if not _goal_is_backed(arguments, situation):
        return propose("add_goal", arguments, "goal", situation)
    return ToolResult(
        text=f"Goal {situation.stores.goals.add(arguments.goal, sources=[situation.message.id]).id} is adopted."
    )


class Subgoal(Frozen):
    goal: str
    parent: str = Field(description="The id of the goal that it serves.")


@builtin(Subgoal, bookkeeping=True, background=True)
def propose_subgoal(arguments: Subgoal, situation: Situation) -> ToolResult:
    """Propose a further goal. It is adopted only if the user approves."""
    parent = situation.stores.goals.get(arguments.parent)
    if not situation.approved:
        return ToolResult(text=propose("propose_subgoal", arguments, "subgoal", situation).text)
    return ToolResult(
        text=f"Goal {situation.stores.goals.add(arguments.goal, parent.priority, parent.id).id} is adopted."
    )


class Progress(Frozen):
    note: str = Field(max_length=400)
    done: bool = Field(False, description="The whole goal is reached.")
    next_in_hours: float | None = Field(None, ge=0.25, le=24 * 90, description="When it next needs work.")


@builtin(Progress, bookkeeping=True, background=True)
def note_progress(arguments: Progress, situation: Situation) -> ToolResult:
    """Note what you have achieved on the goal in hand."""
    stores = situation.stores
    goal, now = stores.goals.get(goal_in_hand(situation)), stores.scope.now()
    if any(note.endswith(f": {arguments.note}") for note in goal.progress[-1:]) and not arguments.done:
        raise ToolFailure("That is the same note as last time, so it is no progress.")
    changes: dict[str, object] = {"progress": [*goal.progress, f"{now:%Y-%m-%d}: {arguments.note}"][-NOTES_KEPT:]}
    if arguments.next_in_hours:
        changes |= {"due": now + timedelta(hours=arguments.next_in_hours), "stalls": 0}
    if arguments.done:
        changes["status"] = "done"
        stores.outbox.post(
            f"done:{goal.id}:{situation.trace.episode}", "message", f"Goal {goal.id} is done: {goal.text}"
        )
    stores.goals.update(goal.id, **changes)
    return ToolResult(text="Noted.")


class Review(Frozen):
    keep: list[str] = Field(description="Goal ids, most important first.")
    retire: list[str]


@builtin(Review, bookkeeping=True, background=True)
def review_goals(arguments: Review, situation: Situation) -> ToolResult:
    """Rank the goals, and retire those that no longer make sense."""
    stores = situation.stores
    if situation.tainted:
        return propose("review_goals", arguments, "review", situation)
    stores.goals.review(arguments.keep, arguments.retire)
    for goal in map(stores.goals.get, arguments.retire):
        text = f"I retired goal {goal.id}: {goal.text} (`wakeful goals resume {goal.id}` takes it up again)"
        stores.outbox.post(f"retired:{goal.id}:{situation.trace.episode}", "message", text)
    return ToolResult(text="Reviewed.")


def goal_in_hand(situation: Situation) -> str:
    """The id of this episode's goal, for a write. A tainted episode marks it untrusted, which taints later ones."""
    if not situation.goal:
        raise ToolFailure("This episode is not about a goal.")
    if situation.stores.goals.get(situation.goal).status == "retired":
        raise ToolFailure("The user has retired this goal.")
    if situation.tainted:
        situation.stores.state.mark(f"untrusted-goal:{situation.goal}", True)
    return situation.goal
