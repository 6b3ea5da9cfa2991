import os
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from langchain_core.embeddings import DeterministicFakeEmbedding

from support.indexes import COLLECTIONS, crates, edition, fill, held, nearest
from wakeful import restore
from wakeful.memory.recall.chroma_server import ChromaServer
from wakeful.memory.recall.reindex import reindex

pytestmark = pytest.mark.servers


@pytest.fixture
def open_mind(open_mind):
    return lambda **options: open_mind(embedder=DeterministicFakeEmbedding(size=16), **options)


@pytest.fixture
def chroma():
    return os.environ["WAKEFUL_CHROMA_URL"]


def test_replicas_fill_one_collection_together_and_each_finds_everything(open_mind, chroma, home):
    replicas = [open_mind() for _ in range(3)]

    def work(number):
        for start in range(number * 300, number * 300 + 300, 100):
            replicas[number].memory.ingest(crates(start, start + 100))
            assert nearest(replicas[number], start) == str(start)

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(work, range(3)))
    assert all(nearest(mind, number) == str(number) for mind in replicas for number in range(0, 900, 89))
    assert 900 - 256 < held(chroma, edition(replicas[0])) <= 900
    assert list(home.glob("chroma*")) == []


@pytest.mark.parametrize("harm", ["dropped", "thinned", "padded"])
def test_a_collection_that_is_not_what_the_store_says_is_made_again(open_mind, mind, chroma, harm):
    mind.memory.ingest(crates(0, 300))
    assert nearest(mind, 7) == "7"
    address = f"{chroma}{COLLECTIONS}/wakeful-{edition(mind)}"
    by_id = f"{chroma}{COLLECTIONS}/{httpx.get(address).json()['id']}"
    if harm == "dropped":
        httpx.delete(address).raise_for_status()
    elif harm == "thinned":
        httpx.post(f"{by_id}/delete", json={"ids": ["8:8"]}).raise_for_status()
    else:
        httpx.post(f"{by_id}/add", json={"ids": ["999:999"], "embeddings": [[1.0] * 16]}).raise_for_status()
    assert nearest(mind if harm == "dropped" else open_mind(), 7) == "7"
    assert held(chroma, edition(mind)) == 300


def test_erasing_and_reindexing_drop_a_users_collection_and_no_other(open_mind, mind, chroma, tmp_path):
    others = [mind.for_user("bo"), open_mind(home=tmp_path / "another store")]
    for each in (mind, *others):
        each.memory.ingest(crates(0, 260))
        assert nearest(each, 7) == "7"
    replica = open_mind()
    for change in (lambda: mind.memory.erase(ids=["7"]), lambda: reindex(mind.runtime.home, lambda *_: None)):
        assert nearest(replica, 8) == "8"
        before = edition(mind)
        change()
        assert (nearest(replica, 7) == "7", held(chroma, before), held(chroma, edition(mind))) == (False, None, 259)
    last = edition(mind)
    mind.memory.erase(everything=True)
    assert [held(chroma, space) for space in (last, *map(edition, others))] == [None, 260, 260]


def test_a_replica_that_is_indexing_during_an_erasure_does_not_put_the_vectors_back(
    open_mind, mind, chroma, monkeypatch
):
    mind.memory.ingest(crates(0, 260))
    space, open_ = edition(mind), ChromaServer.open

    def erase_first(server, space):
        open_mind().memory.erase(ids=["7"])
        return open_(server, space)

    monkeypatch.setattr(ChromaServer, "open", erase_first)
    mind.memory.recall("crate")
    assert held(chroma, space) is None


def test_a_restored_store_that_reuses_its_numbers_gets_no_stale_vector(open_mind, home, monkeypatch):
    monkeypatch.delenv("WAKEFUL_DATABASE_URL")
    with open_mind() as mind:
        mind.memory.ingest(crates(0, 200))
        backup = mind.db.backup()
        mind.memory.ingest(crates(200, 260))
        assert nearest(mind, 230) == "230"
    restore(backup.path, home, force=True)
    mind = open_mind()
    mind.memory.ingest(crates(500, 560))
    assert nearest(mind, 530) == "530"


@pytest.mark.parametrize("unset", ["WAKEFUL_DATABASE_URL", "WAKEFUL_CHROMA_URL"])
@pytest.mark.usefixtures("chroma_early")
def test_each_server_works_without_the_other(open_mind, chroma, home, monkeypatch, unset):
    monkeypatch.delenv(unset)
    mind, on_sqlite = open_mind(), unset == "WAKEFUL_DATABASE_URL"
    mind.memory.ingest(crates(0, 260))
    assert nearest(mind, 7) == "7"
    assert ((home / "mind.db").exists(), fill(mind).exists()) == (on_sqlite, not on_sqlite)
    assert held(chroma, edition(mind)) == (260 if on_sqlite else None)
