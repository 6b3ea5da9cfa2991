"""`wakeful db`."""

import typer

app = typer.Typer(help="Look after the store.", no_args_is_help=True)


@app.command()
def reindex(context: typer.Context) -> None:
    """Embed every record again."""
