"""A home on a small file system of its own, which really fills up."""

import os
import shutil
import subprocess

import pytest
from langchain_core.embeddings import DeterministicFakeEmbedding

from support.indexes import crates, fill, nearest
from wakeful import StoreError
from wakeful.testing import call

ROOMS = [0, *(40_000 * 3**power for power in range(7))]
"""Bytes left free, so that the work is cut short at one place after another."""


class Disk:
    def __init__(self, folder):
        self.ballast = folder / "ballast"

    def fill(self, room=0):
        with self.ballast.open("ab") as file:
            os.posix_fallocate(file.fileno(), 0, shutil.disk_usage(self.ballast).free - room)

    def make_room(self):
        self.ballast.unlink()

    def failures(self, work):
        """Try the work with more and more room, until it succeeds. Yields after each failure, with room again."""
        for room in ROOMS:
            self.fill(room)
            try:
                work()
            except StoreError as error:
                message = str(error)
            else:
                assert room, "it needed no room"
                return
            finally:
                self.make_room()
            assert "disk is full" in message or "No space left" in message
            yield
        pytest.fail("It never had enough room.")


@pytest.fixture
def home(tmp_path):
    return tmp_path / "disk/home"


@pytest.fixture
def disk(home):
    home.parent.mkdir()
    mount = subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs", home.parent], capture_output=True)
    if mount.returncode:
        pytest.skip(f"These tests mount a tmpfs. {mount.stderr.decode()}")
    yield Disk(home.parent)
    subprocess.run(["umount", "--lazy", home.parent], check=True)


@pytest.fixture
def program(disk, open_mind, make_sender):
    class Program:
        mind = None

        def restart(self):
            """Closing removes SQLite's log, so that the next write needs new room."""
            if self.mind:
                self.mind.close()
            options = {"tools": [make_sender()], "acting": {"approval": ["send"]}}
            self.mind = open_mind(embedder=DeterministicFakeEmbedding(size=16), **options)
            return self.mind

    return Program()


def write_to(name, mind, model):
    def is_sent(prompt):
        return any(made["args"]["to"] == name for message in prompt for made in getattr(message, "tool_calls", ()))

    model.script(lambda prompt: "Sent." if is_sent(prompt) else call("send", to=name))
    reply = mind.ask(f"Write to {name}", episode=name)
    return mind.approve(reply.approval.id) if reply.approval else reply


def test_a_turn_is_finished_once_there_is_room(program, disk, model, sent):
    program.restart()
    names = ["0"]
    for _ in disk.failures(lambda: write_to(names[-1], program.mind, model)):
        assert write_to(names[-1], program.mind, model).text == "Sent."
        program.restart()
        names.append(str(len(names)))
    assert sent == names
    assert program.mind.db.check() == []


@pytest.mark.parametrize("next_episode", ["cut", "another"])
def test_an_effect_whose_result_could_not_be_stored_is_not_repeated(open_mind, disk, model, sent, next_episode):
    def send(to: str) -> str:
        """Send a message."""
        sent.append(to)
        disk.fill()
        return "sent"

    mind = open_mind(embedder="none", tools=[send])
    model.script(call("send", to="bo"))  # and again, when it is told that the outcome is unknown
    with pytest.raises(StoreError, match="disk is full"):
        mind.ask("Write to Bo", episode="cut")
    disk.make_room()
    assert mind.ask("Write to Bo", episode=next_episode).outcome == "awaiting_approval"
    assert sent == ["bo"]
    assert len(mind.actions.unknown()) == 1
    assert mind.db.check() == []


def test_an_import_goes_on_where_it_stopped(program, disk, tmp_path):
    (file := tmp_path / "crates.csv").write_text("text\n" + "".join(f"Crate {n} is packed\n" for n in range(600)))
    program.restart()
    for _ in disk.failures(lambda: program.mind.imports.add(file)):
        assert program.restart().db.check() == []
    assert [(each.records, each.finished) for each in program.mind.imports.list()] == [(600, True)]


def test_an_erasure_does_not_happen_or_is_finished_at_the_next_opening(program, disk, home):
    program.restart().ask("The code is heron")
    program.restart()
    for _ in disk.failures(lambda: program.mind.memory.erase(text="heron")):
        assert program.restart().db.check() == []
        holding = [path for path in home.rglob("*") if path.is_file() and b"heron" in path.read_bytes()]
        assert bool(holding) == bool(program.mind.memory.history())
    assert program.mind.memory.history() == []


def test_a_backup_or_a_dump_leaves_no_part_of_itself(program, disk, home):
    mind = program.restart()
    mind.memory.ingest(crates(0, 50))
    for _ in disk.failures(mind.db.backup):
        assert list(home.glob("backups/*")) == []
    (backup,) = mind.db.backups()
    for _ in disk.failures(lambda: mind.db.dump(home / "backups/dump.jsonl")):
        assert list(home.glob("backups/*")) == [backup.path]


@pytest.mark.usefixtures("chroma_early")
def test_recall_is_whole_while_chroma_has_no_room(program, disk, home):
    mind = program.restart()
    mind.memory.ingest(crates(0, 300))
    for room in ROOMS[:4]:
        mind = program.restart()
        shutil.rmtree(home / "chroma", ignore_errors=True)
        disk.fill(room)
        fill(mind)
        assert nearest(mind, 7) == "7"
        disk.make_room()
    assert fill(mind).is_dir()
    assert nearest(mind, 299) == "299"


def test_a_new_home_opens_once_there_is_room(program, disk):
    assert list(disk.failures(program.restart))
    assert program.mind.db.check() == []
