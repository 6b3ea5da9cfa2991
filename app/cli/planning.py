"""`wakeful remind`, `inbox`, `goals`, `projects` and `influence`."""

from typing import TYPE_CHECKING, Annotated

import typer

from wakeful.app.cli.terminal import AsJson, group, note, open_mind, print_json, print_table, say

if TYPE_CHECKING:
    from wakeful.cognition.types.goals import Influence

Words = Annotated[list[str], typer.Argument(help="What it says, in plain words.")]
GoalId = Annotated[str, typer.Argument(help="The goal's id.")]


def remind(
    context: typer.Context,
    words: Annotated[
        list[str] | None, typer.Argument(help='Such as "to call Bo tomorrow at 9am". With none, list them.')
    ] = None,
    at: Annotated[str | None, typer.Option(help="When, in words or ISO 8601.")] = None,
    cron: Annotated[str | None, typer.Option(help="Repeat by a cron expression.")] = None,
    every: Annotated[str | None, typer.Option(help='Repeat after this long, such as "2 hours".')] = None,
    unless: Annotated[str | None, typer.Option(help="Start afresh whenever an event or message says this.")] = None,
    cancel: Annotated[str | None, typer.Option(help="Cancel the timer of this id.")] = None,
    check_in: Annotated[str | None, typer.Option(help="Start the dead-man timer of this id afresh.")] = None,
    as_json: AsJson = False,
) -> None:
    """Set, list and cancel reminders."""
    from wakeful.cognition.language.reminders import read_wish

    timers, text = open_mind(context).timers, " ".join(words or ())
    if cancel:
        timers.cancel(cancel)
    if check_in:
        timers.check_in(check_in)
    if text and not (at or cron or every):
        said = text.removeprefix("me ")
        wishes = (read_wish(f"remind me {joint}{said}") for joint in ("", "to "))
        if wish := next((wish for wish in wishes if wish and wish.when), None):
            text, at, unless = wish.text, wish.when, unless or wish.unless
    found = (
        [timers.add(text, at, cron=cron, every=every, unless=unless)] if text or at or cron or every else timers.list()
    )
    if as_json:
        print_json(found)
        return
    print_table(["id", "reminder"], ([timer.id, timer] for timer in found), "No reminders.")
    if text:
        note("It fires while `wakeful chat` or `wakeful daemon` runs.")


def inbox(
    context: typer.Context,
    everything: Annotated[bool, typer.Option("--all", help="Also show those that you have seen.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show the notices that you have not seen."""
    mind = open_mind(context)
    mind.runtime.fire_timers(mind.user)
    found = mind.notices.list() if everything else mind.notices.unseen()
    if as_json:
        print_json(found)
    else:
        print_table(["time", "notice"], ([f"{notice.time:%Y-%m-%d %H:%M}", notice] for notice in found), "Nothing new.")
    mind.notices.mark_seen(*(notice.id for notice in found))


def list_goals(context: typer.Context, as_json: AsJson = False) -> None:
    """List the goals."""
    found = sorted(open_mind(context).goals.list(ended=True), key=lambda goal: goal.status != "active")
    if as_json:
        print_json(found)
        return
    rows = (
        [g.id, g.status, g.text, f"{g.due:%Y-%m-%d %H:%M}" if g.status == "active" else "", "".join(g.progress[-1:])]
        for g in found
    )
    print_table(["id", "status", "goal", "next work", "last note"], rows, "No goals.")


goals = group("List, add, resume and retire goals.", list_goals)


@goals.command()
def add(context: typer.Context, words: Words) -> None:
    """Add a goal. It is worked on at the next heartbeat, which needs a model."""
    say(f"Added goal {open_mind(context).goals.add(' '.join(words)).id}.")


@goals.command()
def resume(context: typer.Context, goal: GoalId) -> None:
    """Take a blocked or ended goal up again."""
    say(f"Resumed goal {open_mind(context).goals.resume(goal).id}.")


@goals.command()
def retire(context: typer.Context, goal: GoalId) -> None:
    """Stop working on a goal."""
    say(f"Retired goal {open_mind(context).goals.retire(goal).id}.")


def projects(context: typer.Context, as_json: AsJson = False) -> None:
    """List the open goals' projects and tasks."""
    found = open_mind(context).goals.projects()
    if as_json:
        print_json(found)
    else:
        rows = (
            [task.goal, task.project, task.id, task.status, task.text] for project in found for task in project.tasks
        )
        print_table(["goal", "project", "task", "status", ""], rows, "No projects.")


def list_influences(context: typer.Context, as_json: AsJson = False) -> None:
    """List the influences, and what became of each."""
    _print_influences(open_mind(context).influences.list(), as_json)


influence = group("Put a goal or a constraint to the mind.", list_influences)


@influence.command()
def goal(context: typer.Context, words: Words, as_json: AsJson = False) -> None:
    """Put a goal to the mind."""
    _print_influences([open_mind(context).influences.add("goal", " ".join(words))], as_json)


@influence.command()
def constraint(context: typer.Context, words: Words, as_json: AsJson = False) -> None:
    """Put a constraint to the mind. It becomes a standing rule."""
    _print_influences([open_mind(context).influences.add("constraint", " ".join(words))], as_json)


@influence.command()
def revise(
    context: typer.Context,
    id_: Annotated[str, typer.Argument(metavar="ID", help="The influence's id.")],
    words: Words,
    as_json: AsJson = False,
) -> None:
    """Give an influence new words, in place of what it became."""
    _print_influences([open_mind(context).influences.revise(id_, " ".join(words))], as_json)


def _print_influences(found: "list[Influence]", as_json: bool) -> None:
    if as_json:
        print_json(found)
    else:
        print_table(
            ["id", "kind", "text", "status", "why"],
            ([i.id, i.kind, i.text, i.status, i.reason] for i in found),
            "None.",
        )
