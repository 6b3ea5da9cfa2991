"""The stored tasks, the user's own and those of goals, and `mind.tasks`."""

import builtins
from collections.abc import Sequence
from datetime import date, datetime, timedelta, tzinfo

from sqlalchemy import ColumnElement

from wakeful.cognition.language.tasks import read_due
from wakeful.cognition.language.words import flat
from wakeful.cognition.types.errors import InvalidInput, NotFound
from wakeful.cognition.types.limits import accept_name, accept_text
from wakeful.cognition.types.tasks import END_OF_DAY, ENDED, GENERAL, NO_GOAL, Task
from wakeful.memory.db.schema import tasks
from wakeful.memory.db.scope import Scope, When
from wakeful.memory.stores.records import Records
from wakeful.memory.stores.state import State

MAX_CHARACTERS = 1000
_STALE = "stale"
"""The stored status of a task that only the watchdog has blocked."""
_WATCHED = (tasks.c.goal != NO_GOAL) & tasks.c.status.in_(("open", "doing"))


class TaskBook:
    def __init__(self, scope: Scope, records: Records, state: State) -> None:
        self._scope = scope
        self._records = records
        self._state = state

    def add(
        self, text: str, due: When | None = None, goal: str = NO_GOAL, project: str = "", sources: Sequence[str] = ()
    ) -> Task:
        """If the same task is open already, with no other due date, that one is returned."""
        row = {"text": accept_text(text, "task", MAX_CHARACTERS).strip(), "project": project or GENERAL, "goal": goal}
        when = self.accept_due(due)
        with self._scope.db.transaction():
            for task in self.open(goal):
                if flat(task.text) == flat(text) and (not (when and task.due) or when == task.due):
                    return self.change(task.id, goal, due=when or task.due)
            id_ = self._state.next_id("t")
            self._scope.add(tasks, {"id": id_, "status": "open", "touched": self._scope.now(), "due": when, **row})
            self._records.link("task", id_, sources)
            return self.get(id_, goal)

    def get(self, id_: str, goal: str = NO_GOAL) -> Task:
        if found := self._read(tasks.c.goal == goal, tasks.c.id == accept_name(id_, "task's id")):
            return found[0]
        raise NotFound(f"There is no task {id_}. List the tasks to see their ids.")

    def change(self, id_: str, goal: str = NO_GOAL, **values: object) -> Task:
        statement = self._scope.update(tasks).where(tasks.c.id == self.get(id_, goal).id)
        self._scope.db.write(statement.values(touched=self._scope.now(), **values))
        return self.get(id_, goal)

    def open(self, goal: str = NO_GOAL) -> list[Task]:
        """Soonest due first, then oldest first."""
        return self._read(tasks.c.goal == goal, tasks.c.status.not_in(ENDED))

    def ended(self) -> list[Task]:
        """The user's own, last ended first."""
        found = self._read(tasks.c.goal == NO_GOAL, tasks.c.status.in_(ENDED))
        return sorted(found, key=lambda task: task.touched, reverse=True)

    def of_goals(self, *goals: str) -> list[Task]:
        return sorted(self._read(tasks.c.goal.in_(goals)), key=lambda task: (task.goal, task.project))

    def keep_days(self, old: tzinfo, new: tzinfo) -> None:
        """After a change of zone, a task that is due on a day, at no hour, is still due on that day."""
        for task in self._read(tasks.c.due.is_not(None)):
            if task.due and (wall := task.due.astimezone(old)).time() == END_OF_DAY:
                statement = self._scope.update(tasks).where(tasks.c.id == task.id)
                self._scope.db.write(statement.values(due=wall.replace(tzinfo=new)))

    def longest_untouched(self) -> datetime | None:
        """When the task that would go stale first was last touched."""
        return min((task.touched for task in self._read(_WATCHED)), default=None)

    def block_stale(self, after: timedelta) -> None:
        """Block the goals' tasks that nothing has touched. The user's own may wait as long as they like."""
        is_stale = tasks.c.touched <= self._scope.now() - after
        self._set_status(_STALE, _WATCHED, is_stale)
        self._set_status("open", tasks.c.status == _STALE, ~is_stale)  # the clock was ahead

    def _set_status(self, status: str, *conditions: ColumnElement[bool]) -> None:
        if self._read(*conditions):  # first, so that an idle heartbeat takes no write lock
            self._scope.db.write(self._scope.update(tasks).where(*conditions).values(status=status))

    def accept_due(self, due: When | None) -> datetime | None:
        if isinstance(due, str):
            due = read_due(accept_text(due, "due date", 200), self._scope.now())
        elif isinstance(due, date) and not isinstance(due, datetime):
            due = datetime.combine(due, END_OF_DAY)
        elif not isinstance(due, datetime | None):
            raise InvalidInput('A due date is a date, a datetime or text such as "Friday".')
        return self._scope.accept_time(due, "due")

    def _read(self, *conditions: ColumnElement[bool]) -> list[Task]:
        query = self._scope.select(tasks).where(*conditions).order_by(tasks.c.due.nulls_last(), tasks.c.seq)
        rows = self._scope.db.rows(query)
        return [self._scope.typed(Task, row, status="blocked" if row.status == _STALE else row.status) for row in rows]


class Tasks:
    """The user's to-do list. The open tasks are in every prompt."""

    def __init__(self, book: TaskBook) -> None:
        self._book = book

    def add(self, text: str, due: When | None = None) -> Task:
        """`due` is a date, a datetime, or words such as "Friday". If the task is open already, it is returned."""
        return self._book.add(text, due)

    def list(self, *, ended: bool = False) -> builtins.list[Task]:
        """The open tasks, soonest due first. With `ended`, then those that are done or dropped."""
        return [*self._book.open(), *(self._book.ended() if ended else ())]

    def done(self, task: str) -> Task:
        return self._book.change(task, status="done")

    def drop(self, task: str) -> Task:
        """Take a task off the list without doing it."""
        return self._book.change(task, status="dropped")

    def reopen(self, task: str) -> Task:
        return self._book.change(task, status="open")

    def set_due(self, task: str, due: When | None) -> Task:
        """With None, it has no due date any more."""
        return self._book.change(task, due=self._book.accept_due(due))
