"""What every command shares: opening the mind, and printing text as text."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

if TYPE_CHECKING:
    from rich.progress import Progress

    from wakeful.app.mind import Mind
    from wakeful.cognition.types.errors import WakefulError

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Thread = Annotated[str, typer.Option("--thread", "-t", help="The conversation's name.")]

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


@dataclass(frozen=True)
class Opening:
    """The options that stand before the command."""

    home: Path | None
    user: str | None
    model: str | None


def open_mind(context: typer.Context, **settings: Any) -> "Mind":
    """The mind, open until the command ends."""
    from wakeful.app.mind import Mind

    return context.with_resource(Mind(**{**vars(context.obj), **settings}))


def group(help_: str, listing: Callable[[typer.Context, bool], None]) -> typer.Typer:
    """A group of commands whose `list` is also what it does when given none."""
    app = typer.Typer(help=help_)
    app.command("list")(listing)

    @app.callback(invoke_without_command=True)
    def by_default(context: typer.Context, as_json: AsJson = False) -> None:
        if context.invoked_subcommand is None:
            listing(context, as_json)

    return app


def console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def plain(text: object, style: str = "") -> Text:
    """Text that can carry neither markup nor terminal escapes."""
    return Text(_CONTROL.sub("\ufffd", str(text).replace("\r\n", "\n")), style=style)


def one_line(text: str) -> str:
    """Short enough for a cell of a table."""
    line = " ".join(text.split())
    return line if len(line) <= 100 else f"{line[:99]}…"


def say(text: object = "", style: str = "") -> None:
    console().print(plain(text, style), soft_wrap=True)


def note(text: object, style: str = "dim") -> None:
    """A remark that is not part of the command's output."""
    console(stderr=True).print(plain(text, style), soft_wrap=True)


def complain(error: "WakefulError") -> None:
    kept = (
        f" Your message is stored; `wakeful ask --episode {error.episode}` finishes the turn." if error.episode else ""
    )
    note(f"Error: {error}{kept}", "red")


def print_json(data: object) -> None:
    from pydantic_core import to_jsonable_python

    print(json.dumps(to_jsonable_python(data), indent=2, ensure_ascii=(sys.stdout.encoding or "").lower() != "utf-8"))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], empty: str) -> None:
    """A table, or the `empty` line. Rows in a pipe are not wrapped, so that they can be searched."""
    table = Table(box=None, header_style="bold", pad_edge=False)
    for heading in headings:
        table.add_column(heading, overflow="fold")
    for row in rows:
        table.add_row(*(cell if isinstance(cell, Text) else plain("" if cell is None else cell) for cell in row))
    if not table.row_count:
        say(empty, "dim")
        return
    out = console()
    if out.is_terminal:
        out.print(table)
    else:
        out.width = 10_000
        for line in out.render_lines(table, pad=False):
            print("".join(segment.text for segment in line).rstrip())


def progress_bar(*, counted: bool = False) -> "Progress":
    """On standard error, if that is a terminal. It is wiped at the end."""
    from rich.progress import MofNCompleteColumn, Progress

    errors, count = console(stderr=True), [MofNCompleteColumn()] if counted else []
    return Progress(
        *Progress.get_default_columns(), *count, console=errors, transient=True, disable=not errors.is_terminal
    )


def read_piped() -> str:
    """Standard input, up to a little over the size limit, so that the limit is what refuses it."""
    from wakeful.cognition.types.errors import InvalidInput
    from wakeful.cognition.types.limits import MAX_TEXT_BYTES

    sys.stdin.reconfigure(encoding="utf-8-sig", errors="strict", newline=None)  # type: ignore[union-attr]
    try:
        return sys.stdin.read(MAX_TEXT_BYTES + 2).removesuffix("\n")
    except UnicodeDecodeError as error:
        raise InvalidInput("The input is not UTF-8 text. Save it as UTF-8.") from error
