"""`wakeful erase`."""

import sys
from typing import Annotated

import typer

from wakeful.app.cli.terminal import AsJson, note, one_line, open_mind, print_json, print_table, say

SHOWN = 40


def erase(
    context: typer.Context,
    text: Annotated[str | None, typer.Option(help="Erase all that holds these words.")] = None,
    ids: Annotated[list[str] | None, typer.Option("--id", help="Erase a record. It may be repeated.")] = None,
    thread: Annotated[str | None, typer.Option(help="Erase a conversation.")] = None,
    imported: Annotated[str | None, typer.Option("--import", help="Erase an import, by its id.")] = None,
    everything: Annotated[bool, typer.Option("--everything", help="Erase the whole user.")] = False,
    within_words: Annotated[bool, typer.Option("--within-words", help="Match the text inside longer words.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show what would go.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    as_json: AsJson = False,
) -> None:
    """Erase records for good, with all that rests on them. It shows what would go, and asks first."""
    from wakeful.cognition.types.erasure import Receipt
    from wakeful.cognition.types.errors import InvalidInput

    if sum([text is not None, bool(ids), thread is not None, imported is not None, everything]) != 1:
        raise InvalidInput("Say what to erase, with one of --text, --id, --thread, --import and --everything.")
    mind = open_mind(context)

    def run(*, dry_run: bool) -> Receipt:
        choice = {"thread": thread, "imported": imported, "everything": everything, "within_words": within_words}
        return mind.memory.erase(text=text, ids=ids or None, dry_run=dry_run, **choice)  # type: ignore[arg-type]

    if dry_run or not yes:
        preview = run(dry_run=True)
        if as_json and dry_run:
            print_json(preview)
            return
        if not as_json:
            items = preview.preview
            print_table(["kind", "id", "text"], ([i.kind, i.id, one_line(i.text)] for i in items[:SHOWN]), "No match.")
            if len(items) > SHOWN:
                say(f"… and {len(items) - SHOWN:,} more. --dry-run --json lists them all.", "dim")
        if dry_run:
            say(preview)
            return
        if preview.counts:
            _confirm(f"Erase {preview.summary} of user {mind.user}? This cannot be undone.")
    (print_json if as_json else say)(run(dry_run=False))


def _confirm(question: str) -> None:
    if not sys.stdin.isatty():
        note(f"{question} Nothing was erased: pass --yes to go ahead.", "yellow")
        raise typer.Exit(1)
    typer.confirm(question, abort=True, err=True)
