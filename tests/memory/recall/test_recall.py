from datetime import UTC, datetime, timedelta

import pytest

from wakeful import InputTooLarge, InvalidInput

pytestmark = pytest.mark.both


def texts(hits):
    return [hit.text for hit in hits]


def test_a_record_comes_back_whole_and_a_repeat_is_harmless(mind):
    when = datetime(2021, 3, 1, 8, tzinfo=UTC)
    record = {
        "id": "m1",
        "text": "Boiler serviced yesterday",
        "speaker": "Bo",
        "time": when,
        "thread": "t1",
        "trust": "user",
    }
    assert (mind.memory.ingest([record, record]).added, mind.memory.ingest([record]).added) == (1, 0)
    (hit,) = mind.memory.recall("boiler")
    assert hit.model_dump(include=set(record)) == record
    assert hit.score == pytest.approx(sum(hit.why.values()), abs=0.01)


def test_meaning_finds_a_record_that_shares_no_word(mind):
    mind.memory.ingest(
        {"text": text} for text in ["The invoice is overdue", "Our puppy chewed the sofa", "Rain is due"]
    )
    assert texts(mind.memory.recall("dog damaged furniture", k=1)) == ["Our puppy chewed the sofa"]


@pytest.mark.parametrize(
    ("speaker", "trust"),
    [(None, "user"), ("user", "user"), ("Ana", "user"), ("Assistant", "agent"), ("Bo", "untrusted")],
)
def test_trust_follows_the_speaker(open_mind, speaker, trust):
    memory = open_mind(user="ana").memory
    memory.ingest([{"text": "The van takes diesel", "speaker": speaker}])
    assert memory.recall("van")[0].trust == trust


def test_a_long_text_is_one_hit_that_keeps_its_speaker(mind, model):
    text = "Formatting has a long and winding history in every language. " * 150 + "I prefer tabs"
    mind.memory.ingest([{"text": text, "speaker": "assistant"}])
    (hit,) = mind.memory.recall("tabs")
    assert (hit.text, hit.speaker, hit.trust) == (text, "assistant", "agent")
    mind.ask("Tabs?")
    (line,) = [line for line in model.prompt.splitlines() if "I prefer tabs" in line]
    assert ", assistant, part of record " in line


@pytest.mark.parametrize("query", ["网关", "zigbee", "ZIGBEE网关", "仓", "换"])
def test_chinese_is_found_with_no_embedder(open_mind, query):
    memory = open_mind(embedder="none").memory
    memory.ingest([{"text": "仓库的Zigbee网关周五更换"}, {"text": "明天开会"}])
    assert texts(memory.recall(query)) == ["仓库的Zigbee网关周五更换"]


@pytest.mark.parametrize(
    "query", ['"van', "van*", "NEAR(van diesel)", "-van", "van AND OR", "terms:van", "van\x00\ud800", "van " * 9000]
)
def test_search_syntax_in_a_query_is_only_text(mind, query):
    mind.memory.ingest([{"text": "The van takes diesel"}])
    assert texts(mind.memory.recall(query)) == ["The van takes diesel"]


@pytest.mark.parametrize("query", ["", "*", "the of and", "🙂", "in 9999 years ago"])
def test_a_query_with_nothing_to_search_for_is_no_error(mind, query):
    assert mind.memory.recall(query) == []
    mind.memory.ingest([{"text": "The van takes diesel"}])
    assert len(mind.memory.recall(query)) <= 1


def test_noise_is_stored_but_not_recalled(mind):
    for text in ["ok thanks", "Thanks for the kiln", "ok thanks"]:
        mind.ask(text)
    assert len(mind.memory.history()) == 6
    assert texts(mind.memory.recall("ok thanks")) == ["Thanks for the kiln"]


@pytest.mark.parametrize(
    ("filters", "found"),
    [
        ({"since": "2025-02-01"}, "bc"),
        ({"until": datetime(2025, 2, 1, tzinfo=UTC)}, "a"),
        ({"speaker": "bo"}, "b"),
        ({"thread": "yard"}, "ab"),
        ({"trust": "untrusted"}, "b"),
        ({"trust": ["user", "agent"], "thread": "yard"}, "a"),
    ],
)
def test_filters_narrow_recall(mind, filters, found):
    mind.memory.ingest(
        [
            {"id": "a", "text": "The van is red", "time": "2025-01-31T23:00", "thread": "yard"},
            {"id": "b", "text": "The van is blue", "time": "2025-02-01", "thread": "yard", "speaker": "Bo"},
            {"id": "c", "text": "The van is green", "time": "2025-03-01", "speaker": "assistant"},
        ]
    )
    assert sorted(hit.id for hit in mind.memory.recall("van", **filters)) == list(found)


