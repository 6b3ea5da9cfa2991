"""`wakeful distil`, which `wakeful import` also offers."""

from typing import TYPE_CHECKING, Annotated

import typer

from wakeful.app.cli.context import open_mind
from wakeful.app.cli.options import AsJson
from wakeful.app.cli.terminal import confirm, note, print_json, print_result, progress_bar, say

if TYPE_CHECKING:
    from wakeful.app.mind import Mind


def distil(
    context: typer.Context,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only estimate the cost.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    as_json: AsJson = False,
) -> None:
    """Learn facts from your own imported words, to fill the profile. It estimates the cost, and asks first."""
    mind = open_mind(context)
    estimate = mind.estimate_distil()
    if dry_run or not (estimate.records or as_json):
        print_result(estimate, as_json, estimate)
        return
    note(estimate, "")
    if estimate.records and not yes and mind.runtime.has_model:
        confirm("Go ahead?", "Nothing was distilled")
    run(mind, estimate.records, as_json)


def run(mind: "Mind", records: int, as_json: bool = False) -> None:
    with progress_bar(counted=True) as bar:
        task = bar.add_task("Distilling", total=records)
        report = mind.distil(progress=lambda read: bar.update(task, completed=read))
    if as_json:
        print_json(report)
        return
    say(f"{report.effort} Facts learned: {len(report.facts):,}.", "bold")
    if report.rejected:
        note(f"Offered by the model, and rejected: {len(report.rejected):,}. --json lists them.")
    say("`wakeful profile` shows what every prompt now holds.")
