"""`wakeful addresses`."""

from typing import Annotated

import typer

from wakeful.app.cli.context import open_user
from wakeful.app.cli.options import AsJson, group
from wakeful.app.cli.terminal import print_list, print_result, read_piped, say


def list_addresses(context: typer.Context, as_json: AsJson = False) -> None:
    """List the addresses that the user's notices are sent to, without their secrets."""
    found = open_user(context).addresses.list()
    rows = ([each.id or "(settings)", each.url] for each in found)
    print_list(found, as_json, ["id", "address"], rows, "No addresses. `wakeful addresses add` adds one.")


app = group("Choose where a user's notices are sent.", list_addresses)


@app.command()
def add(
    context: typer.Context,
    url: Annotated[
        str, typer.Argument(help="An Apprise address, such as ntfy://my-topic, or - to read it from a pipe.")
    ],
    as_json: AsJson = False,
) -> None:
    """Check an address, and send the user's notices to it from now on."""
    mind = open_user(context)
    added = mind.addresses.add(read_piped() if url == "-" else url)
    print_result(added, as_json, f"{added.id}: the notices of {mind.user} go to {added.url}")


@app.command()
def remove(context: typer.Context, address: Annotated[str, typer.Argument(help="The address's id.")]) -> None:
    """Stop sending to an address, and delete it."""
    open_user(context).addresses.remove(address)
    say(f"Removed {address}.")
