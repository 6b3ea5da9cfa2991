"""What a command imports is most of the time that it takes. `benchmarks/starts.py` has the times."""

import json
import os

import pytest

from support.processes import output_of, python
from support.terminal import Terminal
from wakeful import Mind

HEAVY = {"chromadb", "httpx", "httpx2", "langchain", "langchain_core", "langgraph", "langsmith", "mcp"}
RUN = """
    import json, sys
    from wakeful.app.cli import app

    for command in sys.argv[1:]:
        assert not app(command.split(), standalone_mode=False)
        print("\\nloaded", json.dumps([command, sorted(sys.modules)]))
"""
WITH_NO_GRAPH = [
    *("recall ferry", "history", "trace", "facts", "profile", "skills", "status", "inspect state"),
    *("remind to call Bo tomorrow at 9am", "timers", "inbox", "tasks", "goals", "rules", "approvals", "actions"),
    *("pause", "resume", "timezone", "keys", "pairings", "db backup", "db check"),
]


def test_commands_that_run_no_graph_import_nothing_heavy(monkeypatch):
    with Mind() as mind:
        mind.ask("The ferry leaves Kiel at noon.")
    monkeypatch.setenv("WAKEFUL_MODEL", "openai:gpt-5")
    printed = output_of(python(RUN, *WITH_NO_GRAPH))
    assert "The ferry leaves Kiel at noon." in printed
    loaded = dict(json.loads(line[7:]) for line in printed.splitlines() if line.startswith("loaded "))
    assert list(loaded) == WITH_NO_GRAPH
    for command, modules in loaded.items():
        assert not {*HEAVY, "wakeful.memory.importers.formats"} & set(modules), command


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_chat_shows_its_prompt_while_the_graphs_load(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(f"""
import os, sys, time

def hold_up_langgraph(event, arguments):
    while event == "import" and arguments[0].startswith("langgraph") and not os.path.exists({str(tmp_path / "go")!r}):
        time.sleep(0.01)

sys.addaudithook(hold_up_langgraph)
""")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    with Terminal("chat") as terminal:
        terminal.answer("you>", "/rules\n")
        terminal.expect("No rules.")
        terminal.answer("you>", "The ferry leaves at noon.\n")
        (tmp_path / "go").touch()
        terminal.expect("Noted")
        terminal.answer("you>", "\x04")
        assert terminal.process.wait(120) == 0
