import shutil
import subprocess
import sys

import pytest

from support.processes import BIN, ROOT

HOST = """
import app, tools, wakeful
from wakeful import Mind
assert (app.NAME, tools.NAME) == ("host", "host")
assert "site-packages" in wakeful.__file__
with Mind() as mind:
    mind.ask("My dog is called Biscuit")
    print(mind.ask("What is my dog called?", thread="other").text)
"""


def run(*command, **options):
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.fixture
def source(tmp_path):
    """The checkout's files as they are now, in a repository of their own."""
    copy = tmp_path / "source"
    litter = shutil.ignore_patterns(".*", "__pycache__", "dist")
    shutil.copytree(ROOT, copy, symlinks=True, ignore=litter)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for command in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "Copy"]):
        run("git", *command, cwd=copy)
    return copy


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installed_copy_holds_a_conversation_inside_a_host_app(source, tmp_path, way):
    uv, venv, host = BIN / "uv", tmp_path / "venv", tmp_path / "host"
    package = f"wakeful @ git+{source.as_uri()}"
    if way == "wheel":
        run(uv, "build", "--quiet", "--python", sys.executable, "--out-dir", tmp_path / "dist", source)
        (package,) = (tmp_path / "dist").glob("*.whl")
    run(uv, "venv", "--quiet", "--python", sys.executable, venv)
    run(uv, "pip", "install", "--quiet", "--python", venv, "--constraint", ROOT / "constraints.txt", package)
    for name in ("app", "tools"):
        (host / name).mkdir(parents=True)
        (host / name / "__init__.py").write_text('NAME = "host"')
    (host / "main.py").write_text(HOST)
    assert "“My dog is called Biscuit”" in run(venv / "bin/python", "main.py", cwd=host)
    assert "Biscuit" in run(venv / "bin/wakeful", "history", cwd=host)


def test_the_constraints_hold_no_address():
    assert "://" not in (ROOT / "constraints.txt").read_text()
