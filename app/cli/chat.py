"""`wakeful chat`. The loop that reads and answers lines is in `repl.py`."""

import sys
import threading
from typing import Annotated

import typer

from wakeful.app.cli.context import open_mind, read_settings
from wakeful.app.cli.options import Thread
from wakeful.cognition.types.errors import SettingsError


def chat(
    context: typer.Context,
    thread: Thread = "main",
    url: Annotated[str | None, typer.Option(help="Talk with the service at this address.")] = None,
    key: Annotated[str | None, typer.Option(help="Its API key. WAKEFUL_SERVICE__KEY keeps it out of `ps`.")] = None,
) -> None:
    """Talk with the mind. Piped input is one message a line."""
    from wakeful.app.cli.backends import LocalBackend, RemoteBackend
    from wakeful.app.cli.repl import Chat

    backend = LocalBackend(open_mind(context)) if url is None else RemoteBackend(url, key or _service_key(context))
    stop = threading.Event()
    context.call_on_close(stop.set)
    raise typer.Exit(Chat(backend, thread).run(stop))


def _service_key(context: typer.Context) -> str:
    if key := read_settings(context).service.key:
        return key.get_secret_value().strip()
    if not sys.stdin.isatty():
        raise SettingsError("The service needs an API key. Set WAKEFUL_SERVICE__KEY, or pass --key.")
    return str(typer.prompt("API key", hide_input=True)).strip()
