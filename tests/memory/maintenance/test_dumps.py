import json
import tracemalloc

import pytest

from support.lives import live, sight, sql
from support.saying import values
from wakeful import InvalidInput, NotFound, StoreError
from wakeful.memory.columns import metadata
from wakeful.memory.maintenance.dump_format import DUMPED
from wakeful.memory.recall.embedders import DEFAULT_EMBEDDER


@pytest.fixture
def other(open_mind, tmp_path):
    return open_mind(home=tmp_path / "other")


@pytest.fixture
def lines(fixtures):
    return (fixtures / "format-1.jsonl").read_bytes().splitlines(keepends=True)


def test_every_table_is_dumped_or_named_as_rebuilt():
    rebuilt = ["blocks", "terms", "corpora", "sentence_vectors", "retired_spaces", "leases", "credentials"]
    rebuilt += ["agenda", "connections", "pairings", "chat_messages"]
    assert sorted([*DUMPED, *rebuilt]) == sorted(metadata.tables)


@pytest.mark.both
def test_a_dump_loaded_into_an_empty_home_gives_the_same_mind(open_mind, model, clock, tmp_path):
    mind = live(open_mind(embedder=DEFAULT_EMBEDDER), model, clock)
    before, other = sight(mind), open_mind(home=tmp_path / "other", embedder=DEFAULT_EMBEDDER)
    dumped = mind.db.dump("mind.jsonl")
    assert (list(dumped.rows), dumped.left_out) == (list(DUMPED), {})
    assert other.db.load("mind.jsonl").rows == dumped.rows
    assert sight(other) == before
    assert other.facts.history() == mind.facts.history()
    for table in ("terms", "corpora", "blocks"):
        assert sorted(sql(other.home, f"SELECT * FROM {table}")) == sorted(sql(mind.home, f"SELECT * FROM {table}"))
    assert other.db.check() == []
    assert len(dumped.path.read_text(encoding="utf-8").splitlines()) == sum(dumped.rows.values()) + 2
    assert dumped.path.stat().st_mode & 0o777 == 0o600


@pytest.mark.both
def test_a_load_beside_another_user_changes_neither_and_the_mind_goes_on(lived, other, model, clock, sent):
    bo = live(other.for_user("bo"), model, clock)
    mine, theirs = sight(lived), sight(bo)
    other.db.load(lived.db.dump("mind.jsonl").path)
    assert sight(other) == mine
    assert (sight(bo), other.db.check()) == (theirs, [])
    sources = """
        SELECT count(*) FROM provenance p JOIN claims c ON CAST(c.seq AS TEXT) = item AND c.record = p.record
        WHERE kind = 'claim'
    """
    assert sql(other.home, sources) == sql(other.home, "SELECT count(*) FROM claims")
    model.script("Done.")
    assert (other.approve(other.approvals.list()[0].id).text, sent) == ("Done.", ["bo"])


@pytest.mark.both
def test_a_dump_has_one_user_unless_asked_for_all(mind, other):
    mind.facts.set("locker", "code", "1234")
    mind.for_user("zelda").facts.set("locker", "code", "heron")
    text = mind.db.dump("one.jsonl").path.read_text()
    assert ("zelda" in text, "heron" in text) == (False, False)
    assert other.db.load(mind.db.dump("all.jsonl", all_users=True).path).users == ["default", "zelda"]
    assert values(other.for_user("zelda").facts.list()) == ["heron"]


@pytest.mark.both
def test_a_dump_is_of_one_instant_though_another_writes(mind, open_mind, other):
    mind.facts.set("locker", "code", "1234")
    writer = open_mind()

    def clock():  # the dump reads it after it has listed the users
        writer.facts.set("gate", "code", "99")
        return writer.runtime.home.clock()

    other.db.load(open_mind(clock=clock).db.dump("mind.jsonl", all_users=True).path)
    assert (values(other.facts.list()), len(mind.facts.list())) == (["1234"], 2)


@pytest.mark.both
def test_loading_twice_is_harmless_and_any_other_merge_is_refused(mind, other):
    mind.facts.set("locker", "code", "1234")
    other.memory.recall("anything")
    other.tick()
    other.db.load(mind.db.dump("first.jsonl").path)
    other.facts.set("locker", "code", "5678")
    again = other.db.load("first.jsonl")
    assert (again.users, again.already_loaded, again.rows) == ([], ["default"], {})
    with pytest.raises(InvalidInput, match="default has records here already"):
        other.db.load(mind.db.dump("second.jsonl").path)
    assert values(other.facts.list()) == ["5678"]


@pytest.mark.both
def test_a_load_does_not_bring_back_what_was_erased_here(mind, fixtures):
    mind.memory.ingest([{"id": "m2", "text": "Omar drives for Acme"}])
    mind.memory.erase(ids=["m2"])
    with pytest.raises(InvalidInput, match=r"Line 2 .* erased here"):
        mind.db.load(fixtures / "format-1.jsonl")


@pytest.mark.both
def test_a_mind_is_sound_after_an_erasure_and_its_dump_carries_that(lived, other):
    lived.memory.erase(text="Priya")
    dumped = lived.db.dump("mind.jsonl")
    other.db.load(dumped.path)
    assert (lived.db.check(), dumped.left_out, b"Priya" in dumped.path.read_bytes()) == ([], {}, False)
    assert other.memory.recall("Acme") == lived.memory.recall("Acme")
    tombstones = "SELECT * FROM tombstones ORDER BY digest"
    assert sql(other.home, tombstones) == sql(lived.home, tombstones)


