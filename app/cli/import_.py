"""`wakeful import`. The module's name ends in an underscore because `import` is a keyword."""

import logging
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from wakeful.app.cli import distil
from wakeful.app.cli.terminal import (
    AsJson,
    note,
    open_mind,
    print_json,
    print_list,
    print_result,
    print_table,
    progress_bar,
    say,
)
from wakeful.cognition.types.errors import InvalidInput

if TYPE_CHECKING:
    from wakeful.app.mind import Mind
    from wakeful.memory.importers.report import ImportedFile, ImportProgress, ImportReport

MAX_LINES = 15
MAX_PLACES = 3
STAGES = {"storing": "Reading", "embedding": "Embedding (keyword recall works already)"}
FORMATS = "chatgpt, claude, slack, whatsapp, mail, notes, pdf, docx, html, csv, jsonl or json"


def import_(
    context: typer.Context,
    paths: Annotated[list[Path] | None, typer.Argument(help="Files, folders or ZIPs.", readable=False)] = None,
    me: Annotated[list[str] | None, typer.Option(help="A name or mail address of yours. It may be repeated.")] = None,
    trust: Annotated[str | None, typer.Option(help="Trust others' words as user, agent or untrusted.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report what would happen, and store nothing.")] = False,
    format_: Annotated[str | None, typer.Option("--format", help=f"Read every file as {FORMATS}.")] = None,
    encoding: Annotated[str, typer.Option(help="The encoding of text files, such as cp1252 or utf-16.")] = "utf-8",
    date_order: Annotated[str | None, typer.Option(help="How to read 01/02/03: dmy, mdy or ymd.")] = None,
    text_column: Annotated[str | None, typer.Option(help="The column of a table that holds the text.")] = None,
    speaker_column: Annotated[str | None, typer.Option(help="The column that says who wrote it.")] = None,
    time_column: Annotated[str | None, typer.Option(help="The column that says when.")] = None,
    thread_column: Annotated[str | None, typer.Option(help="The column that names the conversation.")] = None,
    direct_messages: Annotated[bool, typer.Option("--direct-messages", help="Include those of Slack.")] = False,
    listing: Annotated[bool, typer.Option("--list", help="Show the imports so far.")] = False,
    undo: Annotated[str | None, typer.Option(help="Undo the import with this id.", metavar="ID")] = None,
    as_json: AsJson = False,
) -> None:
    """Import chat exports, mail, notes, documents and tables. It calls no model, and a repeat is harmless."""
    if sum([bool(paths), listing, undo is not None]) != 1 or (dry_run and not paths):
        raise InvalidInput("Give the paths to import (with --dry-run, if you like), or --list, or --undo ID.")
    mind = open_mind(context)
    imports = mind.imports
    if listing:
        found = imports.list()
        rows = ([i.id, i.time, f"{i.records:,}", ", ".join(i.paths), "" if i.finished else "unfinished"] for i in found)
        print_list(found, as_json, ["id", "time", "records", "from", ""], rows, "No imports.")
        return
    if undo is not None:
        receipt = imports.undo(undo)
        print_result(receipt, as_json, receipt)
        return
    options: dict[str, Any] = {
        "me": me or (),
        "trust": trust,
        "format": format_,
        "encoding": encoding,
        "date_order": date_order,
        "text_column": text_column,
        "speaker_column": speaker_column,
        "time_column": time_column,
        "thread_column": thread_column,
        "direct_messages": direct_messages,
    }
    logging.getLogger("pypdf").addHandler(logging.NullHandler())  # the report has the warnings that matter
    bar = progress_bar()
    task = bar.add_task(STAGES["storing"], total=None)

    def show(progress: "ImportProgress") -> None:
        bar.update(task, description=STAGES[progress.stage], completed=progress.done, total=progress.total)

    try:
        with bar:
            report = imports.add(*paths or (), dry_run=dry_run, progress=show, **options)
    except KeyboardInterrupt:
        note("Stopped." if dry_run else "Stopped. What was stored is kept: run the same command to go on.", "yellow")
        raise typer.Exit(130) from None
    if as_json:
        print_json(report)
    else:
        _print_report(report)
    if not report.added + report.already_there + report.erased_before:
        note("Error: Nothing could be read.", "red")
        raise typer.Exit(1)
    if report.added and not dry_run:
        _offer_to_distil(mind, may_ask=sys.stdin.isatty() and not as_json)


def _offer_to_distil(mind: "Mind", *, may_ask: bool) -> None:
    if not (estimate := mind.estimate_distil()).calls:
        return
    if not (may_ask and mind.runtime.has_model):
        needs = "" if mind.runtime.has_model else ", once `wakeful init` has chosen a model"
        note(f"{estimate} `wakeful distil` does it{needs}.")
    elif typer.confirm(f"{estimate} Do it now, to fill the profile?", err=True):
        distil.run(mind, estimate.records)


def _print_report(report: "ImportReport") -> None:
    if read := [file for file in report.files if file.format]:
        print_table(["file", "format", "added", "already there", "erased before", "skipped"], _file_rows(read))
    for faulty, title, style in ((False, "Left out:", "dim"), (True, "Could not be read:", "yellow")):
        if lines := _skip_lines(report, faulty):
            if len(lines) > MAX_LINES:
                lines[MAX_LINES:] = [f"and {len(lines) - MAX_LINES:,} more reasons, which --json lists"]
            say("\n  ".join([title, *lines]), style)
    erased = f" Erased before: {report.erased_before:,}." if report.erased_before else ""
    added = f"{'Would add' if report.dry_run else 'Added'}: {report.added:,}."
    say(f"{added} Already there: {report.already_there:,}.{erased} Skipped: {report.skipped:,}.", "bold")
    if report.id:
        say(f"To undo it: wakeful import --undo {report.id}")
    doubts = [f"{file.path}: {warning}." for file in report.files for warning in file.warnings]
    for warning in doubts[:MAX_LINES] + report.warnings:
        note(warning, "yellow")


def _file_rows(files: list["ImportedFile"]) -> Iterator[list[object]]:
    """A row for each file, or for each format if there are many files."""
    groups = defaultdict(list)
    for number, file in enumerate(files):
        groups[file.format if len(files) > MAX_LINES else number].append(file)
    for group in groups.values():
        counts = ((file.added, file.already_there, file.erased_before, len(file.skipped)) for file in group)
        name = group[0].path if len(group) == 1 else f"{len(group):,} files"
        yield [name, group[0].format, *(f"{sum(column):,}" for column in zip(*counts, strict=True))]


def _skip_lines(report: "ImportReport", faulty: bool) -> list[str]:
    """A line for each reason that something was skipped, with the first few places where it applied."""
    places = defaultdict(list)
    for file in report.files:
        for skip in file.skipped:
            if skip.faulty == faulty:
                places[skip.reason].append(f"{file.path}, {skip.place}" if skip.place else file.path)
    lines = []
    for reason, found in places.items():
        more = f" and {len(found) - MAX_PLACES:,} more" if len(found) > MAX_PLACES else ""
        lines.append(f"{'; '.join(found[:MAX_PLACES])}{more}: {reason}")
    return lines
