import json
from datetime import date

import pytest

from support.processes import wakeful
from support.servers import contents
from wakeful import InputTooLarge, InvalidInput, restore

pytestmark = pytest.mark.usefixtures("keywords_only")

GIVEN = {
    "a": {"team": "red", "year": 2025, "tags": ["x", "é"], "draft": True, 'größe."$': 1.5, "deep": {"team": "blue"}},
    "b": {"team": "blue", "year": "2025", "tags": [["x"]], "draft": 1, "none": None},
    "c": {},
}


@pytest.fixture
def mind(mind):
    mind.memory.ingest({"id": id_, "text": f"Kiln manual {id_}", "metadata": given} for id_, given in GIVEN.items())
    return mind


def held(mind):
    return {record.id: record.metadata for record in mind.memory.get(list(GIVEN))}


def found(mind, wanted):
    return "".join(sorted(hit.id for hit in mind.memory.recall("kiln", metadata=wanted)))


@pytest.mark.both
def test_metadata_comes_back_as_it_was_given_also_after_a_dump(mind, open_mind, tmp_path):
    assert {hit.id: hit.metadata for hit in mind.memory.recall("kiln")} == GIVEN
    assert held(mind) == GIVEN
    other = open_mind(home=tmp_path / "other")
    other.db.load(mind.db.dump("mind.jsonl").path)
    assert held(other) == GIVEN


def test_a_backup_holds_metadata(mind, open_mind, tmp_path):
    restore(mind.db.backup().path, tmp_path / "new")
    assert held(open_mind(home=tmp_path / "new")) == GIVEN


def test_records_can_still_be_kept_in_a_set(mind):
    assert len({*mind.memory.get(["a", "b"]), *mind.memory.get(["a"])}) == 2


@pytest.mark.both
def test_a_filter_compares_values_by_their_json_type(mind):
    cases = [
        ({}, "abc"),
        ({"team": "blue"}, "b"),
        ({"team": "Red"}, ""),
        ({"team": ["red", "blue"]}, "ab"),
        ({"team": []}, ""),
        ({"team": "red", "year": 2024}, ""),
        ({"year": 2025}, "a"),
        ({"year": 2025.0}, "a"),
        ({"year": "2025"}, "b"),
        ({"draft": True}, "a"),
        ({"draft": 1}, "b"),
        ({"tags": "x"}, "a"),
        ({"tags": "é"}, "a"),
        ({"tags": '["x"]'}, ""),
        ({"deep": "blue"}, ""),
        ({'größe."$': 1.5}, "a"),
        ({"missing": "red"}, ""),
    ]
    assert [(wanted, found(mind, wanted)) for wanted, _ in cases] == cases


@pytest.mark.both
def test_a_filter_reaches_a_record_that_many_others_outrank(open_mind, monkeypatch):
    monkeypatch.delenv("WAKEFUL_EMBEDDER")
    mind = open_mind()
    mind.memory.ingest([{"id": "far", "text": "Pottery is baked here", "metadata": {"team": "red"}}])
    mind.memory.ingest({"text": f"Kiln {n}", "metadata": {"team": "blue"}} for n in range(120))
    assert found(mind, {"team": "red"}) == "far"


def test_the_command_filters_on_metadata(mind):
    printed = wakeful("recall", "kiln", "--metadata", '{"team": "red"}', "--json").stdout
    assert [hit["metadata"] for hit in json.loads(printed)] == [GIVEN["a"]]


def test_the_api_stores_returns_and_filters_metadata(mind, serve):
    api = serve(mind).client()
    api.post("/api/records", json=[{"text": "Kiln shelf", "metadata": {"page": 4}}])
    hits = api.get("/api/recall", params={"query": "kiln", "metadata": '{"page": 4}'}).json()["items"]
    assert [hit["metadata"] for hit in hits] == [{"page": 4}]
    assert "must be JSON" in api.get("/api/recall", params={"query": "kiln", "metadata": "page=4"}).text


def test_metadata_that_is_not_plain_json_is_refused_by_its_place(mind):
    endless = {}
    endless["again"] = endless
    refusals = [
        ("red", "must be a dict"),
        ({"a": [date(2026, 1, 1)]}, r"metadata\['a'\]\[0\] is of type date"),
        ({"a": float("nan")}, "JSON does not have"),
        ({"a": 2**63}, "64 bits"),
        ({"a": "\0"}, "NUL"),
        ({1: "a"}, "keys of metadata"),
        (endless, "nested"),
    ]
    for given, message in refusals:
        with pytest.raises(InvalidInput, match=f"Record 2 is invalid.*{message}"):
            mind.memory.ingest([{"text": "Figs"}, {"text": "Figs", "metadata": given}])
    assert mind.memory.recall("figs") == []


def test_large_metadata_is_refused(mind):
    with pytest.raises(InputTooLarge, match="16,000 bytes"):
        mind.memory.ingest([{"text": "Figs", "metadata": {"a": "é" * 8000}}])


def test_a_filter_that_cannot_be_applied_is_refused(mind):
    for wanted in ("red", {"year": {"$gt": 1}}, {"team": None}, {"a": "\0"}, {"a": list(range(501))}):
        with pytest.raises(InvalidInput, match="filter"):
            found(mind, wanted)


@pytest.mark.both
@pytest.mark.parametrize("sentences", [False, True])
def test_a_phrase_in_a_value_erases_the_whole_record(mind, home, sentences):
    about = {"people": [{"name": "Dr Okafor"}]}
    mind.memory.ingest({"text": text, "metadata": about} for text in ("Scan is clear.", "Okafor rang. Scan is due."))
    assert mind.memory.erase("okafor", sentences=sentences).counts == {"record": 2}
    files = [path.read_bytes() for path in home.rglob("*") if path.is_file()]
    assert not any(b"okafor" in stored.lower() for stored in (*files, *contents(home).values()))


@pytest.mark.parametrize(("phrase", "remark"), [("deep", "1 record with the text in a key"), ("blu", "longer word")])
def test_the_receipt_names_metadata_that_an_erasure_left(mind, phrase, remark):
    assert remark in mind.memory.erase(phrase).unreached[0]
