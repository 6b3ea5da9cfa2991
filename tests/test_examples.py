import runpy

import pytest

from support.processes import ROOT

PRINTS = {
    "script": "It rested on: ['My dog is called Biscuit']",
    "middleware": "Rain, as ever.\nRecalled: I live in Bergen. Revisions: 1.",
    "subgraph": "It wants to run: refund\nSent to the customer: Your refund is on its way.",
    "specialist_and_sensor": "the shop closes at five']\nFrom a heartbeat: ['Only ",
}


@pytest.mark.parametrize("name", PRINTS)
def test_an_example_runs(name, capsys):
    runpy.run_path(str(ROOT / f"examples/{name}.py"))
    assert PRINTS[name] in capsys.readouterr().out


def test_every_example_is_run():
    on_a_graph_server = {"remote_client", "studio_fork"}
    assert {path.stem for path in (ROOT / "examples").glob("*.py")} == PRINTS.keys() | on_a_graph_server
