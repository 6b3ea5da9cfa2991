import json
import subprocess
from pathlib import Path

import pytest
from typer.testing import CliRunner

from support.processes import BIN, wait_for
from wakeful import NotFound
from wakeful.app.cli import app

pytestmark = pytest.mark.usefixtures("keywords_only")


def db(*arguments, status=0):
    done = CliRunner().invoke(app, ["db", *map(str, arguments)], catch_exceptions=False)
    assert done.exit_code == status
    return done.stdout


def test_from_a_dump_through_damage_and_back(home, fixtures):
    assert db("load", fixtures / "format-1.jsonl").startswith("Loaded default. Records: ")
    assert "left alone: default" in db("load", fixtures / "format-1.jsonl")
    assert "No backups yet" in db("backups")
    with pytest.raises(NotFound, match="no folder"):
        db("backup", "nightly/")
    assert db("backup").startswith(f"Backed up to {home / 'backups'}")
    (home / "mind.db").write_text("not a database" * 100)
    assert "wakeful db restore" in db("check", status=1)
    assert "What it replaced is kept" in db("restore", db("backups").split()[-1], "--force")
    assert "are sound" in db("check")
    assert "up to date" in db("migrate")
    assert "CREATE TABLE records" in db("schema")
    assert json.loads(db("prune", "--json"))["backups"] == []
    assert (db("dump", "-", status=2), Path("-").exists()) == ("", False)
    assert json.loads(db("dump", "all.jsonl", "--all-users", "--json"))["rows"]["claims"] == 3


@pytest.mark.parametrize("command", ["backup", "check", "prune", "dump all.jsonl"])
def test_a_mistyped_home_is_not_made_and_passed_off_as_the_mind(home, command):
    with pytest.raises(NotFound, match="no mind in"):
        db(*command.split())
    assert not home.exists()


def test_the_daemon_backs_up_unasked(home):
    with subprocess.Popen([BIN / "wakeful", "daemon"], stderr=subprocess.DEVNULL) as daemon:
        try:
            assert wait_for(lambda: list(home.glob("backups/*-scheduled.zip")))
        finally:
            daemon.terminate()
    assert daemon.returncode == 0
