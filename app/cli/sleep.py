"""`wakeful sleep`."""

from typing import Annotated

import typer

from wakeful.app.cli.context import open_mind
from wakeful.app.cli.options import AsJson
from wakeful.app.cli.terminal import print_json, say


def sleep(
    context: typer.Context,
    imports: Annotated[bool, typer.Option("--imports", help="Also read imported records.")] = False,
    as_json: AsJson = False,
) -> None:
    """Distil new records into facts, skills and summaries, and let unused things fade."""
    report = open_mind(context).sleep(imports=imports)
    if as_json:
        print_json(report)
        return
    say(report.effort, "bold")
    sections = {
        "Learned": [
            *(f"{f} (disputed)" if f.disputed else str(f) for f in report.facts),
            *(f"skill: {s}" for s in report.skills),
        ],
        "Summarised": report.summaries,
        "Rejected": report.rejected,
        "Fading": [f"{fact} ({fact.confidence:.0%})" for fact in report.fading],
        "Archived": [str(fact) for fact in report.archived],
    }
    for title, lines in sections.items():
        say("\n  ".join([f"{title}:", *lines]) if lines else f"{title}: nothing")
    say(f"Links: {report.links_faded:,} faded, {report.links_dropped:,} dropped")
    if report.unread:
        remedy = report.warning or "Sleep again to go on."
        say(f"{report.unread:,} records are unread. {remedy}", "dim")
    if report.unread_imports:
        say(f"{report.unread_imports:,} imported records are read only with --imports.", "dim")
