"""`wakeful facts`."""

from typing import TYPE_CHECKING, Annotated

import typer

from wakeful.app.cli.context import open_mind
from wakeful.app.cli.options import AsJson
from wakeful.app.cli.terminal import note, print_list
from wakeful.cognition.types.errors import InvalidInput

if TYPE_CHECKING:
    from wakeful.cognition.types.facts import Fact


def facts(
    context: typer.Context,
    subject: Annotated[str | None, typer.Argument(help="Only this subject.")] = None,
    attribute: Annotated[str | None, typer.Argument(help="Only this attribute of it.")] = None,
    as_of: Annotated[str | None, typer.Option(help="Show what was true at this date or time.")] = None,
    history: Annotated[bool, typer.Option("--history", help="Show every value, with disputed ones.")] = False,
    archived: Annotated[bool, typer.Option("--archived", help="Show the facts that were archived as unused.")] = False,
    value: Annotated[str | None, typer.Option("--set", help="Give the attribute this value.")] = None,
    since: Annotated[str | None, typer.Option(help="When the value of --set began. By default, now.")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Undo the attribute's last change.")] = False,
    restore: Annotated[bool, typer.Option("--restore", help="Bring back the attribute's archived facts.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show what is true now, or was before, and correct it."""
    changes = [value is not None, undo, restore]
    if sum([*changes, history, archived, as_of is not None]) > 1 or (since and value is None):
        raise InvalidInput("Give only one of --as-of, --history, --archived, --set (with --since), --undo, --restore.")
    if any(changes) and not (subject and attribute):
        raise InvalidInput("Name the subject and the attribute to change.")
    ledger = open_mind(context).facts
    if history or archived:
        found = [fact for fact in ledger.history(subject, attribute) if history or fact.archived]
    elif not (subject and attribute):
        found = ledger.list(subject, as_of)
    elif value is not None:
        found = ledger.set(subject, attribute, value, since)
        if any(fact.disputed and not fact.until for fact in ledger.history(subject, attribute)):
            note("Another value is disputed: see --history. To fix a typo, use --undo before --set.", "yellow")
    elif undo or restore:
        found = (ledger.undo if undo else ledger.restore)(subject, attribute)
    else:
        found = ledger.get(subject, attribute, as_of)
    headings = ["subject", "attribute", "value", "held", "trust", "confidence", ""]
    print_list(found, as_json, headings, map(_row, found), "No facts.")


def _row(fact: "Fact") -> list[str]:
    from wakeful.cognition.types.fact_text import period

    marks = ", ".join(mark for mark in ("disputed", "inferred", "archived") if getattr(fact, mark))
    return [fact.subject, fact.attribute, fact.value, period(fact), fact.trust, f"{fact.confidence:.0%}", marks]
