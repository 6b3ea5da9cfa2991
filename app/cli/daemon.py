"""`wakeful daemon`, and the commands that control background work: `tick`, `pause`, `resume` and `cancel`."""

import signal
import threading
from contextlib import suppress
from typing import Annotated

import typer

from wakeful.app.cli.context import open_loaded_mind, open_mind
from wakeful.app.cli.options import AsJson
from wakeful.app.cli.terminal import note, print_error, print_result, say


def daemon(context: typer.Context) -> None:
    """Run background work for every user in the home, scheduled backups and Telegram, until Ctrl-C or SIGTERM."""
    from wakeful.app.channels.registry import open_channels
    from wakeful.app.channels.runner import run_channels
    from wakeful.app.scheduler import run_scheduler
    from wakeful.tools.threads import start

    mind, stop = open_loaded_mind(context), threading.Event()
    channels = open_channels(mind.runtime.settings.telegram)
    chats = start(lambda: run_channels(mind.runtime, channels, stop, print_error))
    signal.signal(signal.SIGTERM, lambda *_: stop.set())
    note(f"Awake in {mind.home}.")
    with suppress(KeyboardInterrupt):
        run_scheduler(mind, stop, lambda whose, n: say(f"{n.time:%Y-%m-%d %H:%M} {whose.user}: {n}"), print_error)
    stop.set()
    chats.result()


def tick(
    context: typer.Context,
    count: Annotated[int, typer.Option("-n", min=1, help="How many heartbeats to run.")] = 1,
    as_json: AsJson = False,
) -> None:
    """Run a heartbeat now, and print its notices."""
    mind = open_mind(context)
    notices = [notice for _ in range(count) for notice in mind.tick()]
    print_result(notices, as_json, "\n".join(map(str, notices)) or "Nothing to say.")


def pause(context: typer.Context) -> None:
    """Stop background work in every process, until `resume`. Reminders still fire, and jobs wait."""
    open_mind(context).pause()
    say("Paused.")


def resume(context: typer.Context) -> None:
    """Resume background work."""
    open_mind(context).resume()
    say("Resumed.")


def cancel(
    context: typer.Context,
    episode: Annotated[str | None, typer.Argument(help="The episode's id. By default, every unfinished one.")] = None,
) -> None:
    """Stop an episode, whichever process is running it."""
    closed = open_mind(context).cancel(episode)
    say(f"Cancelled {', '.join(closed)}." if closed else "Nothing was unfinished.")
