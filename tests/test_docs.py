import re
import runpy
import tomllib

import pytest

from support.processes import ROOT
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


def test_generated_parts_are_current():
    filled = runpy.run_path(str(ROOT / "docs/generate.py"))["filled"]
    assert [page.name for page in PAGES if filled(page) != page.read_text(encoding="utf-8")] == [], "run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
