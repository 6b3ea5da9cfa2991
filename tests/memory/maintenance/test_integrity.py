import sqlite3
from contextlib import closing

import pytest

from support.lives import sql
from support.saying import values
from wakeful import StoreError


@pytest.fixture
def mind(mind):
    mind.ask("The kiln fires on Tuesdays")
    mind.facts.set("locker", "code", "1234")
    mind.facts.set("gate", "code", "99")
    mind.memory.recall("kiln")
    assert mind.db.check() == []
    return mind


@pytest.mark.parametrize(
    ("harm", "part", "detail", "advice"),
    [
        ("UPDATE claims SET user = 'bo' WHERE seq = 1", "references", "claims whose record is gone: 1", "dump"),
        ("DELETE FROM claims", "references", "sources of a claim that is gone: 2", "dump"),
        ("DELETE FROM blocks", "traces", "cannot be read: 1", "dump"),
        ("INSERT INTO keywords(keywords) VALUES ('delete-all')", "keywords", "missing from the keyword", "dump"),
        ("INSERT INTO keywords(rowid, terms) VALUES (77, 'stray')", "keywords", "no record: 1", "dump"),
        ("UPDATE corpora SET records = 77", "keywords", "miscounted: 1", "dump"),
        ("DELETE FROM chunks WHERE record = 1", "vectors", "vectors are gone: 1", "reindex"),
        ("UPDATE chunks SET vector = x'00' WHERE record = 1", "vectors", "wrong size: 1", "reindex"),
    ],
)
def test_damage_is_named_with_its_remedy(mind, harm, part, detail, advice):
    sql(mind.home, harm)
    (problem,) = mind.db.check()
    assert (problem.part, detail in problem.detail, advice in problem.advice) == (part, True, True)


def test_a_dump_and_a_load_keep_all_that_is_sound(mind, open_mind, tmp_path):
    sql(mind.home, "DELETE FROM records WHERE text LIKE '%1234%'")
    sql(mind.home, "UPDATE episodes SET trace = x'00'")
    sql(mind.home, "INSERT INTO keywords(keywords) VALUES ('delete-all')")
    dumped, other = mind.db.dump("mind.jsonl"), open_mind(home=tmp_path / "other")
    other.db.load(dumped.path)
    assert (dumped.left_out["claims"], dumped.left_out["traces"]) == (1, 1)
    assert (other.db.check(), values(other.facts.list()), len(other.memory.history())) == ([], ["99"], 2)


def test_a_spoilt_page_is_found_and_is_never_backed_up(mind, open_mind, home):
    mind.close()
    ((page,),) = sql(home, "SELECT rootpage FROM sqlite_master WHERE name = 'claims'")
    with (home / "mind.db").open("r+b") as file:
        file.seek((page - 1) * 8192)
        file.write(b"\xff" * 100)
    mind = open_mind()
    (problem,) = mind.db.check()
    assert (problem.part, "db restore" in problem.advice) == ("store", True)
    with pytest.raises(StoreError, match="damaged"):
        mind.db.backup_if_due()
    assert list((home / "backups").iterdir()) == []


def test_damaged_checkpoints_are_found_and_do_not_stop_a_backup(mind, open_mind, home, caplog):
    mind.close()
    (home / "checkpoints.db").write_text("not a database" * 100)
    mind = open_mind()
    assert [problem.part for problem in mind.db.check()] == ["checkpoints"]
    assert ([mind.db.backup()], "no checkpoints" in caplog.text) == (mind.db.backups(), True)


def test_the_printed_schema_builds_the_same_tables_and_indexes(mind):
    names = "SELECT name FROM sqlite_master ORDER BY name"
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(mind.db.schema())
        assert db.execute(names).fetchall() == sql(mind.home, names)
