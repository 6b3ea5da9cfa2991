import random
import re
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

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
