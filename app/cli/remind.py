"""`wakeful remind`, and `wakeful inbox`, where reminders arrive."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from wakeful.app.cli.context import open_mind
from wakeful.app.cli.options import AsJson
from wakeful.app.cli.terminal import note, print_list

if TYPE_CHECKING:
    from wakeful.cognition.types.timers import Timer

At = Annotated[str | None, typer.Option(help="When, in words or ISO 8601.")]
Cron = Annotated[str | None, typer.Option(help="Repeat by a cron expression.")]
Every = Annotated[str | None, typer.Option(help='Repeat after this long, such as "2 hours".')]
Rule = Annotated[str | None, typer.Option(help='Repeat by an RFC 5545 rule, such as "FREQ=MONTHLY;BYDAY=-1FR".')]


def remind(
    context: typer.Context,
    words: Annotated[
        list[str] | None, typer.Argument(help='Such as "to call Bo tomorrow at 9am". With none, list them.')
    ] = None,
    at: At = None,
    cron: Cron = None,
    every: Every = None,
    rrule: Rule = None,
    run: Annotated[bool, typer.Option("--run", help="Make it a job: the model carries it out, and replies.")] = False,
    unless: Annotated[str | None, typer.Option(help="Restart the wait whenever an event or message says this.")] = None,
    cancel: Annotated[str | None, typer.Option(help="Cancel the timer of this id.")] = None,
    check_in: Annotated[str | None, typer.Option(help="Restart the wait of the --unless timer with this id.")] = None,
    as_json: AsJson = False,
) -> None:
    """Set, list and cancel reminders and jobs."""
    from wakeful.cognition.language.reminders import read_reminder_request

    timers, text = open_mind(context).timers, " ".join(words or ())
    if cancel:
        timers.cancel(cancel)
    if check_in:
        timers.check_in(check_in)
    is_timed = at or cron or every or rrule
    if text and not is_timed:
        said = text.removeprefix("me ")
        requests = (read_reminder_request(f"remind me {joint}{said}") for joint in ("", "to "))
        if request := next((request for request in requests if request and request.when), None):
            text, at, unless = request.text, request.when, unless or request.unless
    if not (text or is_timed or run):
        print_timers(timers.list(), as_json)
        return
    timer = timers.add(text, at, cron=cron, every=every, rrule=rrule, unless=unless, run=run)
    print_timers([timer], as_json)
    for warning in timer.warnings:
        note(warning, "yellow")
    if not as_json:
        note("It fires while `wakeful chat` or `wakeful daemon` runs.")


def print_timers(timers: Sequence["Timer"], as_json: bool) -> None:
    print_list(timers, as_json, ["id", "reminder"], ([timer.id, timer] for timer in timers), "No reminders.")


def inbox(
    context: typer.Context,
    everything: Annotated[bool, typer.Option("--all", help="Also show those that you have seen.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show the notices that you have not seen."""
    mind = open_mind(context)
    mind.runtime.fire_timers(mind.user)
    found = mind.notices.list() if everything else mind.notices.unseen()
    print_list(found, as_json, ["time", "notice"], ([notice.time, notice] for notice in found), "Nothing new.")
    mind.notices.mark_seen(*(notice.id for notice in found))
