import random
import re
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from unittest.mock import Mock

import pytest

from support.indexes import crates
from support.processes import output_of, python
from wakeful import StoreError
from wakeful.memory.db import sqlite
from wakeful.memory.erasure.removal import Remover


def test_a_scrub_that_a_kill_cut_short_is_reported_and_finished_at_the_next_start(open_mind, home):
    mind = open_mind(embedder="none")
    mind.ask("My locker code is heron-5521")
    code = """
        import os, wakeful
        from wakeful.memory.erasure.scrub import Scrubber
        mind = wakeful.Mind(embedder="none")
        Scrubber.scrub = lambda *_: os._exit(0)
        mind.memory.erase("heron-5521")
    """

    def files_with_it():
        return [path.name for path in home.iterdir() if path.is_file() and b"heron" in path.read_bytes()]

    output_of(python(code))
    assert ([problem.part for problem in mind.db.check()], bool(files_with_it())) == (["erasure"], True)
    assert (open_mind(embedder="none").db.check(), files_with_it()) == ([], [])


def codes_in(home):
    return {code for path in home.glob("mind.db*") for code in re.findall(rb"zq\d{10}", path.read_bytes())}


def test_no_copy_stays_in_the_gaps_of_pages_while_others_write_and_the_store_is_sound(open_mind, home):
    """Rearranging a page leaves old copies of rows in it, which `secure_delete` alone would miss."""
    mind, chance, done = open_mind(embedder="none"), random.Random(1), threading.Event()
    codes = [f"zq{chance.randrange(10**10):010}" for _ in range(30_000)]
    texts = [" ".join(codes[at : at + 50]) for at in range(0, len(codes), 50)]
    mind.memory.ingest({"id": str(number), "text": text} for number, text in enumerate(texts))

    def write():
        bo, count = mind.for_user("bo"), 0
        while not done.is_set():
            count += bo.memory.ingest(crates(count, count + 1)).added
        return count

    with ThreadPoolExecutor() as pool:
        written = pool.submit(write)
        try:
            mind.memory.erase(ids=[str(number) for number in range(0, len(texts), 5)])
        finally:
            done.set()
    assert codes_in(home) == {code.encode() for at, text in enumerate(texts) if at % 5 for code in text.split()}
    assert len(mind.for_user("bo").memory.get(map(str, range(written.result())))) == written.result() > 0
    assert mind.db.check() == []


def test_a_long_reader_keeps_the_scrub_owed_and_stops_no_writer(open_mind, home, monkeypatch):
    mind = open_mind(embedder="none")
    mind.memory.ingest([{"text": "zq0123456789"}])
    monkeypatch.setattr(sqlite, "BUSY_SECONDS", 0.3)
    with closing(sqlite3.connect(home / "mind.db")) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM records").fetchone()
        with pytest.raises(StoreError, match=r"bytes may remain.*long read"):
            mind.memory.erase("zq0123456789")
        assert mind.for_user("bo").memory.ingest(crates(0, 1)).added
    assert (open_mind(embedder="none").db.check(), codes_in(home)) == ([], set())


@pytest.mark.parametrize("choice", [{"text": "crate"}, {"everything": True}])
def test_an_erasure_that_stops_between_its_pieces_is_finished_at_the_next_start(open_mind, model, monkeypatch, choice):
    mind, remove = open_mind(embedder="none"), Remover._remove
    mind.memory.ingest(crates(0, 450))

    def only_the_first(remover, going, **options):
        if min(going) > 1:
            raise KeyboardInterrupt
        remove(remover, going, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Remover, "_remove", only_the_first)
        with pytest.raises(KeyboardInterrupt):
            mind.memory.erase(**choice)
    assert [problem.part for problem in mind.db.check()] == ["erasure"]
    model.script("I do not know.")
    meanwhile = mind.ask("Where is number 449?")
    assert meanwhile.sources[0].text == "Crate 449"
    mind = open_mind(embedder="none")
    assert (mind.memory.recall("crate"), mind.db.check()) == ([], [])
    assert "Crate" not in mind.trace(meanwhile.episode).model_dump_json()
    assert mind.memory.history()[0].text == "Where is number 449?"


@pytest.fixture
def cut_short(monkeypatch):
    """Stops an erasure after its first transaction."""

    def run(erase, *args, **options):
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
            patch.setattr(Remover, "_remove", Mock(side_effect=KeyboardInterrupt))
            erase(*args, **options)

    return run


def test_what_is_imported_again_after_an_unfinished_undo_stays(open_mind, cut_short, tmp_path):
    (tmp_path / "kiln.md").write_text("The kiln fires on Tuesdays")
    mind = open_mind(embedder="none")
    cut_short(mind.imports.undo, mind.imports.add(tmp_path / "kiln.md").id)
    assert mind.imports.add(tmp_path / "kiln.md").added == 1
    assert len(open_mind(embedder="none").memory.recall("kiln")) == 1


def test_a_resumed_erasure_takes_no_more_than_its_preview(open_mind, model, cut_short):
    mind = open_mind(embedder="none")
    model.script("Noted.", "Lisbon has lovely trams and custard tarts.")
    mind.ask("My pin is zebrafish and I am flying to Lisbon for custard tarts.")
    mind.ask("Any tips?")
    staying = mind.memory.history()[2:]
    assert len(mind.memory.erase("zebrafish", dry_run=True).records) == 2
    cut_short(mind.memory.erase, "zebrafish")
    assert open_mind(embedder="none").memory.history() == staying


def test_opening_the_home_does_not_wait_for_an_erasure_that_is_running(open_mind, monkeypatch):
    mind, remove, opened = open_mind(embedder="none"), Remover._remove, []
    mind.memory.ingest(crates(0, 3))

    def open_first(remover, going, **options):
        with ThreadPoolExecutor() as pool:
            opened.append(pool.submit(open_mind, embedder="none", user="bo").result(30))
        remove(remover, going, **options)

    monkeypatch.setattr(Remover, "_remove", open_first)
    assert (mind.memory.erase("crate").counts["record"], len(opened)) == (3, 1)


def test_a_store_that_an_operator_set_to_auto_vacuum_stays_sound(open_mind, home):
    open_mind(embedder="none").close()
    with closing(sqlite3.connect(home / "mind.db")) as db:
        db.executescript("PRAGMA auto_vacuum = FULL; VACUUM")
    mind = open_mind(embedder="none")
    mind.memory.ingest([{"text": "zq0123456789"}, *crates(0, 500)])
    mind.memory.erase("zq0123456789")
    assert (mind.db.check(), codes_in(home)) == ([], set())


def test_closing_one_mind_leaves_another_its_lock_on_the_file(open_mind, home):
    first, second = open_mind(embedder="none"), open_mind(embedder="none")
    first.memory.erase("nothing")
    first.close()
    output_of(python("import wakeful; wakeful.Mind(embedder='none').close()"))  # the last to close deletes the log
    second.memory.ingest(crates(0, 1))
    assert (
        output_of(python("import wakeful; print(len(wakeful.Mind(embedder='none').memory.get(['0'])))")).strip() == "1"
    )
