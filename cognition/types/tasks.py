"""Tasks: the user's to-do list, and the steps of goals."""

from collections.abc import Sequence
from datetime import datetime, time
from itertools import accumulate
from typing import Literal

from pydantic import Field

from wakeful.cognition.language.words import terms
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.limits import clip, count_tokens

TaskStatus = Literal["open", "doing", "blocked", "done", "dropped"]
ENDED = ("done", "dropped")
NO_GOAL = ""
GENERAL = "general"
END_OF_DAY = time(23, 59, 59)
"""The due time of a task that was given a day and no hour."""
LINE_TOKENS = 60


class TaskSettings(Frozen):
    tokens: int = Field(300, ge=0, description="How much of the to-do list is in each prompt. With 0, none of it.")


class Task(Frozen):
    id: str
    goal: str
    """Empty for a task on the user's own list."""
    project: str
    text: str
    status: TaskStatus
    touched: datetime
    due: datetime | None = None

    @property
    def has_an_hour(self) -> bool:
        return bool(self.due and self.due.time() != END_OF_DAY)

    @property
    def when(self) -> str:
        """Its due day, with the hour if it has one."""
        if not self.due:
            return ""
        return f"{self.due:%a %Y-%m-%d %H:%M}" if self.has_an_hour else f"{self.due:%a %Y-%m-%d}"

    def is_overdue(self, now: datetime) -> bool:
        return bool(self.due and self.due < now and self.status not in ENDED)

    def line(self, now: datetime) -> str:
        """As a list shows it: "t3 Pay the rent (overdue since Mon 2027-03-01)"."""
        due = self.when and f"{'overdue since' if self.is_overdue(now) else 'due'} {self.when}"
        remarks = [self.project * (self.project != GENERAL), self.status * (self.status != "open"), due]
        said = f"{self.id} {clip(' '.join(self.text.split()), LINE_TOKENS)}"
        return f"{said} ({', '.join(filter(None, remarks))})" if any(remarks) else said


def within_budget(tasks: Sequence[Task], message: str, now: datetime, tokens: int) -> list[Task]:
    """The tasks that fit in `tokens`, in their order. Those that the message mentions are the last to be left out."""
    said = set(terms(message))
    wanted = sorted(tasks, key=lambda task: -len(said.intersection([task.id, *terms(task.text)])))
    spent = accumulate(count_tokens(task.line(now)) + 1 for task in wanted)
    fitting = {task.id for task, total in zip(wanted, spent, strict=True) if total <= tokens}
    return [task for task in tasks if task.id in fitting]
