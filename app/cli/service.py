"""`wakeful service`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wakeful.app.cli.terminal import AsJson, open_mind, print_json, read_piped, say

if TYPE_CHECKING:
    from wakeful.app.service.pidfile import Presence

NOT_RUNNING = 3
"""The exit code that init systems use for it."""
app = typer.Typer(help="Look after the service that `serve` runs.", no_args_is_help=True)


@app.command()
def status(context: typer.Context, as_json: AsJson = False) -> None:
    """Say whether this home is being served. The exit code is 3 if it is not."""
    home, presence = _find(context)
    if as_json:
        print_json({"running": bool(presence), **dict(presence or ())})
    else:
        say(f"Running at {presence.url}, as process {presence.pid}." if presence else f"Nothing serves {home}.")
    raise typer.Exit(0 if presence else NOT_RUNNING)


@app.command()
def stop(context: typer.Context) -> None:
    """Stop the service, and wait for its turns to end."""
    from wakeful.app.service import pidfile as presence

    home, found = _find(context)
    if found:
        presence.stop(home, found)
    say("Stopped." if found else f"Nothing serves {home}.")


@app.command()
def link(
    context: typer.Context, url: Annotated[str | None, typer.Option(help="The service's address.")] = None
) -> None:
    """Print a link that signs the user in to the Observatory, once."""
    from wakeful.app.service import pidfile as presence
    from wakeful.cognition.types.errors import NotFound

    home, found = _find(context)
    if not (url := url or (found.url if found else None)):
        raise NotFound(f"Nothing serves {home}. Run `wakeful serve`, or pass the --url of a service on this store.")
    say(presence.link(open_mind(context), url.rstrip("/")))


@app.command()
def password(context: typer.Context) -> None:
    """Set the console's password, typed or piped. This signs the user out everywhere."""
    given = (
        typer.prompt("New password", hide_input=True, confirmation_prompt=True) if sys.stdin.isatty() else read_piped()
    )
    mind = open_mind(context)
    mind.runtime.credentials(mind.user).set_password(given)
    say("The password is set.")


def _find(context: typer.Context) -> "tuple[Path, Presence | None]":
    from wakeful.app.service.pidfile import find
    from wakeful.app.settings import load_settings

    home = load_settings(vars(context.obj)).home
    return home, find(home)
