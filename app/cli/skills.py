"""`wakeful skills`."""

from pathlib import Path
from typing import Annotated

import typer

from wakeful.app.cli.context import open_mind
from wakeful.app.cli.options import AsJson
from wakeful.app.cli.terminal import print_result


def skills(
    context: typer.Context,
    export: Annotated[Path | None, typer.Option(help="Write each skill to a Markdown file in this folder.")] = None,
    remove: Annotated[str | None, typer.Option(help="Forget the skill of this name.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show the procedures that the mind has learned, as Markdown."""
    known = open_mind(context).skills
    if remove:
        known.remove(remove)
    found = known.export(export) if export else known.list()
    text = "\n".join(str(each) if isinstance(each, Path) else each.markdown() for each in found)
    print_result(found, as_json, text or "No skills.")
