"""`run_shell` and `run_python`. They are not a sandbox: a command can do whatever this process's user can."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from wakeful.cognition.types.calls import ToolResult
from wakeful.cognition.types.frozen import Frozen
from wakeful.memory.folders import WORK, users_folder
from wakeful.tools.base import Situation, Tool, builtin
from wakeful.tools.settings import ProgramSettings
from wakeful.tools.threads import wait

MAX_OUTPUT = 1_000_000
_INHERITED = ("PATH", "LANG", "LC_ALL", "TZ", "TMPDIR")


class Command(Frozen):
    command: str


class Code(Frozen):
    code: str


def program_tools(settings: ProgramSettings, home: Path, timeout: float) -> list[Tool]:
    def folder(situation: Situation) -> Path:
        if settings.folder is None:
            return users_folder(home / WORK, situation.stores.scope.user)
        (chosen := home / settings.folder.expanduser()).mkdir(parents=True, exist_ok=True)
        return chosen

    @builtin(Command, internal=False, never_rests=True)
    def run_shell(arguments: Command, situation: Situation) -> ToolResult:
        """Run a shell command in your working folder."""
        return _run(["/bin/sh", "-c", arguments.command], folder(situation), timeout)

    @builtin(Code, internal=False, never_rests=True)
    def run_python(arguments: Code, situation: Situation) -> ToolResult:
        """Run Python code, and see what it prints."""
        return _run([sys.executable, "-X", "utf8", "-u", "-c", arguments.code], folder(situation), timeout)

    return [tool for tool, wanted in [(run_shell, settings.shell), (run_python, settings.python)] if wanted]


def _run(command: Sequence[str], folder: Path, timeout: float) -> ToolResult:
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ} | {"HOME": str(folder)}
    process = subprocess.Popen(
        command,
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    )
    overdue = threading.Event()

    def kill_group() -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)

    def on_timeout() -> None:
        overdue.set()
        kill_group()

    def collect() -> bytes:
        with process:
            output = process.stdout.read(MAX_OUTPUT) if process.stdout else b""
            if len(output) == MAX_OUTPUT:
                kill_group()
        return output

    timer = threading.Timer(timeout, on_timeout)
    timer.start()
    try:
        output = wait(collect, timeout=timeout + 5)  # a child that left the group may hold the pipe open
    finally:
        timer.cancel()
        kill_group()
    ending = f"exit code {process.returncode}" if process.returncode else ""
    if overdue.is_set() or len(output) == MAX_OUTPUT:
        ending = f"killed after {timeout:g} s" if overdue.is_set() else "killed after 1 MB of output"
    text = output.decode(errors="replace").strip()
    text = f"{text}\n[{ending}]".strip() if ending else text
    return ToolResult(text=text, status="unknown" if overdue.is_set() else "failed" if ending else "ok")
