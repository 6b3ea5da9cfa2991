"""`wakeful eval`."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wakeful.app.cli.context import read_settings
from wakeful.app.cli.terminal import confirm, console, note, plain, progress_bar, say
from wakeful.cognition.types.errors import InvalidInput

if TYPE_CHECKING:
    from wakeful.app.evals.evaluation import Evaluation
    from wakeful.app.evals.live_model import TokenBudget
    from wakeful.app.settings import Settings


def evaluate(
    context: typer.Context,
    names: Annotated[list[str] | None, typer.Argument(help="Suites or tasks. By default, the short ones.")] = None,
    rung: Annotated[list[str] | None, typer.Option(help="A rung or an ablation. By default, the ladder.")] = None,
    ablations: Annotated[bool, typer.Option("--ablations", help="Also run with each switch flipped in turn.")] = False,
    no_tools: Annotated[bool, typer.Option("--no-tools", help="Only the tasks that need no tool.")] = False,
    seeds: Annotated[int, typer.Option(min=1, help="How many paired seeds.")] = 1,
    tasks: Annotated[Path | None, typer.Option(help="A YAML file or folder, in place of the battery.")] = None,
    locomo: Annotated[Path | None, typer.Option(help="LoCoMo's file or folder, in place of the battery.")] = None,
    questions: Annotated[int | None, typer.Option(min=1, help="How many to ask of each LoCoMo conversation.")] = None,
    live: Annotated[str | None, typer.Option(help="Score this model's answers. It needs --cap.")] = None,
    judge: Annotated[str | None, typer.Option(help="Another model, to judge the steps that have a rubric.")] = None,
    cap: Annotated[int | None, typer.Option(min=0, help="The most tokens that a live run may spend.")] = None,
    price: Annotated[float | None, typer.Option(min=0, help="What a million tokens cost, for the estimate.")] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask before a live run.")] = False,
    out: Annotated[Path | None, typer.Option(help="A new folder for the records and the report.")] = None,
    report: Annotated[Path | None, typer.Option(help="Run nothing, and rebuild the report in this folder.")] = None,
) -> None:
    """Measure what each mechanism adds. Offline it scores what the runtime controls, and calls no model."""
    from wakeful.app.evals.evaluation import Evaluation, choose_tasks, choose_variants
    from wakeful.app.evals.live_model import TokenBudget, live_model
    from wakeful.app.evals.locomo import as_tasks
    from wakeful.app.evals.tasks import BATTERY, read_tasks

    if report:
        _report(report)
        return
    if live and cap is None:
        raise InvalidInput("A live run needs --cap, the most tokens that it may spend.")
    if judge and (not live or judge == live):
        raise InvalidInput("A judge needs --live, and must be another model than the one that it judges.")
    settings, budget = read_settings(context), TokenBudget(cap or 0)
    found = as_tasks(locomo, questions) if locomo else []
    if tasks or not locomo:
        found += read_tasks(tasks or BATTERY)
    chosen = choose_tasks(found, names or (), live=bool(live), no_tools=no_tools)
    variants = choose_variants(rung or (), ablations=ablations)
    models = (live_model(name, settings, budget) if name else None for name in (live, judge))
    evaluation = Evaluation(chosen, variants, seeds, *models)
    if live:
        _confirm(evaluation, budget.cap, price, yes=yes)
    _run(evaluation, settings, out or settings.home / "evals" / f"{datetime.now().astimezone():%Y%m%d-%H%M%S}", budget)


def _confirm(evaluation: "Evaluation", cap: int, price: float | None, *, yes: bool) -> None:
    def cost(tokens: int) -> str:
        return f"{tokens:,} tokens" + (f" (costing {tokens * price / 1e6:,.2f})" if price is not None else "")

    note(f"{evaluation.trials:,} trials should take about {cost(evaluation.estimate())}, less what is cached.", "")
    note(f"It stops before it spends more than {cost(cap)}.", "")
    if not yes:
        confirm("Go ahead?", "Nothing was run")


def _run(evaluation: "Evaluation", settings: "Settings", folder: Path, budget: "TokenBudget") -> None:
    from wakeful.app.evals.live_model import CapReached

    stopped: BaseException | None = None
    try:
        with progress_bar() as progress:
            bar = progress.add_task("Running", total=evaluation.trials)
            evaluation.run(settings, folder, lambda: progress.advance(bar))
    except (CapReached, KeyboardInterrupt) as error:
        stopped = error
    _report(folder)
    note(f"The records and the report are in {folder}.")
    if evaluation.model:
        note(f"It spent {budget.spent:,} tokens, and {budget.cached:,} calls came from the cache.")
    if stopped:
        cached = " The calls so far are cached, so a new run, into another folder, goes on for free."
        note((str(stopped) or "Stopped.") + (cached if evaluation.model else ""), "yellow")
        raise typer.Exit(130 if isinstance(stopped, KeyboardInterrupt) else 1)


def _report(folder: Path) -> None:
    from rich.markdown import Markdown

    from wakeful.app.evals import results
    from wakeful.app.evals.report import report

    text = report(*results.read(folder))
    (folder / "report.md").write_text(text, encoding="utf-8")
    if console().is_terminal:
        console().print(Markdown(plain(text).plain))
    else:
        say(text)
