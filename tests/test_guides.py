"""The guides, followed step by step. Each command must print what its guide shows."""

import io
import json
import os
import re
import runpy
import shlex
import subprocess
import sys
import tomllib
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

import pytest

from support.openai_server import Say
from support.pages import blocks
from support.processes import BIN, ROOT
from support.telegram_server import TOKEN, TelegramServer
from wakeful.app.cli import app

CODE = r"\b[A-Z\d]{4}-[A-Z\d]{4}-[A-Z\d]{4}\b"
VARIES = re.compile(
    rf"{CODE}|\b[\da-f]{{8,16}}\b|\b[A-Z][a-z]{{2}} \d{{4}}-\d\d-\d\d( \d\d:\d\d(?=,))?|"
    r"by \d\d:\d\d|about [\d,]+ tokens"
)
"""Pairing codes, ids, today's date and time, and an estimate that follows the length of a prompt."""


class Keyboard(io.StringIO):
    """Someone at a terminal, who answers yes."""

    def isatty(self):
        return True

    def readline(self):
        print("y")
        return "y\n"


@pytest.fixture(autouse=True)
def _in_a_checkout(tmp_path, server, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.setenv("OPENAI_API_BASE", server.url)


def steps(guide):
    """Each command of a guide's transcripts, with the output that is shown for it."""
    transcript = "".join(block for name, block in blocks("console").items() if name.startswith(f"guide-{guide}-"))
    return [tuple(step.split("\n", 1)) for step in re.split(r"^\$ ", transcript, flags=re.MULTILINE)[1:]]


def run(command):
    """What a command prints. Wakeful and Python run in this process, which saves seconds of importing."""
    program, *arguments = shlex.split(command)
    if program == "echo":
        return subprocess.check_output(["bash", "-c", command], text=True)
    screen = io.StringIO()
    with patch.multiple(sys, argv=arguments, stdin=Keyboard()), redirect_stdout(screen), redirect_stderr(screen):
        if program == "wakeful":
            with pytest.raises(SystemExit) as ended:
                app(arguments)
            assert not ended.value.code, screen.getvalue()
        else:
            runpy.run_path(arguments[0])
    return screen.getvalue()


def assert_shows(printed, shown):
    pattern = ".*".join(map(re.escape, VARIES.sub("*", shown).split("…")))
    assert re.fullmatch(pattern, VARIES.sub("*", printed), re.DOTALL), f"The guide shows:\n{shown}\nNot:\n{printed}"


def follow(guide_steps):
    for command, shown in guide_steps:
        assert_shows(printed := run(command), shown)
    return printed


def knowing(words, reply):
    """A scripted reply that is given only if the prompt holds what a model would need for it."""
    return lambda request: Say(reply if all(word in str(request["messages"]) for word in words) else "I don't know.")


def passing_init():
    return [
        Say(tool="get_test_number", arguments='{"test": "setup"}'),
        lambda asked: Say(asked["messages"][-1]["content"]),
    ]


def test_the_steps_that_install_name_extras_and_targets_that_exist():
    """They need the network, so they are not run."""
    commands = "".join(block for name, block in blocks("sh").items() if name.startswith("guide-"))
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    targets = re.findall(r"^(\w+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
    known = {
        *("python3 -m venv .venv", "source .venv/bin/activate", "export WAKEFUL_HOME=~/wakeful-studio"),
        *("pip install .", *(f"pip install '.[{extra}]'" for extra in extras)),
        *(f"make {target}" for target in targets),
    }
    assert set(commands.splitlines()) - known == set()


def test_the_assistant_guide(server, monkeypatch):
    facts = [
        {"subject": "user", "attribute": "city", "value": "Leipzig", "quote": "I live in Leipzig"},
        {"subject": "user", "attribute": "daughter", "value": "Mia", "quote": "My daughter is called Mia"},
        {"subject": "Mia", "attribute": "allergy", "value": "peanuts", "quote": "Mia is allergic to peanuts"},
    ]
    briefing = "Good morning. Buy Mia's cake by tomorrow, and check that it has no peanuts."
    server.steps = [
        *passing_init(),
        Say(json.dumps({"facts": facts})),
        knowing(["Brandt Heating", "2026-02-03"], "Brandt Heating, on 3 February 2026."),
        knowing(["Buy a cake for Mia", "peanuts"], briefing),
        knowing(["behind the washing machine"], "Behind the washing machine."),
        Say(briefing),
    ]
    *before, (daemon, awake) = [(line.replace("YOUR-TOKEN", TOKEN), shown) for line, shown in steps("assistant")]
    chat = re.findall(r"you: (.*)\nbot: (.*)", blocks("text")["guide-assistant-0"])
    with TelegramServer() as telegram, Path("daemon.log").open("w") as log:
        monkeypatch.setenv("WAKEFUL_TELEGRAM__BASE_URL", telegram.url)
        code, phone = re.search(CODE, follow(before))[0], telegram.person(7)
        quick = os.environ | {"WAKEFUL_HEARTBEAT__SECONDS": "0.1"}
        process = subprocess.Popen(shlex.split(f"{BIN}/{daemon}"), env=quick, stdout=log, stderr=log)
        try:
            for said, shown in chat:
                assert_shows(phone.ask(re.sub(CODE, code, said)), shown)
            assert_shows(Path("daemon.log").read_text(), awake)
            run("wakeful timers run r1")
            assert briefing in phone.read()["text"]
        finally:
            process.kill()
            process.wait()
    assert set(server.keys) == {"Bearer YOUR-KEY"}


def test_the_langchain_guide():
    Path("agent.py").write_text(blocks("python")["guide-langchain-0"], encoding="utf-8")
    follow(steps("langchain"))


def test_the_studio_guide(server, request, open_mind):
    server.steps = [
        *passing_init(),
        Say("Noted."),
        knowing(["I never fly"], "Take the train to Prague."),
        knowing(["I never fly"], "Dresden is an hour away by train."),
        knowing(["it has bullet points"], "Vienna or Prague, both by train."),
    ]
    *before, (script, shown) = steps("studio")
    follow([*steps("assistant")[:2], *before])
    studio = request.getfixturevalue("studio")
    follow([(script.replace("http://127.0.0.1:2024", studio.url), shown)])

    thread = studio.threads.search()[0]["thread_id"]
    results = {
        task["name"]: task["result"]
        for state in studio.threads.get_history(thread, limit=50)
        for task in state["tasks"]
        if task["result"]
    }
    table = re.findall(r"^\| `(\w+)` .* `(\w+)` \|$", (ROOT / "docs/guide-studio.md").read_text("utf-8"), re.MULTILINE)
    assert [node for node, channel in table if channel in results[node]] == shown.split("\n")[0].split()[1::2]
    assert [each.text for each in open_mind().memory.history(thread)[1:]] == ["Vienna or Prague, both by train."]