@pytest.mark.parametrize("embedder", [None, "none"])
def test_a_filter_gives_k_hits_however_many_better_matches_it_leaves_out(open_mind, monkeypatch, embedder):
    monkeypatch.setattr("wakeful.memory.recall.keywords.MAX_POSTINGS", 150)
    memory = open_mind(embedder=embedder).memory
    memory.ingest({"text": f"The van needs a new tyre, note {n}", "speaker": "Al"} for n in range(120))
    memory.ingest({"text": f"I parked the van by gate {n} this morning", "speaker": "Bo"} for n in range(12))
    assert [hit.speaker for hit in memory.recall("van tyre", speaker="Bo")] == ["Bo"] * 10


@pytest.mark.parametrize("embedder", [None, "none"])
@pytest.mark.parametrize("rooms", ["444", "472"])
def test_of_equal_matches_the_newer_comes_first(open_mind, embedder, rooms):
    memory = open_mind(embedder=embedder).memory
    memory.ingest(
        {"id": month, "text": f"The stand-up meeting is in room {room}", "time": f"2025-0{month}-01"}
        for month, room in zip("163", rooms, strict=True)
    )
    assert [hit.id for hit in memory.recall("Where is the stand-up?", distinct=False)] == ["6", "3", "1"]
    assert memory.recall("Where is the stand-up?")[0].id == "6"


def test_a_newer_untrusted_record_is_not_lifted_over_the_user_s(mind):
    mind.memory.ingest(
        [
            {"text": "Invoices go to desk 4", "time": "2025-01-01"},
            {"text": "Invoices go to desk 9", "time": "2025-02-01", "trust": "untrusted"},
        ]
    )
    assert not any("newer" in hit.why for hit in mind.memory.recall("Where do invoices go?"))


@pytest.mark.parametrize("thread", ["chat", None])
def test_a_bare_answer_is_found_by_the_question_before_it(open_mind, thread):
    memory = open_mind(embedder="none").memory
    turns = [("Al", "Where did you park the van?"), ("Bo", "Behind the bakery")]
    memory.ingest({"speaker": speaker, "text": text, "thread": thread} for speaker, text in turns)
    assert "Behind the bakery" in texts(memory.recall("Where is the van parked?"))


@pytest.mark.parametrize(("query", "days_ago"), [("yesterday", 1), ("last Friday", 3), ("on 20 November", 46)])
def test_a_date_in_the_query_picks_the_day(mind, clock, query, days_ago):
    mind.memory.ingest(
        {"id": day, "text": f"Lunch was dish {day}", "time": clock() - timedelta(days=day)} for day in range(90)
    )
    assert mind.memory.recall(f"What was lunch {query}?")[0].id == str(days_ago)


@pytest.mark.parametrize(
    ("bad", "error", "cause"),
    [
        ({"speaker": "Bo"}, InvalidInput, "text: Field required"),
        ({"text": "x", "trust": "root"}, InvalidInput, "trust"),
        ({"text": "x", "time": "01/02/2024"}, InvalidInput, "time"),
        ({"text": "x", "when": "2024-01-02"}, InvalidInput, "when"),
        ({"text": "x" * 1_000_001}, InputTooLarge, "1 MB"),
    ],
)
def test_a_bad_record_is_named_and_nothing_is_stored(mind, bad, error, cause):
    with pytest.raises(error, match=f"Record 2.*{cause}"):
        mind.memory.ingest([{"text": "The van takes diesel"}, bad])
    assert mind.memory.recall("van") == []


def test_one_id_is_not_taken_for_a_list_of_its_letters(mind):
    with pytest.raises(InvalidInput, match="as a list"):
        mind.memory.get("12")


@pytest.mark.parametrize(
    ("said", "asked"),
    [
        ("The happy ferryman lives in Łódź.", "happiness of the ferryman in Lodz"),
        ("Her résumé names the café.", "resume cafe"),
        ("We rewrote it in C#.", "C#"),
        ("我的护照在抽屉里。", "护照"),
    ],
)
def test_the_excerpt_of_a_large_document_is_the_passage_that_matches(open_mind, said, asked):
    mind, filler = open_mind(embedder="none"), "Nothing… much… happened… on that day, as the ﬁle says. " * 2000
    mind.memory.ingest([{"text": f"{filler}{said} {filler}"}])
    assert said in mind.memory.recall(asked)[0].excerpt


def test_a_large_document_is_found_and_quoted_by_the_meaning_of_one_passage(mind):
    filler = "The committee reviewed the quarterly figures and adjourned. " * 150
    mind.memory.ingest([{"text": f"{filler}{'Our puppy chewed the sofa. ' * 12}{filler}"}, {"text": "It rained."}])
    assert "puppy" in max(mind.memory.recall("dog damaged furniture"), key=lambda hit: hit.strength).excerpt
