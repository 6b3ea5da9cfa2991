import json
import re
import runpy
import tomllib

import pytest

from support.pages import PAGES, blocks
from support.processes import ROOT, wakeful
from wakeful.app.settings import load_settings


def examples(language):
    return [pytest.param(code, id=name) for name, code in blocks(language).items()]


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


def test_the_example_of_a_dump_loads(tmp_path):
    (tmp_path / "ana.jsonl").write_text(blocks("json")["backups-0"])
    assert wakeful("--user", "ana", "db", "load", "ana.jsonl").returncode == 0
    wakeful("--user", "ana", "db", "dump", "again.jsonl")
    row = json.loads(blocks("json")["backups-0"].splitlines()[1])
    assert row in map(json.loads, (tmp_path / "again.jsonl").read_text().splitlines())


def test_generated_parts_are_current():
    filled = runpy.run_path(str(ROOT / "docs/generate.py"))["filled"]
    assert [page.name for page in PAGES if filled(page) != page.read_text(encoding="utf-8")] == [], "run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_source_files_that_a_page_names_exist(page):
    folders = "app|graphs|tools|memory|cognition|src|tests|benchmarks"
    paths = re.findall(rf"`((?:{folders})/[\w/.]*)`", page.read_text(encoding="utf-8"))
    assert [path for path in paths if not (ROOT / path).exists()] == []


def anchors(page):
    """The names that GitHub gives to the page's headings."""
    prose = re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL | re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in re.findall(r"(?m)^#+ (.+)", prose)}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_to_a_heading_find_it(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)", page.read_text(encoding="utf-8"))
    assert [f"{file}#{name}" for file, name in links if name not in anchors(page.parent / (file or page.name))] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
