import shutil

import psutil
import pytest
from langchain_core.embeddings import DeterministicFakeEmbedding

from support.indexes import crates, nearest
from support.processes import output_of, python
from wakeful.memory.recall import chroma

THINGS = ["kettle", "ladder", "violin", "tractor", "lantern", "canoe", "printer", "saddle", "telescope", "anvil"]
PLACES = ["attic", "cellar", "garage", "barn", "office", "kitchen"]
RECORDS = [
    {"id": f"{thing}-{place}-{number}", "text": f"The {thing} in the {place} has label {number}"}
    for thing in THINGS
    for place in PLACES
    for number in range(20)
]
QUERY = "string instrument under the roof"  # it shares no word with any record


def ids(mind):
    return [hit.id for hit in mind.memory.recall(QUERY)]


def held_by_chroma(mind):
    index = mind.runtime.home.index
    return sum(tail.in_chroma or 0 for tail in index._tails.values())


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    from wakeful import Mind

    with Mind(tmp_path_factory.mktemp("filled")) as mind:
        mind.memory.ingest(RECORDS)
        return mind.home, ids(mind)


@pytest.fixture
def expected(filled, home):
    shutil.copytree(filled[0], home)
    assert filled[1][0].startswith("violin-attic")
    return filled[1]


def overwrite(pattern):
    def damage(folder):
        files = [file for file in folder.rglob(pattern) if file.is_file()]
        assert files
        for file in files:
            file.write_bytes(b"damaged" * 1000)

    return damage


def truncate(folder):
    for file in folder.rglob("*.bin"):
        file.write_bytes(file.read_bytes()[:50])


@pytest.mark.parametrize(
    "damage",
    [
        shutil.rmtree,
        overwrite("*"),
        overwrite("*.sqlite3"),
        overwrite("*.bin"),
        overwrite("data_level0.bin"),
        overwrite("*.pickle"),
        truncate,
    ],
    ids=["deleted", "all", "database", "vectors", "graph", "metadata", "truncated"],
)
def test_a_damaged_index_is_rebuilt_with_the_same_hits(open_mind, home, expected, damage):
    damage(home / "chroma")
    mind = open_mind()
    assert ids(mind) == expected
    assert ids(mind) == expected
    assert held_by_chroma(mind) == len(RECORDS)


def test_a_second_process_leaves_the_index_to_its_owner_and_both_see_everything(open_mind, expected):
    owner = open_mind()
    assert ids(owner) == expected
    code = f"""
        import sys
        from wakeful import Mind
        with Mind() as mind:
            print(*(hit.id for hit in mind.memory.recall({QUERY!r})))
            mind.memory.ingest([{{"id": "new", "text": "Our puppy chewed the sofa"}}])
        assert "chromadb" not in sys.modules
    """
    assert output_of(python(code)).split() == expected
    assert owner.memory.recall("dog damaged furniture")[0].id == "new"


def test_an_embedder_that_cannot_be_downloaded_leaves_keywords_and_says_so(open_mind, monkeypatch, server, tmp_path):
    monkeypatch.setenv("HF_ENDPOINT", server.url)
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
    code = """
        from wakeful import Mind
        with Mind() as mind:
            mind.ask("Our puppy chewed the sofa")
            reply = mind.ask("What did the puppy chew?")
            print(reply.text, reply.warnings)
    """
    output = output_of(python(code))
    assert "chewed the sofa" in output
    assert "keywords only" in output
    assert open_mind().memory.recall("dog damaged furniture")[0].text == "Our puppy chewed the sofa"


def test_a_sound_index_is_kept_even_if_its_owner_never_closed_it(home, expected):
    folders = sorted((home / "chroma").iterdir())
    for _ in range(2):
        output_of(python("import os, wakeful; wakeful.Mind().memory.recall('violin'); os._exit(0)"))
    assert sorted((home / "chroma").iterdir()) == folders


def test_few_collections_are_open_however_many_users_search(open_mind, monkeypatch, home):
    monkeypatch.setattr(chroma, "MAX_OPEN", 2)
    mind = open_mind(embedder=DeterministicFakeEmbedding(size=8))
    minds = [mind.for_user(f"user-{number}") for number in range(5)]
    for each in minds:
        each.memory.ingest(crates(0, 256))
        assert nearest(each, 7) == "7"
    folders = sorted((home / "chroma").iterdir())
    assert [nearest(each, 8) for each in minds] == ["8"] * 5
    opened = [file.path for file in psutil.Process().open_files() if file.path.startswith(str(home))]
    assert 1 <= sum(path.endswith("data_level0.bin") for path in opened) <= 2
    assert sorted((home / "chroma").iterdir()) == folders
