"""`wakeful serve` (over HTTP) and `wakeful mcp` (over standard input and output)."""

from typing import Annotated

import typer

from wakeful.app.cli.context import open_loaded_mind
from wakeful.app.cli.terminal import say


def serve(
    context: typer.Context,
    host: Annotated[str, typer.Option(help="The address to listen on. A public one needs a password.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port, or 0 for any that is free.")] = 8765,
) -> None:
    """Run the heartbeat, the API, MCP over HTTP and the Observatory, until Ctrl-C or SIGTERM."""
    from wakeful.app.service import server

    server.serve(open_loaded_mind(context), host, port, say)


def mcp(context: typer.Context) -> None:
    """Offer recall, facts and reminders to other agents, as an MCP server on standard input and output."""
    from wakeful.app.service.mcp import create_server

    mind = open_loaded_mind(context)
    create_server(lambda: mind).run()
