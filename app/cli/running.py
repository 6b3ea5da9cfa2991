"""`wakeful daemon`, `tick`, `pause`, `resume`, `status`, `inspect` and `demo`."""

import signal
import threading
from contextlib import suppress
from typing import Annotated, Literal

import typer

from wakeful.app.cli import knowledge
from wakeful.app.cli.terminal import AsJson, complain, note, open_mind, print_json, print_table, say


def daemon(context: typer.Context) -> None:
    """Keep the heartbeat going for every user in the home, and back it up, until Ctrl-C or SIGTERM."""
    from wakeful.app.scheduler import keep_home_awake

    mind, stop = open_mind(context), threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stop.set())
    note(f"Awake in {mind.home}.")
    with suppress(KeyboardInterrupt):
        keep_home_awake(mind, stop, lambda whose, n: say(f"{n.time:%Y-%m-%d %H:%M} {whose.user}: {n}"), complain)
    stop.set()


def tick(
    context: typer.Context,
    count: Annotated[int, typer.Option("-n", min=1, help="How many heartbeats to take.")] = 1,
    as_json: AsJson = False,
) -> None:
    """Take a heartbeat now, and print its notices."""
    mind = open_mind(context)
    notices = [notice for _ in range(count) for notice in mind.tick()]
    if as_json:
        print_json(notices)
    else:
        say("\n".join(map(str, notices)) or "Nothing to say.")


def pause(context: typer.Context) -> None:
    """Stop background work in every process, until `resume`. Reminders still fire."""
    open_mind(context).pause()
    say("Paused.")


def resume(context: typer.Context) -> None:
    """Let background work go on."""
    open_mind(context).resume()
    say("Resumed.")


def status(context: typer.Context, as_json: AsJson = False) -> None:
    """Show how the mind stands."""
    found = open_mind(context).status()
    if as_json:
        print_json(found)
        return
    rows = [[name.replace("_", " "), _cell(value)] for name, value in found if name != "self_state"]
    print_table(["", ""], [*rows, ["confusion", f"{found.self_state.confusion:.0%}"]], "")


def _cell(value: object) -> object:
    if isinstance(value, list):
        return "\n".join(value) or "none"
    return "none" if value is None else value


def inspect(
    context: typer.Context,
    part: Annotated[
        Literal["workspace", "state", "skills", "thoughts"],
        typer.Argument(help="workspace, state, skills or thoughts."),
    ],
    as_json: AsJson = False,
) -> None:
    """Show the last workspace, the self-state, the skills or the thoughts."""
    if part == "skills":
        knowledge.skills(context, as_json=as_json)
        return
    mind = open_mind(context)
    data: object
    if part == "state":
        state = mind.status().self_state
        data, headings = state, ["", ""]
        rows = [[name.replace("_", " "), "\n".join(v) if isinstance(v, tuple) else v] for name, v in state]
    elif part == "thoughts":
        thoughts = mind.thoughts()
        data, headings = thoughts, ["time", "kind", "score", "thought"]
        rows = [
            [f"{t.time:%Y-%m-%d}", t.kind, f"{t.score:.2f}{' insight' if t.insight else ''}", t.text] for t in thoughts
        ]
    else:
        winners = mind.trace().winners
        data, headings = winners, ["score", "from", "item"]
        rows = [[f"{entry.score:.2f}", entry.bid.specialist, entry.bid.text] for entry in winners]
    if as_json:
        print_json(data)
    else:
        print_table(headings, rows, "Nothing yet.")


def demo() -> None:
    """Watch a simulated fortnight in a temporary home, with a scripted model."""
    from wakeful.app.demo import fortnight

    for line, style in fortnight():
        say(line, style)
