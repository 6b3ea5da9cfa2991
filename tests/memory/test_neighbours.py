"""One user's heavy work leaves the store free for the others. Each test writes as another user in the middle of it."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from support.indexes import crates
from wakeful.memory.erasure import selection
from wakeful.memory.erasure.removal import Remover
from wakeful.memory.recall import search
from wakeful.memory.recall.listings import Reading
from wakeful.testing import call

pytestmark = pytest.mark.both


@pytest.fixture
def mind(open_mind):
    return open_mind(embedder="none")


@pytest.fixture
def during(mind, monkeypatch):
    """Makes another user write, on another thread, whenever a function is called. Gives the list of those times."""

    def watch(owner, name):
        original, times = getattr(owner, name), []

        def write():
            with mind.runtime.home.db.of("bo").transaction(lock_timeout=1):
                mind.for_user("bo").pause()

        def watched(*args, **options):
            with ThreadPoolExecutor() as pool:
                times.append(pool.submit(write).result())
            return original(*args, **options)

        monkeypatch.setattr(owner, name, watched)
        return times

    return watch


def test_a_preview_and_a_search_need_no_write_lock(open_mind, monkeypatch):
    monkeypatch.setattr(search, "LOCK_SECONDS", 0.05)
    mind = open_mind()
    mind.memory.ingest([{"text": "Our puppy chewed the sofa"}])
    mind.ask("My locker code is heron-5521")
    mind.memory.recall("this embeds the turn")
    mind.timers.add("Change heron-5521", "tomorrow at 9:00")
    with ThreadPoolExecutor() as pool, mind.runtime.home.db.transaction(exclusive=True):
        preview = pool.submit(mind.memory.erase, "heron-5521", dry_run=True).result(30)
        found = pool.submit(mind.memory.recall, "dog furniture").result(30)
    assert (preview.counts["timer"], found[0].text) == (1, "Our puppy chewed the sofa")
    mind.ask("My bike is red")
    with ThreadPoolExecutor() as pool, mind.runtime.home.db.transaction(exclusive=True):
        assert pool.submit(mind.memory.recall, "bike").result(30)[0].text == "My bike is red"
    assert "keywords only" in mind.memory.warning
    assert (mind.memory.recall("bicycle")[0].text, mind.memory.warning) == ("My bike is red", None)
    assert mind.memory.erase("heron-5521").counts["timer"] == 1


@pytest.mark.parametrize("way", ["erase", "approve", "yes"])
def test_others_write_while_an_erasure_is_planned(mind, model, during, way):
    mind.ask("My locker code is heron-5521")
    model.script(call("forget", text="heron-5521"), "Please confirm.")
    mind.ask("Forget heron-5521")
    (proposal,), times = mind.approvals.list(), during(selection, "follow")
    ways = {"erase": (mind.memory.erase, "heron"), "approve": (mind.approve, proposal.id), "yes": (mind.ask, "yes")}
    ways[way][0](ways[way][1])
    assert (len(times), mind.memory.recall("locker")) == (1, [])
    assert mind.approvals.get(proposal.id).status == ("rejected" if way == "erase" else "approved")


def test_others_write_between_the_pieces_of_a_large_erasure(mind, during):
    mind.memory.ingest(crates(0, 450))
    times = during(Remover, "_remove")
    assert mind.memory.erase("crate").counts["record"] == 450
    assert len(times) == 3


def test_others_write_between_the_pieces_of_an_approved_erasure_and_while_its_request_goes(mind, model, during):
    mind.memory.ingest(crates(0, 450))
    model.script(call("forget", text="crate"), "Please confirm.")
    mind.ask("Forget the boxes")
    pieces, plans = during(Remover, "_remove"), during(selection, "follow")
    assert mind.ask("yes").text.startswith("Approved.")
    assert (len(pieces), bool(plans), mind.memory.recall("crate boxes"), mind.db.check()) == (4, True, [], [])


def test_others_write_while_a_message_its_attachment_and_an_import_are_read(mind, model, during, tmp_path):
    (tmp_path / "lease.md").write_text("The rent is due on the third.")
    times = during(Reading, "of")
    mind.imports.add(tmp_path / "lease.md")
    model.script("The third.")
    mind.ask("When is the rent due?", attachments=[tmp_path / "lease.md"])
    assert len(times) == 4
