"""`wakeful tasks`."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from wakeful.app.cli.context import open_mind
from wakeful.app.cli.options import AsJson, Words, group
from wakeful.app.cli.terminal import print_list, print_result

if TYPE_CHECKING:
    from wakeful.app.mind import Mind
    from wakeful.cognition.types.tasks import Task

TaskId = Annotated[str, typer.Argument(help="The task's id.")]


def list_tasks(
    context: typer.Context,
    as_json: AsJson = False,
    everything: Annotated[bool, typer.Option("--all", help="Also show those that are done or dropped.")] = False,
) -> None:
    """List the open tasks, soonest due first."""
    mind = open_mind(context)
    found, now = mind.tasks.list(ended=everything), _now(mind)
    rows = ([task.id, "overdue" if task.is_overdue(now) else task.status, task.when, task.text] for task in found)
    print_list(found, as_json, ["id", "status", "due", "task"], rows, "Your to-do list is empty.")


app = group("Keep your to-do list.", list_tasks)


@app.command()
def add(
    context: typer.Context,
    words: Words,
    due: Annotated[str | None, typer.Option(help='Such as "Friday" or 2027-03-01.')] = None,
    as_json: AsJson = False,
) -> None:
    """Add a task. Its words may end in "by" and a due date: "pay the rent by Friday"."""
    from wakeful.cognition.language.tasks import split_due

    mind, text = open_mind(context), " ".join(words)
    _show(mind.tasks.add(*(split_due(text, _now(mind)) if due is None else (text, due))), mind, as_json)


@app.command()
def done(context: typer.Context, task: TaskId, as_json: AsJson = False) -> None:
    """Finish a task."""
    mind = open_mind(context)
    _show(mind.tasks.done(task), mind, as_json)


@app.command()
def drop(context: typer.Context, task: TaskId, as_json: AsJson = False) -> None:
    """Take a task off the list without doing it."""
    mind = open_mind(context)
    _show(mind.tasks.drop(task), mind, as_json)


@app.command()
def reopen(context: typer.Context, task: TaskId, as_json: AsJson = False) -> None:
    """Put a task back on the list."""
    mind = open_mind(context)
    _show(mind.tasks.reopen(task), mind, as_json)


@app.command()
def due(
    context: typer.Context,
    task: TaskId,
    when: Annotated[list[str], typer.Argument(help='Such as "Friday", or "none".')],
    as_json: AsJson = False,
) -> None:
    """Set or remove a task's due date."""
    mind = open_mind(context)
    _show(mind.tasks.set_due(task, None if when == ["none"] else " ".join(when)), mind, as_json)


def _show(task: "Task", mind: "Mind", as_json: bool) -> None:
    print_result(task, as_json, task.line(_now(mind)))


def _now(mind: "Mind") -> datetime:
    return mind.runtime.now(mind.user)
