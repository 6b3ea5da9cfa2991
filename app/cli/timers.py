"""`wakeful timers`."""

from typing import Annotated

import typer

from wakeful.app.cli.context import open_mind
from wakeful.app.cli.options import AsJson, group
from wakeful.app.cli.remind import At, Cron, Every, Rule, print_timers
from wakeful.app.cli.terminal import print_result, say

TimerId = Annotated[str, typer.Argument(help="The timer's id.")]


def list_timers(context: typer.Context, as_json: AsJson = False) -> None:
    """List the reminders and jobs, soonest first."""
    print_timers(open_mind(context).timers.list(), as_json)


app = group("Change the reminders and jobs that `wakeful remind` sets.", list_timers)


@app.command()
def edit(
    context: typer.Context,
    timer: TimerId,
    text: Annotated[str | None, typer.Option(help="Its new text.")] = None,
    at: At = None,
    cron: Cron = None,
    every: Every = None,
    rrule: Rule = None,
) -> None:
    """Change a timer's text or schedule."""
    say(f"Changed. {open_mind(context).timers.edit(timer, text, at, cron=cron, every=every, rrule=rrule)}")


@app.command()
def pause(context: typer.Context, timer: TimerId) -> None:
    """Keep a timer from firing."""
    say(open_mind(context).timers.pause(timer))


@app.command()
def resume(context: typer.Context, timer: TimerId) -> None:
    """Resume a paused timer."""
    say(f"Resumed. {open_mind(context).timers.resume(timer)}")


@app.command()
def run(context: typer.Context, timer: TimerId, as_json: AsJson = False) -> None:
    """Fire a timer now, without changing its schedule, and print the notices."""
    mind = open_mind(context)
    outbox = mind.runtime.stores(mind.user).outbox
    last = outbox.last_seq()
    mind.timers.run_now(timer)
    mind.tick()
    is_owed = mind.runtime.stores(mind.user).jobs.of(timer)
    nothing = "It is queued. Its reply will come as a notice." if is_owed else "It ran, and had nothing to say."
    notices = outbox.after(last)
    print_result(notices, as_json, "\n".join(map(str, notices)) or nothing)


@app.command()
def cancel(context: typer.Context, timer: TimerId) -> None:
    """Cancel a timer."""
    open_mind(context).timers.cancel(timer)
    say(f"Cancelled {timer}.")
