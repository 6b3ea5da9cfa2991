"""A filter that more records pass than are read from SQL."""

import math

import pytest
from langchain_core.embeddings import Embeddings

from support import indexes
from wakeful.memory.db.schema import records
from wakeful.memory.recall import stored_vectors, vector_search

pytestmark = pytest.mark.both


class Dial(Embeddings):
    """A text that ends in a number points at that many tenths of a degree. Any other points at 0."""

    def embed_query(self, text):
        last = text.split()[-1]
        angle = math.radians(int(last) / 10) if last.isdigit() else 0
        return [math.cos(angle), math.sin(angle)]

    def embed_documents(self, texts):
        return list(map(self.embed_query, texts))


def dials(speaker, angles):
    return [{"id": f"{speaker}-{angle}", "text": f"Dial {angle}", "speaker": speaker} for angle in angles]


@pytest.fixture
def mind(open_mind, monkeypatch):
    """Bo's best records are his oldest, and 350 of Al's are nearer to the query than any of them."""
    monkeypatch.setattr(vector_search, "FEW", 20)
    monkeypatch.setattr(vector_search, "MANY", 100)
    monkeypatch.setattr(vector_search, "SPARE", 20)
    monkeypatch.setattr(stored_vectors, "PAGE", 100)
    mind = open_mind(embedder=Dial())
    mind.memory.ingest([*dials("Bo", range(600, 900, 2)), *dials("Al", range(200, 550))])
    return mind


def nearest(mind, speaker):
    stores = mind.runtime.stores(mind.user)
    seqs = indexes.vector_search(stores, "north").nearest([records.c.speaker == speaker], 3)
    found = stores.records.at(seqs)
    return [found[seq].id for seq in seqs]


def test_it_finds_what_a_narrow_one_finds_behind_records_that_it_leaves_out(mind, monkeypatch):
    results = []
    for few, many in [(20, 100), (20, 1000), (1000, 2000)]:
        monkeypatch.setattr(vector_search, "FEW", few)
        monkeypatch.setattr(vector_search, "MANY", many)
        assert nearest(mind, "Bo") == ["Bo-600", "Bo-602", "Bo-604"]
        assert nearest(mind, "Al") == ["Al-200", "Al-201", "Al-202"]
        results.append(mind.memory.recall("north", speaker="Bo"))
    assert results[0] == results[1] == results[2]


def test_it_follows_additions_and_erasures(mind):
    assert nearest(mind, "Bo")[0] == "Bo-600"
    mind.memory.ingest(dials("Bo", [590]))
    assert nearest(mind, "Bo") == ["Bo-590", "Bo-600", "Bo-602"]
    mind.memory.erase(ids=["Bo-600"])
    assert nearest(mind, "Bo") == ["Bo-590", "Bo-602", "Bo-604"]
