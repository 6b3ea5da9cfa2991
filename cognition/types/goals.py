"""Goals, and the drives that choose what to work on."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from pydantic import Field

from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.tasks import ENDED, Task

GoalStatus = Literal["active", "blocked", "done", "retired"]
Drive = Literal["keep commitments", "pursue goals", "resolve conflicts", "follow up questions", "tidy memory"]

APPETITES: dict[Drive, float] = {
    "keep commitments": 8,
    "pursue goals": 2,
    "resolve conflicts": 1,
    "follow up questions": 1,
    "tidy memory": 0.5,
}
"""How fast each drive's priority recovers after its last errand, per hour."""
STALLS_TO_ASK = 3


class GoalSettings(Frozen):
    enabled: bool = Field(True, description="Work on goals between messages.")
    active: int = Field(10, ge=1, description="How many goals may be active before an influence is deferred.")
    revisit_hours: float = Field(24, gt=0, description="When a goal next needs work, unless the model says.")
    stale_days: float = Field(7, gt=0, description="How long a task may go untouched before the watchdog blocks it.")


class Project(Frozen):
    """The tasks of a goal that share a name."""

    goal: str
    name: str
    tasks: list[Task]


class Goal(Frozen):
    id: str
    text: str
    status: GoalStatus
    priority: float
    parent: str | None
    due: datetime
    """When it next needs work."""
    worked: datetime | None
    stalls: int
    """How many episodes in a row have made no progress on it."""
    progress: list[str]
    """The last notes on it."""


class Influence(Frozen):
    """A goal or a constraint that was suggested to the mind, and whether it was adopted."""

    id: str
    kind: Literal["goal", "constraint"]
    text: str
    status: Literal["adopted", "deferred", "declined"]
    reason: str
    target: str | None
    """The id of the goal or rule that it became."""


@dataclass(frozen=True)
class Errand:
    """One piece of background work. A drive that has none does not bid."""

    drive: Drive
    key: str
    text: str
    since: datetime
    priority: float = 0.5
    fresh: bool = False
    """A goal that has never been worked on, which goes before all else."""
    goal: str | None = None


def choose(errands: Sequence[Errand], served: Mapping[Drive, datetime], now: datetime) -> Errand | None:
    """The next errand, by how long its drive was idle, its priority and its age. Age has no cap, so none starves."""

    def pull(errand: Errand) -> tuple[bool, float]:
        hours = (now - served[errand.drive]) / timedelta(hours=1) if errand.drive in served else math.inf
        hunger = 1 - math.exp(-APPETITES[errand.drive] * max(hours, 0))
        return errand.fresh, hunger + errand.priority + (now - errand.since) / timedelta(hours=12)

    return max(errands, key=pull, default=None)


def describe_goal(goal: Goal, tasks: Sequence[Task]) -> str:
    """A goal as text for the prompt."""
    unfinished = [task for task in tasks if task.status not in ENDED]
    lines = [f"Goal {goal.id}: {goal.text}", *(f"  note: {note}" for note in goal.progress)]
    lines += [f"  task {task.id} ({task.status}, {task.project}): {task.text}" for task in unfinished[:12]]
    return "\n".join(lines)
