"""`wakeful goals` and `wakeful projects`."""

from typing import Annotated

import typer

from wakeful.app.cli.context import open_mind
from wakeful.app.cli.options import AsJson, Words, group
from wakeful.app.cli.terminal import print_list, say

GoalId = Annotated[str, typer.Argument(help="The goal's id.")]


def list_goals(context: typer.Context, as_json: AsJson = False) -> None:
    """List the goals."""
    found = sorted(open_mind(context).goals.list(ended=True), key=lambda goal: goal.status != "active")
    rows = ([g.id, g.status, g.text, g.due if g.status == "active" else "", "".join(g.progress[-1:])] for g in found)
    print_list(found, as_json, ["id", "status", "goal", "next work", "last note"], rows, "No goals.")


app = group("List, add, resume and retire goals.", list_goals)


@app.command()
def add(context: typer.Context, words: Words) -> None:
    """Add a goal. It is worked on at the next heartbeat, which needs a model."""
    say(f"Added goal {open_mind(context).goals.add(' '.join(words)).id}.")


@app.command()
def resume(context: typer.Context, goal: GoalId) -> None:
    """Resume a blocked or ended goal."""
    say(f"Resumed goal {open_mind(context).goals.resume(goal).id}.")


@app.command()
def retire(context: typer.Context, goal: GoalId) -> None:
    """Stop working on a goal."""
    say(f"Retired goal {open_mind(context).goals.retire(goal).id}.")


def projects(context: typer.Context, as_json: AsJson = False) -> None:
    """List the open goals' projects and tasks."""
    found = open_mind(context).goals.projects()
    rows = ([task.goal, task.project, task.id, task.status, task.text] for project in found for task in project.tasks)
    print_list(found, as_json, ["goal", "project", "task", "status", ""], rows, "No projects.")
