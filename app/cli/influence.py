"""`wakeful influence`."""

from typing import TYPE_CHECKING, Annotated

import typer

from wakeful.app.cli.terminal import AsJson, group, open_mind, print_json, print_table

if TYPE_CHECKING:
    from wakeful.cognition.types.goals import Influence

Words = Annotated[list[str], typer.Argument(help="What it says, in plain words.")]


def list_influences(context: typer.Context, as_json: AsJson = False) -> None:
    """List the influences, and what became of each."""
    _print_influences(open_mind(context).influences.list(), as_json)


app = group("Put a goal or a constraint to the mind.", list_influences)


@app.command()
def goal(context: typer.Context, words: Words, as_json: AsJson = False) -> None:
    """Put a goal to the mind."""
    _print_influences([open_mind(context).influences.add("goal", " ".join(words))], as_json)


@app.command()
def constraint(context: typer.Context, words: Words, as_json: AsJson = False) -> None:
    """Put a constraint to the mind. It becomes a standing rule."""
    _print_influences([open_mind(context).influences.add("constraint", " ".join(words))], as_json)


@app.command()
def revise(
    context: typer.Context,
    id_: Annotated[str, typer.Argument(metavar="ID", help="The influence's id.")],
    words: Words,
    as_json: AsJson = False,
) -> None:
    """Give an influence new words, in place of what it became."""
    _print_influences([open_mind(context).influences.revise(id_, " ".join(words))], as_json)


def _print_influences(found: "list[Influence]", as_json: bool) -> None:
    if as_json:
        print_json(found)
    else:
        print_table(
            ["id", "kind", "text", "status", "why"],
            ([i.id, i.kind, i.text, i.status, i.reason] for i in found),
            "None.",
        )
