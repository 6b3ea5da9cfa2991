"""`wakeful sensors`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wakeful.app.cli.context import open_user
from wakeful.app.cli.options import AsJson, group
from wakeful.app.cli.terminal import print_list, print_result, read_piped, say

if TYPE_CHECKING:
    from wakeful.app.sensors import SensorInfo

Check = Annotated[bool, typer.Option(help="Try it first, and refuse it if that fails.")]


def list_sensors(context: typer.Context, as_json: AsJson = False) -> None:
    """List what is watched for the user, without any secret."""
    found = open_user(context).sensors.list()
    rows = ([each.id or "(settings)", each.name] for each in found)
    print_list(found, as_json, ["id", "sensor"], rows, "No sensors. `wakeful sensors --help` shows how to add one.")


app = group("Give a user feeds, calendars, mailboxes and folders.", list_sensors)


@app.command()
def add_feed(
    context: typer.Context,
    url: Annotated[str, typer.Argument(help="Its address, or - to read that from a pipe.")],
    check: Check = True,
    as_json: AsJson = False,
) -> None:
    """Watch an RSS or Atom feed."""
    _show(open_user(context).sensors.add_feed(read_piped() if url == "-" else url, check=check), as_json)


@app.command()
def add_calendar(
    context: typer.Context,
    place: Annotated[str, typer.Argument(help="An ICS address or file, or - to read an address from a pipe.")],
    name: Annotated[str | None, typer.Option(help="What to call it.")] = None,
    check: Check = True,
    as_json: AsJson = False,
) -> None:
    """Sync a calendar into memory."""
    place = read_piped() if place == "-" else place
    url, path = (place, None) if "://" in place else (None, place)
    _show(open_user(context).sensors.add_calendar(url, path=path, name=name, check=check), as_json)


@app.command()
def add_mailbox(
    context: typer.Context,
    host: Annotated[str, typer.Argument(help="The IMAP server.")],
    username: Annotated[str, typer.Argument(help="The name to sign in with.")],
    password_env: Annotated[str, typer.Option(help="The environment variable that holds the password.")],
    folder: Annotated[str, typer.Option(help="The folder to read.")] = "INBOX",
    security: Annotated[str, typer.Option(help="tls, starttls or none.")] = "tls",
    port: Annotated[int | None, typer.Option(help="By default, the usual one.")] = None,
    ca_file: Annotated[Path | None, typer.Option(help="The certificate of a private authority.")] = None,
    check: Check = True,
    as_json: AsJson = False,
) -> None:
    """Read a mailbox, without changing it."""
    sensors = open_user(context).sensors
    added = sensors.add_mailbox(
        host, username, password_env, check=check, folder=folder, security=security, port=port, ca_file=ca_file
    )
    _show(added, as_json)


@app.command()
def add_folder(
    context: typer.Context,
    path: Annotated[Path, typer.Argument(help="The folder.")],
    check: Check = True,
    as_json: AsJson = False,
) -> None:
    """Watch a folder for new and changed files."""
    _show(open_user(context).sensors.add_folder(path, check=check), as_json)


@app.command()
def remove(context: typer.Context, sensor: Annotated[str, typer.Argument(help="The sensor's id.")]) -> None:
    """Stop a sensor. Its records stay in memory."""
    open_user(context).sensors.remove(sensor)
    say(f"Removed {sensor}.")


def _show(sensor: "SensorInfo", as_json: bool) -> None:
    print_result(sensor, as_json, f"{sensor.id}: {sensor.name}")
