"""The `wakeful` command. Its modules import the heavy parts only when a command runs, so that `--help` is quick."""

import atexit
import gc
import io
import logging
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from wakeful.app.cli import (
    actions,
    addresses,
    approvals,
    ask,
    chat,
    daemon,
    db,
    demo,
    distil,
    doctor,
    entities,
    erase,
    facts,
    goals,
    import_,
    influence,
    init,
    keys,
    pairings,
    profile,
    recall,
    remind,
    rules,
    sensors,
    serve,
    service,
    skills,
    sleep,
    status,
    tasks,
    timers,
    timezone,
    tools,
    trace,
)
from wakeful.app.cli.eval import evaluate
from wakeful.app.cli.terminal import print_error
from wakeful.cognition.types.errors import WakefulError

app = typer.Typer(
    help="A lasting, inspectable mind for LLM agents.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
# In the order of `--help`.
for command in (
    *(chat.chat, ask.ask, demo.demo, init.init, doctor.doctor, timezone.timezone),
    *(recall.recall, recall.history, trace.trace, facts.facts, skills.skills, entities.entities),
    *(remind.remind, remind.inbox, goals.projects, sleep.sleep, distil.distil, erase.erase, serve.serve, serve.mcp),
    *(daemon.daemon, daemon.tick, daemon.pause, daemon.resume, daemon.cancel, status.status, status.inspect),
):
    app.command()(command)
app.command("import")(import_.import_)
app.command("eval")(evaluate)
for group in (
    *(profile, rules, timers, tasks, goals, influence, tools, approvals, actions),
    *(addresses, sensors, service, keys, pairings, db),
):
    app.add_typer(group.app, name=group.__name__.rpartition(".")[2])


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib import metadata

        print(f"wakeful {metadata.version('wakeful')}")
        raise typer.Exit


@app.callback()
def _options(
    context: typer.Context,
    home: Annotated[Path | None, typer.Option(help="The folder that holds the mind.", readable=False)] = None,
    user: Annotated[str | None, typer.Option(help="Whose memory to use.")] = None,
    model: Annotated[str | None, typer.Option(help="The chat model, as provider:name.")] = None,
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    context.obj = {"home": home, "user": user, "model": model}


def main() -> None:
    # Imports create many objects and no garbage. Scanning them at start and exit would take a quarter of a command's
    # time.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
    logging.getLogger("wakeful").addHandler(logging.NullHandler())  # commands print the warnings that concern them
    logging.getLogger("wakeful.download").addHandler(logging.StreamHandler())  # any command may have to wait for one
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        app(prog_name="wakeful")
    except WakefulError as error:  # any other is a bug, and keeps its traceback
        print_error(error)
        sys.exit(1)
