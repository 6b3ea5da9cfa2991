"""`wakeful profile`."""

from typing import Annotated

import typer

from wakeful.app.cli.context import open_mind
from wakeful.app.cli.options import AsJson, group
from wakeful.app.cli.terminal import note, print_list, say

Subject = Annotated[str, typer.Argument(help="The fact's subject, such as user.")]
Attribute = Annotated[str, typer.Argument(help="Its attribute, such as city.")]


def list_profile(context: typer.Context, as_json: AsJson = False) -> None:
    """Show the facts that are in every prompt."""
    found = open_mind(context).facts.profile()
    rows = ([f.subject, f.attribute, f.value, f"{f.since:%Y-%m-%d}", "pinned" * f.pinned] for f in found)
    empty = "Nothing is known yet. Tell it about yourself, or try `wakeful facts user city --set Leipzig`."
    print_list(found, as_json, ["subject", "attribute", "value", "since", ""], rows, empty)


app = group("See what every prompt says about you, and pin facts there.", list_profile)


@app.command()
def pin(context: typer.Context, subject: Subject, attribute: Attribute) -> None:
    """Put a fact first in the profile, whatever it is about."""
    facts = open_mind(context).facts
    pinned, shown = facts.pin(subject, attribute), facts.profile()
    say(f"Pinned {subject}, {attribute}.")
    if any(fact not in shown for fact in pinned):
        note("It is still not in the profile: it is untrusted, or facts.profile_tokens is too low.", "yellow")


@app.command()
def unpin(context: typer.Context, subject: Subject, attribute: Attribute) -> None:
    """Remove a fact's pin."""
    open_mind(context).facts.unpin(subject, attribute)
    say(f"Unpinned {subject}, {attribute}.")
