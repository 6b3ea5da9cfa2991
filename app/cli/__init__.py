"""The `wakeful` command. Its modules import the heavy parts only when a command runs, so that `--help` is quick."""

import io
import logging
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from wakeful.app.cli import (
    acting,
    db,
    entities,
    erasing,
    evaluating,
    importing,
    inspecting,
    knowledge,
    planning,
    rules,
    running,
    serving,
    setup,
    talking,
)
from wakeful.app.cli.terminal import Opening, complain

app = typer.Typer(
    help="A lasting, inspectable mind for LLM agents.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (
    *(talking.chat, talking.ask, running.demo, setup.init, setup.doctor),
    *(inspecting.recall, inspecting.history, inspecting.trace, knowledge.facts, knowledge.skills, entities.entities),
    *(planning.remind, planning.inbox, planning.projects, knowledge.sleep, erasing.erase),
    *(serving.serve, serving.mcp),
    *(running.daemon, running.tick, running.pause, running.resume, acting.cancel, running.status, running.inspect),
):
    app.command()(command)
app.command("import")(importing.import_)
app.command("eval")(evaluating.evaluate)
app.add_typer(rules.app, name="rules")
app.add_typer(planning.goals, name="goals")
app.add_typer(planning.influence, name="influence")
app.add_typer(acting.tools, name="tools")
app.add_typer(acting.approvals, name="approvals")
app.add_typer(acting.actions, name="actions")
app.add_typer(serving.service, name="service")
app.add_typer(serving.keys, name="keys")
app.add_typer(db.app, name="db")


def _show_version(wanted: bool) -> None:
    if wanted:
        from wakeful import __version__

        print(f"wakeful {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    context: typer.Context,
    home: Annotated[Path | None, typer.Option(help="The folder that holds the mind.", readable=False)] = None,
    user: Annotated[str | None, typer.Option(help="Whose memory to use.")] = None,
    model: Annotated[str | None, typer.Option(help="The chat model, as provider:name.")] = None,
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    context.obj = Opening(home=home, user=user, model=model)


def main() -> None:
    logging.getLogger("wakeful").addHandler(logging.NullHandler())  # commands print the warnings that concern them
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        app(prog_name="wakeful")
    except Exception as error:  # a boundary: our own errors are one line, and any other is a bug
        from wakeful.cognition.types.errors import WakefulError

        if not isinstance(error, WakefulError):
            raise
        complain(error)
        sys.exit(1)
