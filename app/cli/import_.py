"""`wakeful import`. The module's name ends in an underscore because `import` is a keyword."""

import logging
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from wakeful.app.cli import distil
from wakeful.app.cli.context import open_mind
from wakeful.app.cli.import_report import print_report
from wakeful.app.cli.options import AsJson
from wakeful.app.cli.terminal import note, print_json, print_list, print_result, progress_bar
from wakeful.cognition.types.errors import InvalidInput

if TYPE_CHECKING:
    from wakeful.app.mind import Mind
    from wakeful.memory.importers.report import ImportProgress

STAGES = {"storing": "Reading", "embedding": "Embedding (keyword recall works already)"}
FORMATS = (
    "chatgpt, claude, slack, whatsapp, telegram, mem0, mail, notes, pdf, docx, pptx, epub, html, xlsx, csv, ics, vcf, "
    "jsonl or json"
)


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
    direct_messages: Annotated[
        bool, typer.Option("--direct-messages", help="Include Slack's direct messages.")
    ] = False,
    listing: Annotated[bool, typer.Option("--list", help="Show the imports so far.")] = False,
    undo: Annotated[str | None, typer.Option(help="Undo the import with this id.", metavar="ID")] = None,
    as_json: AsJson = False,
) -> None:
    """Import chats, mail, notes, documents, tables, calendars and contacts. It calls no model, and skips duplicates."""
    if sum([bool(paths), listing, undo is not None]) != 1 or (dry_run and listing):
        raise InvalidInput("Give the paths to import, or --undo ID (either with --dry-run, if you like), or --list.")
    mind = open_mind(context)
    imports = mind.imports
    if listing:
        found = imports.list()
        rows = (
            [i.id, i.time, f"{i.records + i.shared:,}", ", ".join(i.paths), "unfinished" * (not i.finished)]
            for i in found
        )
        print_list(found, as_json, ["id", "time", "records", "from", ""], rows, "No imports.")
        return
    if undo is not None:
        receipt = imports.undo(undo, dry_run=dry_run)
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
    for library in ("pypdf", "vobject"):  # the report has the warnings that matter
        logging.getLogger(library).addHandler(logging.NullHandler())
    bar = progress_bar()
    task = bar.add_task(STAGES["storing"], total=None)

    def show(progress: "ImportProgress") -> None:
        bar.update(task, description=STAGES[progress.stage], completed=progress.done, total=progress.total)

    try:
        with bar:
            report = imports.add(*paths or (), dry_run=dry_run, progress=show, wording="cli", **options)
    except KeyboardInterrupt:
        note("Stopped." if dry_run else "Stopped. What was stored is kept: run the same command to go on.", "yellow")
        raise typer.Exit(130) from None
    if as_json:
        print_json(report)
    else:
        print_report(report)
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
