"""`wakeful entities`."""

from pathlib import Path
from typing import Annotated

import typer

from wakeful.app.cli.terminal import AsJson, note, open_mind, print_list
from wakeful.cognition.types.errors import InvalidInput


def entities(
    context: typer.Context,
    name: Annotated[list[str] | None, typer.Argument(help="A person or thing. With none, the best linked.")] = None,
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, help="How many entities to show.")] = 20,
    graphml: Annotated[Path | None, typer.Option(help="Write the graph to this file, or - to print it.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show an entity's neighbours and the weights of its links, or export the graph."""
    known, wanted = open_mind(context).entities, " ".join(name) if name else None
    if graphml:
        _export(known.graphml(wanted, limit), graphml)
    elif wanted is None:
        linked = sorted(known.graph().degree, key=lambda entity: -entity[1])[:limit]
        data = [{"name": entity, "links": links} for entity, links in linked]
        print_list(data, as_json, ["entity", "links"], linked, "There are no entities yet.")
    else:
        found = known.neighbours(wanted, limit)
        rows = ([n.name, f"{n.weight:.2f}", n.records, f"{n.learned:+.2f}" if n.learned else ""] for n in found)
        print_list(found, as_json, ["entity", "weight", "records", "learned"], rows, f"Nothing is linked to {wanted}.")


def _export(document: str, path: Path) -> None:
    if path == Path("-"):
        print(document, end="")
        return
    try:
        path.write_text(document, encoding="utf-8")
    except OSError as error:
        raise InvalidInput(f"Cannot write {path}: {error.strerror}.") from error
    note(f"Wrote {path}.")
