"""`wakeful influence`."""

from typing import TYPE_CHECKING, Annotated

import typer

from wakeful.app.cli.context import open_mind
from wakeful.app.cli.options import AsJson, Words, group
from wakeful.app.cli.terminal import print_list

if TYPE_CHECKING:
    from wakeful.cognition.types.goals import Influence


def list_influences(context: typer.Context, as_json: AsJson = False) -> None:
    """List the influences, and what became of each."""
    _print_influences(open_mind(context).influences.list(), as_json)


app = group("Propose a goal or a constraint to the mind.", list_influences)


@app.command()
def goal(context: typer.Context, words: Words, as_json: AsJson = False) -> None:
    """Propose a goal to the mind."""
    _print_influences([open_mind(context).influences.add("goal", " ".join(words))], as_json)


@app.command()
def constraint(context: typer.Context, words: Words, as_json: AsJson = False) -> None:
    """Propose a constraint to the mind. It becomes a standing rule."""
    _print_influences([open_mind(context).influences.add("constraint", " ".join(words))], as_json)


@app.command()
def revise(
    context: typer.Context,
    id_: Annotated[str, typer.Argument(metavar="ID", help="The influence's id.")],
    words: Words,
    as_json: AsJson = False,
) -> None:
    """Reword an influence. This replaces the goal or rule that it became."""
    _print_influences([open_mind(context).influences.revise(id_, " ".join(words))], as_json)


def _print_influences(found: "list[Influence]", as_json: bool) -> None:
    rows = ([i.id, i.kind, i.text, i.status, i.reason] for i in found)
    print_list(found, as_json, ["id", "kind", "text", "status", "why"], rows, "None.")
