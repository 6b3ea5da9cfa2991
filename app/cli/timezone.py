"""`wakeful timezone`."""

from typing import Annotated

import typer

from wakeful.app.cli.context import open_user
from wakeful.app.cli.options import AsJson
from wakeful.app.cli.terminal import print_result


def timezone(
    context: typer.Context,
    zone: Annotated[
        str | None, typer.Argument(help='Such as Europe/Berlin, or "default" for the settings\' zone.')
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show or set the user's time zone. Repeating timers keep their time of day."""
    mind = open_user(context)
    if zone is not None:
        mind.set_timezone(None if zone == "default" else zone)
    now = mind.runtime.now(mind.user)
    print_result({"timezone": mind.timezone}, as_json, f"{mind.timezone}, where it is {now:%A %H:%M}.")
