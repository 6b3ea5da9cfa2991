"""`wakeful keys`."""

from typing import Annotated

import typer

from wakeful.app.cli.context import open_mind
from wakeful.app.cli.options import AsJson, group
from wakeful.app.cli.terminal import note, print_json, print_list, say


def list_keys(context: typer.Context, as_json: AsJson = False) -> None:
    """List the user's API keys."""
    found = open_mind(context).keys.list()
    rows = ([key.id, key.name, key.time] for key in found)
    print_list(found, as_json, ["id", "name", "made"], rows, "No keys. `wakeful keys create` makes one.")


app = group("Make and revoke API keys. `wakeful --user NAME keys` works on another user's.", list_keys)


@app.command()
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
        note(f"Key {key.id}, for user {mind.user}. Copy it now: it cannot be shown again.")
        say(key.secret)


@app.command()
def revoke(context: typer.Context, key: Annotated[str, typer.Argument(help="The key's id.")]) -> None:
    """Revoke a key at once. This also signs the user out of the console."""
    open_mind(context).keys.revoke(key)
    say(f"Revoked {key}.")
