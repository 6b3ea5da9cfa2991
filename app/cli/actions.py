"""`wakeful actions`."""

from typing import Annotated

import typer

from wakeful.app.cli.context import open_mind
from wakeful.app.cli.options import AsJson, group
from wakeful.app.cli.terminal import print_list, say


def list_actions(context: typer.Context, as_json: AsJson = False) -> None:
    """List the tool calls whose outcome is unknown, and then the latest calls."""
    journal = open_mind(context).actions
    found = list({action.id: action for action in [*journal.unknown(), *journal.list()]}.values())
    rows = ([a.id, a.time, "ok (missed)" if a.met is False and a.status == "ok" else a.status, a.call] for a in found)
    print_list(found, as_json, ["id", "time", "outcome", "call"], rows, "No tool has been called.")


app = group("See what the mind has done, and settle unknown outcomes.", list_actions)


@app.command()
def settle(
    context: typer.Context,
    action: Annotated[str, typer.Argument(help="The action's id.")],
    happened: Annotated[bool, typer.Option("--happened/--did-not-happen", help="Whether it took effect.")],
) -> None:
    """Record whether a call with an unknown outcome took effect."""
    open_mind(context).actions.settle(action, happened=happened)
    say(f"Settled {action}.")
