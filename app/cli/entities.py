"""`wakeful entities`."""

import typer


def entities(context: typer.Context) -> None:
    """Show an entity's neighbours."""
