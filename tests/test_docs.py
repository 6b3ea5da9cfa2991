import re
import runpy
import shlex
import tomllib

import pytest
import typer

from support.processes import ROOT, wakeful
from wakeful.app.cli import app
from wakeful.app.settings import load_settings

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(language):
    return [
        pytest.param(code, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, code in enumerate(
            re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
        )
    ]


@pytest.mark.parametrize("code", examples("python"))
def test_a_python_example_runs(code):
    exec(code, {"__name__": "example"})


@pytest.mark.parametrize("text", examples("toml"))
def test_a_config_example_loads(text, home):
    home.mkdir()
    (home / "config.toml").write_text(text)
    assert load_settings({}).model_fields_set >= set(tomllib.loads(text))


@pytest.mark.parametrize("text", examples("yaml"))
def test_a_task_example_plays(text, tmp_path):
    (tmp_path / "own.yaml").write_text(text)
    assert "| own | 100 |" in wakeful("eval", "--tasks", "own.yaml", "--rung", "cycle").stdout


def test_every_command_in_a_shell_example_parses():
    blocks = "\n".join(example.values[0] for example in examples("sh"))
    lines = re.findall(r"(?:^|[ (])wakeful ([^|>\n]*)", blocks, re.MULTILINE)
    assert len(lines) > 20
    for line in lines:
        command, words = typer.main.get_command(app), shlex.split(line, comments=True)
        while words:
            context = typer.Context(command)
            _, words, _ = command.make_parser(context).parse_args(words)
            if not (words and hasattr(command, "commands")):
                assert words == [], line
                break
            command = command.commands[words.pop(0)]


def test_generated_parts_are_current():
    filled = runpy.run_path(str(ROOT / "docs/generate.py"))["filled"]
    assert [page.name for page in PAGES if filled(page) != page.read_text(encoding="utf-8")] == [], "run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
