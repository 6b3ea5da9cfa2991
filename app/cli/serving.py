"""`wakeful serve`, `service`, `keys` and `mcp`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wakeful.app.cli.terminal import AsJson, group, note, open_mind, print_json, print_table, read_piped, say

if TYPE_CHECKING:
    from wakeful.app.service.pidfile import Presence

NOT_RUNNING = 3
"""The exit code that init systems use for it."""


def serve(
    context: typer.Context,
    host: Annotated[str, typer.Option(help="The address to listen on. A public one needs a password.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port, or 0 for any that is free.")] = 8765,
) -> None:
    """Run the heartbeat, the API and the Observatory, until Ctrl-C or SIGTERM."""
    from wakeful.app.service import server

    server.serve(open_mind(context), host, port, say)


def mcp(context: typer.Context) -> None:
    """Offer recall, facts and reminders to other agents, as an MCP server on standard input and output."""
    from wakeful.app.service.mcp import create_server

    create_server(open_mind(context)).run()


service = typer.Typer(help="Look after the service that `serve` runs.", no_args_is_help=True)


@service.command()
def status(context: typer.Context, as_json: AsJson = False) -> None:
    """Say whether this home is being served. The exit code is 3 if it is not."""
    home, presence = _find(context)
    if as_json:
        print_json({"running": bool(presence), **dict(presence or ())})
    else:
        say(f"Running at {presence.url}, as process {presence.pid}." if presence else f"Nothing serves {home}.")
    raise typer.Exit(0 if presence else NOT_RUNNING)


@service.command()
def stop(context: typer.Context) -> None:
    """Stop the service, and wait for its turns to end."""
    from wakeful.app.service import pidfile as presence

    home, found = _find(context)
    if found:
        presence.stop(home, found)
    say("Stopped." if found else f"Nothing serves {home}.")


@service.command()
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


@service.command()
def password(context: typer.Context) -> None:
    """Set the console's password, typed or piped. This signs the user out everywhere."""
    given = (
        typer.prompt("New password", hide_input=True, confirmation_prompt=True) if sys.stdin.isatty() else read_piped()
    )
    mind = open_mind(context)
    mind.runtime.credentials(mind.user).set_password(given)
    say("The password is set.")


def list_keys(context: typer.Context, as_json: AsJson = False) -> None:
    """List the user's API keys."""
    found = open_mind(context).keys.list()
    if as_json:
        print_json(found)
    else:
        rows = ([key.id, key.name, f"{key.time:%Y-%m-%d %H:%M}"] for key in found)
        print_table(["id", "name", "made"], rows, "No keys. `wakeful keys create` makes one.")


keys = group("Make and revoke API keys. `wakeful --user NAME keys` works on another user's.", list_keys)


@keys.command()
def create(
    context: typer.Context,
    name: Annotated[str, typer.Argument(help="What it is for.")] = "key",
    as_json: AsJson = False,
) -> None:
    """Make a key for the user, and print it. It is shown only once."""
    mind = open_mind(context)
    key = mind.keys.create(name)
    if as_json:
        print_json(key)
    else:
        note(f"Key {key.id}, for user {mind.user}. It is not stored, so keep it now.")
        say(key.secret)


@keys.command()
def revoke(context: typer.Context, key: Annotated[str, typer.Argument(help="The key's id.")]) -> None:
    """Revoke a key at once. This also signs the user out of the console."""
    open_mind(context).keys.revoke(key)
    say(f"Revoked {key}.")


def _find(context: typer.Context) -> "tuple[Path, Presence | None]":
    from wakeful.app.service.pidfile import find
    from wakeful.app.settings import load_settings

    home = load_settings(vars(context.obj)).home
    return home, find(home)
