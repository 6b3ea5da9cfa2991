"""`wakeful erase`."""

from functools import partial
from typing import Annotated

import typer

from wakeful.app.cli.context import open_mind
from wakeful.app.cli.options import AsJson
from wakeful.app.cli.terminal import confirm, one_line, print_result, print_table, say
from wakeful.cognition.types.errors import InvalidInput

MAX_ROWS = 40


def erase(
    context: typer.Context,
    text: Annotated[str | None, typer.Option(help="Erase everything that contains these words.")] = None,
    ids: Annotated[list[str] | None, typer.Option("--id", help="Erase a record. It may be repeated.")] = None,
    thread: Annotated[str | None, typer.Option(help="Erase a conversation.")] = None,
    imported: Annotated[str | None, typer.Option("--import", help="Erase an import, by its id.")] = None,
    everything: Annotated[bool, typer.Option("--everything", help="Erase the whole user.")] = False,
    within_words: Annotated[bool, typer.Option("--within-words", help="Match the text inside longer words.")] = False,
    sentences: Annotated[bool, typer.Option("--sentences", help="Erase only the sentences with the text.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show what would be erased.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    as_json: AsJson = False,
) -> None:
    """Erase records for good, with all that was derived from them. It shows a preview, and asks first."""
    if sum([text is not None, bool(ids), thread is not None, imported is not None, everything]) != 1:
        raise InvalidInput("Say what to erase, with one of --text, --id, --thread, --import and --everything.")
    mind = open_mind(context)
    run = partial(
        mind.memory.erase,
        text=text,
        ids=ids or None,
        thread=thread,
        imported=imported,
        everything=everything,
        within_words=within_words,
        sentences=sentences,
    )
    if dry_run or not yes:
        preview = run(dry_run=True)
        if not as_json:
            items = preview.preview
            print_table(
                ["kind", "id", "text"], ([i.kind, i.id, one_line(i.text)] for i in items[:MAX_ROWS]), "No match."
            )
            if len(items) > MAX_ROWS:
                say(f"… and {len(items) - MAX_ROWS:,} more. --dry-run --json lists them all.", "dim")
        if dry_run:
            print_result(preview, as_json, preview)
            return
        if preview.counts:
            question = f"Erase {preview.summary} of user {mind.user}?{preview.facts_named} This cannot be undone."
            confirm(question, f"{question} Nothing was erased")
    receipt = run(dry_run=False)
    print_result(receipt, as_json, receipt)
