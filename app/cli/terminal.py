"""Terminal input and output: text, tables, JSON, confirmations, progress bars and piped input."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import TYPE_CHECKING

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from wakeful.cognition.types.errors import InvalidInput, WakefulError
from wakeful.cognition.types.limits import MAX_TEXT_BYTES

if TYPE_CHECKING:
    from rich.progress import Progress


NOT_UTF8 = "The input is not UTF-8 text. Save it as UTF-8."
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def plain(text: object, style: str = "") -> Text:
    """Text to print as it is: Rich markup is not read, and terminal control characters are replaced."""
    return Text(_CONTROL.sub("\ufffd", str(text).replace("\r\n", "\n")), style=style)


def one_line(text: str) -> str:
    """The text on one line, shortened to fit a table cell."""
    line = " ".join(text.split())
    return line if len(line) <= 100 else f"{line[:99]}…"


def say(text: object = "", style: str = "", end: str = "\n") -> None:
    console().print(plain(text, style), soft_wrap=True, end=end)


def note(text: object, style: str = "dim") -> None:
    """Print to standard error, so that the text stays out of a pipe."""
    console(stderr=True).print(plain(text, style), soft_wrap=True)


def print_error(error: WakefulError) -> None:
    kept = (
        f" Your message is stored; `wakeful ask --episode {error.episode}` finishes the turn." if error.episode else ""
    )
    note(f"Error: {error}{kept}", "red")


def print_json(data: object) -> None:
    from pydantic_core import to_jsonable_python

    print(json.dumps(to_jsonable_python(data), indent=2, ensure_ascii=(sys.stdout.encoding or "").lower() != "utf-8"))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], empty: str = "") -> None:
    """Print a table, or `empty` if there are no rows. In a pipe, rows are not wrapped, so that grep can match them."""
    table = Table(box=None, header_style="bold", pad_edge=False)
    for heading in headings:
        table.add_column(heading, overflow="fold")
    for row in rows:
        table.add_row(*map(_cell, row))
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


def _cell(value: object) -> Text:
    if isinstance(value, datetime):
        return plain(f"{value:%Y-%m-%d %H:%M}")
    return value if isinstance(value, Text) else plain("" if value is None else value)


def print_list(
    data: object, as_json: bool, headings: Sequence[str], rows: Iterable[Sequence[object]], empty: str = ""
) -> None:
    """Print `data` as JSON, or else its `rows` as a table."""
    if as_json:
        print_json(data)
    else:
        print_table(headings, rows, empty)


def print_result(data: object, as_json: bool, text: object) -> None:
    """Print `data` as JSON, or else the `text` that describes it."""
    if as_json:
        print_json(data)
    else:
        say(text)


def confirm(question: str, refusal: str) -> None:
    """Exit unless the user says yes. With no terminal to ask in, print `refusal` and exit."""
    if not sys.stdin.isatty():
        note(f"{refusal}: pass --yes to go ahead.", "yellow")
        raise typer.Exit(1)
    typer.confirm(question, abort=True, err=True)


def progress_bar(*, counted: bool = False) -> "Progress":
    """A progress bar on standard error, shown only in a terminal and cleared at the end."""
    from rich.progress import MofNCompleteColumn, Progress

    errors, count = console(stderr=True), [MofNCompleteColumn()] if counted else []
    return Progress(
        *Progress.get_default_columns(), *count, console=errors, transient=True, disable=not errors.is_terminal
    )


def read_piped() -> str:
    """Read standard input, up to just over the size limit, so that the usual size check rejects a longer text."""
    sys.stdin.reconfigure(encoding="utf-8-sig", errors="strict", newline=None)  # type: ignore[union-attr]
    try:
        return sys.stdin.read(MAX_TEXT_BYTES + 2).removesuffix("\n")
    except UnicodeDecodeError as error:
        raise InvalidInput(NOT_UTF8) from error
