"""Opens the mind, or reads the settings, that a command's global options name."""

from typing import TYPE_CHECKING, Any

import typer

if TYPE_CHECKING:
    from wakeful.app.mind import Mind
    from wakeful.app.settings import Settings


def open_mind(context: typer.Context, **settings: Any) -> "Mind":
    """Open the mind until the command ends. `context.obj` holds the global options: `home`, `user` and `model`."""
    from wakeful.app.mind import IsolatedMind
    from wakeful.app.runtime import Runtime

    return context.with_resource(IsolatedMind(Runtime(read_settings(context, **settings), lazy=True)))


def open_loaded_mind(context: typer.Context) -> "Mind":
    """Like `open_mind`, but the graphs load now. Use it before starting threads that would all load them at once."""
    from wakeful.app.mind import Mind

    return context.with_resource(Mind(**context.obj))


def open_user(context: typer.Context) -> "Mind":
    """Like `open_mind`, but the user of `--user` does not inherit the addresses and sensors in the settings."""
    mind, user = open_mind(context, user=None), context.obj["user"]
    return mind if user is None else mind.for_user(user)


def read_settings(context: typer.Context, **settings: Any) -> "Settings":
    """The settings, for a command that must not open the mind."""
    from wakeful.app.settings import load_settings

    return load_settings({**context.obj, **settings})
