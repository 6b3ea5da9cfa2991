import queue
import sqlite3
import threading
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest

from support.lives import sight, sql
from support.processes import python, wait_for
from support.saying import values
from wakeful import InvalidInput, NotFound, StoreError, restore
from wakeful.app.scheduler import run_backups


@pytest.fixture
def backup(mind, home):
    """The code is 1234 in the backup, and 5678 in the home, which is closed."""
    mind.facts.set("locker", "code", "1234")
    made = mind.db.backup().path
    mind.facts.set("locker", "code", "5678")
    mind.close()
    return made


@pytest.fixture
def old_store(home, fixtures):
    home.mkdir()
    with closing(sqlite3.connect(home / "mind.db")) as db:
        db.executescript((fixtures / "revision-0001.sql").read_text(encoding="utf-8"))


def codes(mind):
    with mind:
        return values(mind.facts.get("locker", "code"))


def repacked(backup, name, change):
    with ZipFile(backup) as old, ZipFile("changed.zip", "w") as new:
        for each in old.namelist():
            new.writestr(each, change(old.read(each)) if each == name else old.read(each))
    return "changed.zip"


def test_a_backup_holds_the_whole_mind_and_no_settings(lived, home, open_mind, tmp_path, model, sent):
    (home / "notes/default").mkdir(parents=True)
    (home / "notes/default/figs.md").write_text("Ripe in August")
    (home / "config.toml").write_text('api_key = "hush"')
    made = lived.db.backup()
    assert (list((home / "backups").iterdir()), lived.db.backups()) == ([made.path], [made])
    assert made.path.stat().st_mode & 0o777 == 0o600
    with ZipFile(made.path) as archive:
        assert archive.namelist() == ["backup.json", "mind.db", "checkpoints.db", "notes/default/figs.md"]
    assert restore(made.path, tmp_path / "new").replaced is None
    again = open_mind(home=tmp_path / "new")
    assert sight(again) == sight(lived)
    assert (again.home / "notes/default/figs.md").read_text() == "Ripe in August"
    assert (again.approve(again.approvals.list()[0].id).text, sent) == ("Done.", ["bo"])


def test_beside_a_writing_process_a_backup_is_whole_and_a_restore_is_refused(open_mind, home, tmp_path):
    writing = """
        from wakeful import Mind
        mind = Mind(embedder="none")
        for number in range(10**6):
            mind.memory.ingest([{"text": f"Crate {number} holds {fruit}"} for fruit in ("figs", "plums", "limes")])
        """
    mind = open_mind()
    with python(writing) as writer:
        try:
            wait_for(lambda: sql(home, "SELECT 1 FROM records"))
            made = [mind.db.backup() for _ in range(3)]
            mind.close()
            with pytest.raises(StoreError, match=f"open in process {writer.pid}"):
                restore(made[0].path, force=True)
        finally:
            writer.kill()
    for each in made:
        restore(each.path, force=True)
        with open_mind() as mind:
            assert (mind.db.check(), sql(home, "SELECT count(*) % 3 FROM records")) == ([], [(0,)])


def test_a_restore_needs_force_and_can_itself_be_undone(backup, open_mind, home):
    (home / "notes").mkdir()
    (home / "notes/new.md").write_text("Written since")
    with pytest.raises(InvalidInput, match="--force"):
        restore(backup)
    assert codes(open_mind()) == ["5678"]
    replaced = restore(backup.name, force=True).replaced
    assert (codes(open_mind()), list((home / "notes").iterdir())) == (["1234"], [])
    restore(replaced.path, force=True)
    assert (codes(open_mind()), (home / "notes/new.md").read_text()) == (["5678"], "Written since")


def test_a_restore_is_refused_while_this_process_has_the_home_open(backup, open_mind):
    mind = open_mind()
    with pytest.raises(StoreError, match="close its Mind"):
        restore(backup, force=True)
    assert codes(mind) == ["5678"]


def test_a_store_past_opening_is_restored_and_its_bytes_are_kept(backup, open_mind, home):
    (home / "mind.db").write_bytes(b"not a database" * 1000)
    (home / "chroma").mkdir()
    with pytest.raises(StoreError):
        open_mind()
    replaced = restore(backup, force=True).replaced
    assert (codes(open_mind()), (home / "chroma").exists()) == (["1234"], False)
    with ZipFile(replaced.path) as archive:
        assert archive.read("mind.db") == b"not a database" * 1000
    with pytest.raises(InvalidInput, match="salvage"):
        restore(replaced.path, force=True)