@pytest.mark.both
def test_erasure_reaches_what_was_loaded(lived, other):
    other.for_user("bo").ask("Hello")
    other.db.load(lived.db.dump("before.jsonl").path)
    assert other.memory.erase(ids=["m1"]).counts == lived.memory.erase(ids=["m1"]).counts
    assert other.db.check() == []


@pytest.mark.both
def test_bookmarks_past_the_last_record_do_not_hide_new_ones(mind, other):
    mind.memory.ingest([{"text": "The kiln fires on Tuesdays"}])
    sql(mind.home, "UPDATE spaces SET through = 50")
    sql(mind.home, "INSERT INTO state VALUES ('default', 'read:imported:trusted', '50')")
    other.db.load(mind.db.dump("mind.jsonl").path)
    other.memory.ingest([{"text": "The van takes diesel"}])
    assert (other.db.check(), other.sleep().unread_imports) == ([], 1)


@pytest.mark.parametrize(
    "saved",
    [lambda text: text, lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n\r\n"), bytes.rstrip],
    ids=["as written", "with a BOM, CRLF and empty lines", "with no last newline"],
)
@pytest.mark.both
def test_a_dump_in_format_1_loads(mind, lines, tmp_path, saved):
    (tmp_path / "saved.jsonl").write_bytes(saved(b"".join(lines)))
    mind.db.load("saved.jsonl")
    assert values(mind.facts.history("stand-up")) == ["A", "B"]
    assert [len(each.list()) for each in (mind.rules, mind.timers, mind.goals, mind.approvals)] == [1, 1, 1, 1]
    assert "The kiln fires on Tuesdays" in [hit.text for hit in mind.memory.recall("kiln")]
    assert (mind.trace().message, mind.db.check()) == ("Greet Bo", [])


def changed(lines, table, **row):
    at = next(at for at, line in enumerate(lines) if json.loads(line).get("table") == table)
    line = json.dumps({"table": table, "row": {**json.loads(lines[at])["row"], **row}})
    return [*lines[:at], f"{line}\n".encode(), *lines[at + 1 :]]


SPOILT = {
    "cut short after": lambda lines: lines[:-1],
    "cut short in": lambda lines: [*lines[:-2], lines[-2][:30]],
    r"counts \d+ rows of chunks": lambda lines: [*lines[:-2], lines[-1]],
    "the file goes on": lambda lines: lines * 2,
    "Line 3 .* not one whole JSON": lambda lines: [*lines[:2], b"{oops\n", *lines[2:]],
    "Line 3 .* repeats an earlier row": lambda lines: [*lines[:2], *lines[1:]],
    "Line 2 .* expected an object": lambda lines: [lines[0], b"[1]\n"],
    "Line 2 .* no table 'moods'": lambda lines: [lines[0], b'{"table": "moods", "row": {}}\n'],
    "Line 3 .* out of order": lambda lines: [lines[0], lines[-2], *lines[1:]],
    "Line 2 .* time: ": lambda lines: changed(lines, "records", time="2026-01-05T09:00"),
    "Line 2 .* trust: ": lambda lines: changed(lines, "records", trust="total"),
    "Line 2 .* mood: ": lambda lines: changed(lines, "records", mood="glad"),
    "Line 2 .* does not name the user 'eve'": lambda lines: changed(lines, "records", user="eve"),
    "a record that default does not have": lambda lines: changed(lines, "claims", record=0),
    "has no space": lambda lines: changed(lines, "chunks", space="nowhere"),
    "format 99. Upgrade": lambda lines: [lines[0].replace(b'"version": 1', b'"version": 99')],
    "bare carriage return": lambda lines: [line.replace(b"\n", b"\r") for line in lines],
    "not UTF-8": lambda lines: [b"".join(lines).decode().encode("utf-16")],
    "does not begin as a dump": lambda lines: [],
}


@pytest.mark.both
def test_a_spoilt_dump_is_refused_by_its_cause_and_nothing_is_loaded(mind, lines, tmp_path):
    mind.for_user("bo").memory.ingest([{"text": "The van takes diesel"}])
    before = mind.db.dump("before.jsonl", all_users=True).rows
    for cause, spoil in SPOILT.items():
        (tmp_path / "spoilt.jsonl").write_bytes(b"".join(spoil(lines)))
        with pytest.raises(InvalidInput, match=cause):
            mind.db.load("spoilt.jsonl")
    assert (mind.db.dump("after.jsonl", all_users=True).rows, mind.db.check()) == (before, [])


def test_a_wrong_path_is_named_and_no_file_is_overwritten(mind):
    with pytest.raises(InvalidInput, match="exists already"):
        mind.db.dump(mind.home / "mind.db")
    with pytest.raises(StoreError, match="No such file"):
        mind.db.dump("missing/mind.jsonl")
    with pytest.raises(NotFound, match=r"missing\.jsonl"):
        mind.db.load("missing.jsonl")
    with pytest.raises(InvalidInput, match="db restore"):
        mind.db.load(mind.db.backup().path)


def test_neither_dump_nor_load_holds_the_file_in_memory(mind, other):
    row = "'default', i, printf('%.*c', 100000, 'x'), '2026-01-05 09:00:00', '2026-01-05 09:00:00', 'ingest', 'user'"
    numbers = "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 400)"
    sql(mind.home, f"{numbers} INSERT INTO records (user, id, text, time, stored, source, trust) SELECT {row} FROM n")
    tracemalloc.start()
    try:
        path = mind.db.dump("mind.jsonl").path
        assert other.db.load(path).rows == {"records": 400}
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 2
    finally:
        tracemalloc.stop()
