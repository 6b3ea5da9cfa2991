"""`wakeful service`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wakeful.app.cli.context import open_mind, read_settings
from wakeful.app.cli.options import AsJson
from wakeful.app.cli.terminal import print_result, read_piped, say
from wakeful.cognition.types.errors import NotFound

if TYPE_CHECKING:
    from wakeful.app.service.pidfile import ServiceProcess

NOT_RUNNING = 3
"""The exit code that init systems use for a stopped service."""
app = typer.Typer(help="Manage the service that `serve` runs.", no_args_is_help=True)


@app.command()
def status(context: typer.Context, as_json: AsJson = False) -> None:
    """Say whether this home is being served. The exit code is 3 if it is not."""
    home, process = _find(context)
    text = f"Running at {process.url}, as process {process.pid}." if process else f"Nothing serves {home}."
    print_result({"running": bool(process), **dict(process or ())}, as_json, text)
    raise typer.Exit(0 if process else NOT_RUNNING)


@app.command()
def stop(context: typer.Context) -> None:
    """Stop the service, and wait for its turns to end."""
    home, process = _find(context)
    if process:
        process.stop(home)
    say("Stopped." if process else f"Nothing serves {home}.")


@app.command()
def link(
    context: typer.Context, url: Annotated[str | None, typer.Option(help="The service's address.")] = None
) -> None:
    """Print a link that signs the user in to the Observatory, once."""
    from wakeful.app.service.auth import sign_in_link

    home, process = _find(context)
    if not (url := url or (process.url if process else None)):
        raise NotFound(f"Nothing serves {home}. Run `wakeful serve`, or pass the --url of a service on this store.")
    say(sign_in_link(open_mind(context), url.rstrip("/")))


@app.command()
def password(context: typer.Context) -> None:
    """Set the console's password, typed or piped. This signs the user out everywhere."""
    given = (
        typer.prompt("New password", hide_input=True, confirmation_prompt=True) if sys.stdin.isatty() else read_piped()
    )
    mind = open_mind(context)
    mind.runtime.credentials(mind.user).set_password(given)
    say("The password is set.")


def _find(context: typer.Context) -> "tuple[Path, ServiceProcess | None]":
    from wakeful.app.service.pidfile import find

    home = read_settings(context).home
    return home, find(home)
