"""The stored goals, and `mind.goals`."""

import builtins
from collections.abc import Callable, Sequence
from itertools import groupby

from sqlalchemy import ColumnElement

from wakeful.cognition.types.clocks import is_misdated
from wakeful.cognition.types.errors import InvalidInput, NotFound
from wakeful.cognition.types.goals import Goal, Project
from wakeful.cognition.types.limits import accept_name, accept_text
from wakeful.memory.db.schema import goals
from wakeful.memory.db.scope import Scope
from wakeful.memory.stores.records import Records
from wakeful.memory.stores.state import State
from wakeful.memory.stores.tasks import TaskBook

MAX_CHARACTERS = 1000


class GoalBook:
    def __init__(self, scope: Scope, records: Records, state: State) -> None:
        self._scope = scope
        self._records = records
        self._state = state

    def add(self, text: str, priority: float = 0.5, parent: str | None = None, sources: Sequence[str] = ()) -> Goal:
        if not isinstance(priority, int | float) or not 0 <= priority <= 1:
            raise InvalidInput("A goal's priority is a number from 0 to 1.")
        row = {"text": accept_text(text, "goal", MAX_CHARACTERS).strip(), "priority": priority, "parent": parent}
        with self._scope.db.transaction():
            id_ = self._state.next_id("g")
            self._scope.add(
                goals, {"id": id_, "status": "active", "due": self._scope.now(), "stalls": 0, "progress": [], **row}
            )
            self._records.link("goal", id_, sources)
            return self.get(id_)

    def get(self, id_: str) -> Goal:
        if found := self._read(goals.c.id == accept_name(id_, "goal's id")):
            return found[0]
        raise NotFound(f"There is no goal {id_}. List the goals to see their ids.")

    def open(self) -> list[Goal]:
        """The active and blocked goals, most important first."""
        return self._read(goals.c.status.in_(("active", "blocked")))

    def all(self) -> list[Goal]:
        return self._read()

    def update(self, id_: str, **values: object) -> Goal:
        self._scope.db.write(self._scope.update(goals).where(goals.c.id == self.get(id_).id).values(values))
        return self.get(id_)

    def rewind(self) -> None:
        """Reschedule the goals that were added or worked on while the clock was ahead, keeping each one's wait."""
        now = self._scope.now()
        for goal in self.open():
            if is_misdated(since := goal.worked or goal.due, now):
                self.update(goal.id, due=now + (goal.due - since), worked=goal.worked and now)

    def review(self, keep: Sequence[str], retire: Sequence[str]) -> None:
        """Rank the goals in `keep` in that order, and retire others. If an id is wrong, nothing changes."""
        with self._scope.db.transaction():
            for place, id_ in enumerate(keep):
                self.update(id_, priority=round(1 - (place + 0.5) / len(keep), 3))
            for id_ in retire:
                self.update(id_, status="retired")

    def _read(self, *conditions: ColumnElement[bool]) -> list[Goal]:
        query = self._scope.select(goals).where(*conditions).order_by(goals.c.priority.desc(), goals.c.seq)
        return [self._scope.typed(Goal, row) for row in self._scope.db.rows(query)]


class Goals:
    """What the mind works on between messages."""

    def __init__(self, scope: Scope, book: GoalBook, tasks: TaskBook, stop_work: Callable[[str], object]) -> None:
        self._stop_work = stop_work
        self._tasks = tasks
        self._scope = scope
        self._book = book

    def add(self, text: str, priority: float = 0.5) -> Goal:
        """It is worked on at the next heartbeat."""
        return self._book.add(text, priority)

    def list(self, *, ended: bool = False) -> builtins.list[Goal]:
        """The active and blocked goals, most important first. With `ended`, the others too."""
        return self._book.all() if ended else self._book.open()

    def projects(self) -> builtins.list[Project]:
        found = self._tasks.of_goals(*(goal.id for goal in self._book.open()))
        by_project = groupby(found, key=lambda task: (task.goal, task.project))
        return [Project(goal=goal, name=name, tasks=[*its_tasks]) for (goal, name), its_tasks in by_project]

    def resume(self, goal: str) -> Goal:
        """Take a goal up again at the next heartbeat."""
        due = min(self._book.get(goal).due, self._scope.now())  # the earlier, in case the clock is ahead
        return self._book.update(goal, status="active", stalls=0, due=due)

    def retire(self, goal: str) -> Goal:
        """Work on it that is under way is cancelled, with any call that waits for approval."""
        retired = self._book.update(goal, status="retired")
        self._stop_work(goal)
        return retired

    def review(self, keep: Sequence[str] = (), retire: Sequence[str] = ()) -> None:
        """Rank and retire goals, in one transaction."""
        self._book.review(keep, retire)
        for goal in retire:
            self._stop_work(goal)
