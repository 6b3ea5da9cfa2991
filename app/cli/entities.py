"""`wakeful entities`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wakeful.app.cli.context import open_mind
from wakeful.app.cli.options import AsJson
from wakeful.app.cli.terminal import note, print_list
from wakeful.cognition.types.errors import InvalidInput

if TYPE_CHECKING:
    from wakeful.memory.entity_graph.entities import Neighbour

_COLUMNS = ["entity", "weight", "records", "learned", "facts"]


def entities(
    context: typer.Context,
    name: Annotated[list[str] | None, typer.Argument(help="A person or thing. By default, the most linked.")] = None,
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, help="How many entities to show.")] = 20,
    graphml: Annotated[Path | None, typer.Option(help="Write the graph to this file, or - to print it.")] = None,
    join: Annotated[str | None, typer.Option(metavar="OTHER", help="Make the name an alias of this entity.")] = None,
    split: Annotated[bool, typer.Option("--split", help="Separate the name from its aliases.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show an entity's neighbours and the weights of its links, join or split its names, or export the graph."""
    known, wanted = open_mind(context).entities, " ".join(name) if name else None
    if join is not None or split:
        if wanted is None or (join is not None and split):
            raise InvalidInput('Give a name, and one of --join and --split: wakeful entities Bobby --join "Rob Chen".')
        names = known.split(wanted) if join is None else known.join(wanted, join)
        print_list(names, as_json, ["now apart" if split else "now one entity"], ([each] for each in names), "")
    elif graphml:
        _export(known.graphml(wanted, limit), graphml)
    elif wanted is None:
        linked = sorted(known.graph().degree, key=lambda entity: -entity[1])[:limit]
        data = [{"name": entity, "links": links} for entity, links in linked]
        print_list(data, as_json, ["entity", "links"], linked, "There are no entities yet.")
    else:
        found, names = known.neighbours(wanted, limit), known.names(wanted)
        if len(names) > 1 and not as_json:
            note(f"{names[0]}, also called {', '.join(names[1:])}. To separate a name from the others, use --split.")
        print_list(found, as_json, _COLUMNS, map(_row, found), f"Nothing is linked to {wanted}.")


def _row(one: "Neighbour") -> list[object]:
    return [
        one.name,
        f"{one.weight:.2f}",
        one.records,
        f"{one.learned:+.2f}" if one.learned else "",
        "; ".join(one.facts),
    ]


def _export(document: str, path: Path) -> None:
    if path == Path("-"):
        print(document, end="")
        return
    try:
        path.write_text(document, encoding="utf-8")
    except OSError as error:
        raise InvalidInput(f"Cannot write {path}: {error.strerror}.") from error
    note(f"Wrote {path}.")
