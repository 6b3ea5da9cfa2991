"""Runs the product in processes of its own."""

import multiprocessing
import os
import socket
import subprocess
import sys
import tempfile
import textwrap
import time
from pathlib import Path

from support.command import run_command

ROOT = Path(__file__).parents[2]
BIN = Path(sys.executable).parent
_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload(
    ["wakeful.app.cli", "wakeful.app.machinery", "wakeful.app.scheduler", "langchain_openai", "alembic.command"]
)


def wakeful(*arguments, piped=b""):
    """The command, in a process of its own. That is forked from one which has done the seconds of importing."""
    arguments = list(map(str, arguments))
    with tempfile.TemporaryDirectory() as folder:
        streams = [Path(folder, name) for name in ("in", "out", "err")]
        streams[0].write_bytes(piped.encode() if isinstance(piped, str) else piped)
        process = _forks.Process(target=run_command, args=(arguments, dict(os.environ), Path.cwd(), streams))
        process.start()
        process.join(600)
        process.kill()
        return subprocess.CompletedProcess(arguments, process.exitcode, *(s.read_bytes().decode() for s in streams[1:]))


def python(code, *arguments):
    command = [sys.executable, "-c", textwrap.dedent(code), *map(str, arguments)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def output_of(process):
    output, _ = process.communicate(timeout=300)
    assert process.returncode == 0
    return output


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result
