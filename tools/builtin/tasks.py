"""The built-in tools for tasks. They work on the goal in hand if there is one, and otherwise on the user's list."""

from pydantic import Field

from wakeful.cognition.rules.fences import fence
from wakeful.cognition.types.calls import ToolResult
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.tasks import NO_GOAL, Task, TaskStatus
from wakeful.tools.base import Situation, ToolFailure, builtin
from wakeful.tools.builtin.goals import goal_in_hand
from wakeful.tools.builtin.proposals import backed, propose

NO_DATE = "none"


class NewTask(Frozen):
    text: str = Field(max_length=1000)
    due: str | None = None
    project: str = Field("", max_length=100)


def _task_is_backed(arguments: NewTask, situation: Situation) -> bool:
    return bool(situation.goal) or backed(filter(None, [arguments.text, arguments.project]), situation)


@builtin(NewTask, _task_is_backed, bookkeeping=True, once=True)
def add_task(arguments: NewTask, situation: Situation) -> ToolResult:
    """Add to the to-do list, or the goal in hand."""
    tasks = situation.stores.tasks
    due = tasks.accept_due(arguments.due or None)
    if not _task_is_backed(arguments, situation):
        return propose("add_task", arguments.model_copy(update={"due": due and due.isoformat()}), "task", situation)
    sources = () if situation.goal else [situation.message.id]
    return _shown("Added", tasks.add(arguments.text, due, _list(situation), arguments.project, sources), situation)


class TaskChange(Frozen):
    id: str
    status: TaskStatus | None = None
    due: str | None = Field(None, description=f'Or "{NO_DATE}".')


def _change_is_backed(arguments: TaskChange, situation: Situation) -> bool:
    return bool(situation.goal) or not situation.needs_backing


@builtin(TaskChange, _change_is_backed, bookkeeping=True)
def set_task(arguments: TaskChange, situation: Situation) -> ToolResult:
    """Finish or change a task."""
    tasks = situation.stores.tasks
    task = tasks.get(arguments.id, situation.goal or NO_GOAL)
    changes: dict[str, object] = {"status": arguments.status or task.status}
    if arguments.due:
        changes["due"] = None if arguments.due.lower() == NO_DATE else tasks.accept_due(arguments.due)
    if task.model_copy(update=changes) == task:
        raise ToolFailure(fence(f"Nothing changed. The task is: {task.line(situation.stores.scope.now())}", "agent"))
    if not _change_is_backed(arguments, situation):
        return propose("set_task", arguments, "change of a task", situation)
    return _shown("Changed", tasks.change(task.id, _list(situation), **changes), situation)


def _list(situation: Situation) -> str:
    return goal_in_hand(situation) if situation.goal else NO_GOAL


def _shown(what: str, task: Task, situation: Situation) -> ToolResult:
    return ToolResult(text=fence(f"{what}: {task.line(situation.stores.scope.now())}", "agent"))
