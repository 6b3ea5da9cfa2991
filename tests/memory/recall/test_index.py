import shutil
import threading

import psutil
import pytest
from langchain_core.embeddings import DeterministicFakeEmbedding

from support.indexes import crates, fill, nearest
from support.processes import output_of, python
from wakeful.memory.recall import chroma, local_index

pytestmark = pytest.mark.usefixtures("chroma_early")
EARLY = "from wakeful.memory.recall import local_index; local_index.MIN_INDEXED = 256"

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
    return mind.runtime.home.index._chromas[fill(mind).name].extent()[1]


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    from wakeful import Mind

    with Mind(tmp_path_factory.mktemp("filled")) as mind, pytest.MonkeyPatch.context() as patch:
        patch.setattr(local_index, "MIN_INDEXED", 256)
        mind.memory.ingest(RECORDS)
        fill(mind)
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
    assert held_by_chroma(mind) == len(RECORDS)
    assert ids(mind) == expected


def test_a_second_process_leaves_the_index_to_its_owner_and_both_see_everything(open_mind, expected):
    owner = open_mind()
    assert ids(owner) == expected
    code = f"""
        import sys
        {EARLY}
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
    files = sorted((home / "chroma").rglob("*.bin"))
    for _ in range(2):
        output_of(python(f"{EARLY}; import os, wakeful; wakeful.Mind().memory.recall('violin'); os._exit(0)"))
    assert files
    assert sorted((home / "chroma").rglob("*.bin")) == files


def test_a_small_memory_is_searched_without_chroma(expected):
    code = f"import sys, wakeful; print(wakeful.Mind().memory.recall({QUERY!r})[0].id, 'chromadb' in sys.modules)"
    assert output_of(python(code)).split() == [expected[0], "False"]


@pytest.fixture
def two_users(open_mind):
    ana = open_mind(embedder=DeterministicFakeEmbedding(size=8))
    for each in (minds := (ana, ana.for_user("bo"))):
        each.memory.ingest(crates(0, 260))
    return minds


def test_searches_go_on_while_one_users_index_is_being_written(two_users, monkeypatch):
    ana, bo = two_users
    fill(bo)
    writing, go_on, seal = threading.Event(), threading.Event(), chroma.Chroma._seal

    def stuck(folder):
        writing.set()
        assert go_on.wait(60)
        seal(folder)

    monkeypatch.setattr(chroma.Chroma, "_seal", stuck)
    assert nearest(ana, 7) == "7"
    assert writing.wait(60)
    assert (nearest(ana, 8), nearest(bo, 9)) == ("8", "9")
    go_on.set()
    assert held_by_chroma(ana) == 260


def test_an_index_that_is_being_filled_during_an_erasure_is_thrown_away(two_users, open_mind, monkeypatch):
    ana, add = two_users[0], chroma.Chroma.add

    def erase_first(folder, page, after):
        open_mind(embedder="none").memory.erase(ids=["7"])
        add(folder, page, after)

    monkeypatch.setattr(chroma.Chroma, "add", erase_first)
    fill(ana)
    assert list((ana.home / "chroma").iterdir()) == []


def test_the_folder_that_all_users_shared_in_an_earlier_release_goes_with_an_erasure(two_users, home):
    (home / "chroma/0b1f").mkdir(parents=True)
    (home / "chroma/chroma.sqlite3").write_text("vectors")
    two_users[0].memory.erase(ids=["7"])
    assert list((home / "chroma").iterdir()) == []


def test_a_memory_too_large_for_chroma_is_scanned_and_loses_its_folder(two_users, open_mind, monkeypatch):
    folder = fill(two_users[0])
    two_users[0].close()
    monkeypatch.setattr(local_index, "MAX_INDEXED", 260)
    assert folder.exists()
    assert (nearest(open_mind(embedder=DeterministicFakeEmbedding(size=8)), 7), folder.exists()) == ("7", False)


def test_few_folders_are_open_however_many_users_search(open_mind, monkeypatch, home):
    monkeypatch.setattr(local_index, "MAX_OPEN", 2)
    mind = open_mind(embedder=DeterministicFakeEmbedding(size=8))
    minds = [mind.for_user(f"user-{number}") for number in range(5)]
    for each in minds:
        each.memory.ingest(crates(0, 256))
        fill(each)
    files = sorted((home / "chroma").rglob("*.bin"))
    assert [nearest(each, 8) for each in minds] == ["8"] * 5
    opened = [file.path for file in psutil.Process().open_files() if file.path.startswith(str(home))]
    assert 1 <= sum(path.endswith("data_level0.bin") for path in opened) <= 2
    assert sorted((home / "chroma").rglob("*.bin")) == files
