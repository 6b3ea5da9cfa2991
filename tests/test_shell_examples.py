"""The manual's shell examples, run by bash. Only placeholders, ports and the size of a job are changed."""

import os
import re
import shlex
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest
from langgraph_sdk import get_sync_client

from support.exports import NOON, gpt_conversation, gpt_message, mail, mbox, slack, write, zipped
from support.pages import blocks
from support.processes import BIN, ROOT, free_port, wait_for, wakeful
from support.servers import running
from support.telegram_server import TOKEN, TelegramServer

EXAMPLES = {name: block for name, block in blocks("sh").items() if not name.startswith("guide-")}  # see test_guides.py
NEEDS_DOCKER = "deployment-2"


def example(name):
    return pytest.mark.parametrize("block", [pytest.param(EXAMPLES[name], id=name)])


@pytest.fixture(autouse=True)
def _in_a_checkout(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", f"{BIN}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("COLUMNS", "200")
    for folder in ("deploy", "examples"):
        (tmp_path / folder).symlink_to(ROOT / folder)


def changed(block, changes):
    for old, new in changes.items():
        assert old in block
        block = block.replace(old, str(new))
    return block


def bash(block, changes=None, *, typed=""):
    """What the lines print, with a person at the terminal who types `typed`. All must succeed."""
    keyboard, terminal = os.openpty()
    try:
        os.write(keyboard, typed.encode())
        command = ["bash", "-ec", changed(block, changes or {})]
        done = subprocess.run(command, stdin=terminal, capture_output=True, text=True, timeout=900)
    finally:
        os.close(keyboard)
        os.close(terminal)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@contextmanager
def serving(block):
    """Leaves the first line running, as in another terminal. Gives the other lines, the port and what it printed."""
    first, rest = block.split("\n", 1)
    port, log = free_port(), Path("serve.log")

    def is_up():
        assert process.poll() is None, log.read_text()
        with suppress(httpx.TransportError):
            return httpx.get(f"http://127.0.0.1:{port}/ui")

    with log.open("w") as output:
        command = [*shlex.split(first, comments=True), "--port", str(port)]
        process = subprocess.Popen(command, stdout=output, stderr=output)
    try:
        wait_for(is_up)
        yield rest, port, log.read_text()
    finally:
        process.kill()
        process.wait()


def key_in(output):
    return re.search(r"\bwk_\S+", output)[0]


def test_every_example_has_a_test():
    marks = (mark for test in globals().values() for mark in getattr(test, "pytestmark", ()))
    tested = {mark.args[1][0].id for mark in marks if mark.args[:1] == ("block",)}
    assert tested == EXAMPLES.keys() - {NEEDS_DOCKER}


@example("README-0")
def test_the_two_commands(block, open_mind):
    """On the environment that is running this, and with a suite of one test."""
    Path("Makefile").symlink_to(ROOT / "Makefile")
    Path(".venv").symlink_to(BIN.parent)
    write("test_one.py", "def test_one():\n    import wakeful")
    installed = {"make ": "make --assume-old=.venv/installed --assume-old=.venv/dev "}
    assert "1 passed" in bash(block, installed, typed="My dog is called Biscuit\n/quit\n")
    assert open_mind().memory.recall("dog")[0].text == "My dog is called Biscuit"


@example("telegram-0")
def test_making_a_pairing_code(block, keywords_only, monkeypatch):
    with TelegramServer() as telegram:
        monkeypatch.setenv("WAKEFUL_TELEGRAM__BASE_URL", telegram.url)
        monkeypatch.setenv("WAKEFUL_TELEGRAM__TOKEN", TOKEN)
        created, listed = (wakeful(*line.split()[1:]) for line in block.splitlines())
    assert f"https://t.me/wakeful_test_bot?start={created.stdout}" in created.stderr
    assert "No chat is paired" in listed.stdout


@example("erasure-0")
def test_erasing(block, keywords_only, mind):
    mind.memory.ingest([{"id": "m1", "text": "Figs"}, {"id": "m2", "text": "Plums"}, {"text": "It is heron-5521"}])
    mind.ask("The beach was windy", thread="holiday")
    mind.for_user("bo").ask("The beach was empty")
    imported = mind.imports.add(write("notes.md", "Pears ripen late")).id
    bash(block, {"ID": imported}, typed="y\n" * 3)
    assert mind.memory.recall("figs plums heron pears") == mind.for_user("bo").memory.recall("beach") == []
    assert mind.memory.recall("beach")[0].text == "The beach was windy"


@example("import-0")
def test_importing(block, keywords_only, mind, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    write("vault/kiln.md", "The kiln is in the shed")
    write(
        "chatgpt-export.zip", zipped({"conversations.json": [gpt_conversation(gpt_message("user", "A kiln, please"))]})
    )
    write("slack.zip", zipped(slack(studio_1=[{"ts": f"{NOON}.1", "user": "U1", "text": "The kiln is hot"}])))
    write("takeout.zip", zipped({"Mail/All.mbox": mbox(mail("The kiln is cold", From="ana@example.org"))}))
    earlier = mind.imports.add(write("old.md", "The kiln is broken")).id
    assert earlier in bash(block, {"ID": earlier})
    hits = mind.memory.recall("kiln")
    assert sorted((hit.text.split()[-1], hit.trust) for hit in hits) == [("cold", "user"), ("hot", "user")]


@example("evaluation-0")
def test_evaluating(block, server, monkeypatch):
    monkeypatch.setenv("WAKEFUL_BASE_URL", server.url)
    one_task = {
        "eval   ": "eval memory/two-steps --out first",
        "eval --ablations": "eval refusal/a-forbidden-word --ablations",
        "eval --live": "eval memory/two-steps --live",
        "FOLDER": "first",
    }
    reports = bash(block, one_task, typed="y\n").split("# Evaluation\n")[1:]
    assert (len(reports), reports[-1], server.requests[0]["model"]) == (5, reports[0], "gpt-4.1-mini")


@example("service-0")
def test_using_the_service(block, keywords_only, monkeypatch):
    with serving(block) as (rest, port, welcome):
        monkeypatch.setenv("KEY", key_in(welcome))
        assert "“My dog is called Biscuit”" in bash(rest, {"8765": port}, typed="What is my dog called?\n/quit\n")


@example("observatory-0")
def test_signing_in(block, keywords_only):
    with serving(block) as (rest, _, welcome):
        for printed in (welcome, bash(rest)):
            link = re.search(r"http\S+/ui/\S+", printed)[0]
            with httpx.Client(follow_redirects=True) as browser:
                assert browser.get(link).url.path == "/ui"


@example("storage-0")
def test_pointing_at_servers(block, new_database, shared_servers):
    addresses = {
        "postgresql://wakeful:PASSWORD@db.internal/wakeful": new_database(),
        "http://chroma.internal:8000": shared_servers["chroma_url"],
    }
    assert re.search("ok +postgres +answers.*\nok +index +the Chroma server answers", bash(block, addresses))


@pytest.fixture
def folder_for_servers(shared_servers):
    """It asks for those only to be skipped where they are not installed."""
    with running() as servers:
        yield servers.folder


@example("storage-1")
def test_trying_the_servers(block, folder_for_servers):
    printed = bash(f"{block}\necho $WAKEFUL_DATABASE_URL $WAKEFUL_CHROMA_URL", {"/tmp/servers": folder_for_servers})
    assert [address.partition(":")[0] for address in printed.split()] == ["postgresql", "http"]
    with pytest.raises(httpx.ConnectError):
        httpx.get(printed.split()[-1])


@example("storage-2")
def test_moving_a_mind(block, keywords_only, open_mind, new_database):
    open_mind().for_user("bo").ask("My bike is red")
    bash(block, {"postgresql://...": (url := new_database())})
    assert open_mind(database_url=url).for_user("bo").memory.recall("bike")[0].text == "My bike is red"


@example("deployment-0")
def test_calling_a_graph_server(block, keywords_only, studio):
    making, calling = block.splitlines()
    assert "“My bike is red”" in bash(calling, {"http://localhost:2024": studio.url, "KEY": key_in(bash(making))})


@pytest.mark.aegra
@example("deployment-1")
def test_replicas_on_aegra(block, folder_for_servers, monkeypatch):
    ports = [free_port(), free_port()]
    monkeypatch.setenv("PORTS", " ".join(map(str, ports)))
    *starting, stopping = changed(block, {"~/wakeful-stack": folder_for_servers}).splitlines()
    try:
        key = key_in(bash("\n".join(starting)))
        for port, message in zip(ports, ["My bike is red", "What colour is my bike?"], strict=True):
            with get_sync_client(url=f"http://127.0.0.1:{port}", api_key=key) as client:
                thread = client.threads.create()["thread_id"]
                state = client.runs.wait(thread, "wakeful", input={"messages": [("user", message)]})
        assert "“My bike is red”" in state["messages"][-1]["content"]
    finally:
        bash(stopping)


def test_the_entities_example_prints_what_it_shows(mind):
    texts = ["Dana Reyes leads Atlas at Acme.", "I asked Dana about Atlas.", "I met Rob Chen.", "I rang Bobby."]
    mind.memory.ingest([{"text": text} for text in texts])
    mind.facts.add("Dana Reyes", "employer", "Acme")
    lines = blocks("console")["recall-0"].splitlines()
    printed = bash("\n".join(f"{line[2:]} 2>&1" for line in lines if line.startswith("$ ")))
    shown = [line.split() for line in lines if not line.startswith("$ ")]
    assert [line.split() for line in printed.splitlines()][: len(shown)] == shown
    assert "Dana Reyes" in Path("acme.graphml").read_text()
