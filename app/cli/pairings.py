"""`wakeful pairings`."""

from typing import Annotated

import typer

from wakeful.app.cli.context import open_mind
from wakeful.app.cli.options import AsJson, group
from wakeful.app.cli.terminal import note, print_json, print_list, say
from wakeful.cognition.types.errors import WakefulError


def list_pairings(context: typer.Context, as_json: AsJson = False) -> None:
    """List the chats that are paired to the user."""
    mind = open_mind(context)
    found = mind.pairings.list()
    rows = ([each.id, each.channel, each.chat, each.name, each.time, "blocked" * each.blocked] for each in found)
    empty = f"No chat is paired to {mind.user}. `wakeful pairings create` makes a code."
    print_list(found, as_json, ["id", "channel", "chat", "name", "paired", ""], rows, empty)


app = group("Pair a Telegram chat to the user. `wakeful --user NAME pairings` works on another user's.", list_pairings)


@app.command()
def create(context: typer.Context, as_json: AsJson = False) -> None:
    """Make a one-time code. The chat that sends it to the bot speaks as the user, and gets their notices."""
    from wakeful.app.channels.registry import link_to, open_channels

    mind = open_mind(context)
    channels = [] if as_json else open_channels(mind.runtime.settings.telegram)
    made = mind.pairings.create()
    if as_json:
        print_json(made)
        return
    note(f"Send this code to your bot by {made.expires:%H:%M}, while `wakeful daemon` or `wakeful serve` runs.")
    say(made.code)
    for channel in channels:
        try:
            note(f"Or open {link_to(channel, made.code)}")
        except WakefulError as error:
            note(error, "yellow")
    if not channels:
        note("WAKEFUL_TELEGRAM__TOKEN is not set here. The daemon or the service needs it.", "yellow")


@app.command()
def remove(context: typer.Context, pairing: Annotated[str, typer.Argument(help="The pairing's id.")]) -> None:
    """Unpair a chat at once."""
    open_mind(context).pairings.remove(pairing)
    say(f"Removed {pairing}.")
