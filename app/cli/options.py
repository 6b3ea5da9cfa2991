"""The options and arguments that several commands share, and the pattern of a command group."""

from collections.abc import Callable
from typing import Annotated

import typer

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Thread = Annotated[str, typer.Option("--thread", "-t", help="The conversation's name.")]
Words = Annotated[list[str], typer.Argument(help="What it says, in plain words.")]


def group(help_: str, listing: Callable[[typer.Context, bool], None]) -> typer.Typer:
    """A command group that runs its `list` command when no subcommand is given."""
    app = typer.Typer(help=help_)
    app.command("list")(listing)

    @app.callback(invoke_without_command=True)
    def by_default(context: typer.Context, as_json: AsJson = False) -> None:
        if context.invoked_subcommand is None:
            listing(context, as_json)
        elif as_json:
            context.default_map = {context.invoked_subcommand: {"as_json": True}}

    return app
