"""`wakeful status` and `wakeful inspect`."""

from typing import Annotated, Literal

import typer

from wakeful.app.cli.context import open_mind
from wakeful.app.cli.options import AsJson
from wakeful.app.cli.skills import skills
from wakeful.app.cli.terminal import print_list


def status(context: typer.Context, as_json: AsJson = False) -> None:
    """Show the mind's status."""
    found = open_mind(context).status()
    rows = [[name.replace("_", " "), _cell(value)] for name, value in found if name != "self_state"]
    print_list(found, as_json, ["", ""], [*rows, ["confusion", f"{found.self_state.confusion:.0%}"]])


def _cell(value: object) -> object:
    if isinstance(value, list | tuple):
        return "\n".join(value) or "none"
    return "none" if value is None else value


def inspect(
    context: typer.Context,
    part: Annotated[
        Literal["workspace", "state", "skills", "thoughts"],
        typer.Argument(help="workspace, state, skills or thoughts."),
    ],
    as_json: AsJson = False,
) -> None:
    """Show the last workspace, the self-state, the skills or the thoughts."""
    if part == "skills":
        skills(context, as_json=as_json)
        return
    mind = open_mind(context)
    data: object
    if part == "state":
        state = mind.status().self_state
        data, headings = state, ["", ""]
        rows = [[name.replace("_", " "), "\n".join(v) if isinstance(v, tuple) else v] for name, v in state]
    elif part == "thoughts":
        thoughts = mind.thoughts()
        data, headings = thoughts, ["time", "kind", "score", "thought"]
        rows = [
            [f"{t.time:%Y-%m-%d}", t.kind, f"{t.score:.2f}{' insight' if t.insight else ''}", t.text] for t in thoughts
        ]
    else:
        winners = mind.trace().winners
        data, headings = winners, ["score", "from", "item"]
        rows = [[f"{entry.score:.2f}", entry.bid.specialist, entry.bid.text] for entry in winners]
    print_list(data, as_json, headings, rows, "Nothing yet.")