def test_a_backup_that_cannot_be_trusted_replaces_nothing(backup, open_mind, home, tmp_path):
    def refused(path, cause):
        with pytest.raises((InvalidInput, NotFound), match=cause):
            restore(path, force=True)

    whole = backup.read_bytes()
    for spoilt in (whole[:-100], whole[:2000] + bytes(50) + whole[2050:], b""):
        (tmp_path / "spoilt.zip").write_bytes(spoilt)
        refused("spoilt.zip", "damaged")
    refused(repacked(backup, "mind.db", lambda db: db[: len(db) // 2]), "damaged")
    refused(repacked(backup, "backup.json", lambda _: b'{"format": 2}'), "newer version")
    refused("missing.zip", "no backup")
    with open_mind(home=tmp_path / "future") as future:
        sql(future.home, "UPDATE alembic_version SET version_num = '9999'")
        refused(future.db.backup().path, "newer version")
    assert (codes(open_mind()), list(home.glob("restoring*"))) == (["5678"], [])


def test_a_restore_that_was_cut_short_is_completed_on_opening(backup, open_mind, home):
    with ZipFile(backup) as archive:
        archive.extract("mind.db", home / "restoring")
    (home / "mind.db").unlink()
    assert (codes(open_mind()), (home / "restoring").exists()) == (["1234"], False)


@pytest.mark.usefixtures("old_store")
def test_a_store_at_revision_0001_is_backed_up_and_migrated_and_so_is_its_backup(open_mind, tmp_path):
    mind = open_mind()
    (before,) = open_mind().db.backups()
    with ZipFile(before.path) as archive:
        archive.extractall(tmp_path / "before")
    assert (before.kind, sql(tmp_path / "before", "SELECT * FROM alembic_version")) == ("migration", [("0001",)])
    restore(before.path, tmp_path / "new")
    for each in (mind, open_mind(home=tmp_path / "new")):
        assert values(each.facts.history("stand-up")) == ["A", "B"]
        assert each.memory.recall("kiln")[0].text == each.trace().message == "The kiln fires on Tuesdays"
        assert [len(part.list()) for part in (each.rules, each.timers, each.goals)] == [1, 1, 1]
        assert each.db.check() == []


@pytest.mark.usefixtures("old_store")
def test_a_store_that_cannot_be_backed_up_is_not_migrated(open_mind, home):
    (home / "backups").write_text("in the way")
    with pytest.raises(StoreError, match="Cannot keep backups"):
        open_mind()
    assert sql(home, "SELECT * FROM alembic_version") == [("0001",)]


def test_the_schedule_waits_for_its_interval_and_for_a_change(open_mind, clock):
    mind = open_mind(model=None)
    mind.ask("The kiln fires on Tuesdays")
    assert mind.db.backup_if_due().kind == "scheduled"
    mind.ask("The van takes diesel")
    clock.advance(hours=23)
    assert mind.db.backup_if_due() is None
    clock.advance(hours=1)
    assert open_mind(db={"backup_hours": 0}).db.backup_if_due() is None
    assert mind.db.backup_if_due()
    for _ in range(3):
        clock.advance(days=1)
        mind.tick()
        assert mind.db.backup_if_due() is None
    (mind.home / "notes").mkdir()
    (mind.home / "notes/figs.md").write_text("Ripe in August")
    assert mind.db.backup_if_due()


def test_rotation_deletes_only_what_the_schedule_made(open_mind, clock, home):
    mind = open_mind(db={"backups_kept": 2})
    renamed = mind.db.backup_if_due().path.rename(home / "backups/before-the-move.zip")
    (home / "backups/holiday.zip").write_text("not ours")
    kept, scheduled = {renamed, mind.db.backup().path, mind.db.backup().path, home / "backups/holiday.zip"}, []
    for day in range(4):
        clock.advance(days=1)
        mind.facts.set("locker", "code", str(day))
        scheduled.append(mind.db.backup_if_due())
    assert set((home / "backups").iterdir()) == {*kept, scheduled[2].path, scheduled[3].path}
    assert open_mind(db={"backups_kept": 1}).db.prune().backups == [scheduled[2]]


def test_a_backup_goes_where_it_is_told_and_overwrites_nothing(mind, tmp_path):
    assert (mind.db.backup(tmp_path).path.parent, mind.db.backup("a.zip").path) == (tmp_path, Path("a.zip").absolute())
    with pytest.raises(InvalidInput, match="exists already"):
        mind.db.backup("a.zip")
    assert list((mind.home / "backups").iterdir()) == []


def test_a_failing_schedule_is_reported_and_goes_on(mind, home):
    (home / "backups").write_text("in the way")
    stop, errors = threading.Event(), queue.SimpleQueue()
    schedule = threading.Thread(target=run_backups, args=(mind, stop, errors.put))
    schedule.start()
    try:
        assert ("Cannot keep backups" in str(errors.get(timeout=60)), schedule.is_alive()) == (True, True)
    finally:
        stop.set()
        schedule.join()
