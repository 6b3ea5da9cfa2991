import json
import threading
from contextlib import suppress

import pytest
from langchain_core.embeddings import DeterministicFakeEmbedding

from support.indexes import crates, fill, nearest
from support.processes import python, wakeful
from support.servers import contents
from support.terminal import Terminal
from wakeful import InvalidInput, NotFound
from wakeful.testing import call

pytestmark = pytest.mark.both

SECRET = "heron-5521"
SAID = f"My locker code is {SECRET}"


def holding(home, *words):
    """The files, and the tables in Postgres, that hold any of the words."""
    files = [path for path in home.rglob("*") if path.is_file() and "backups" not in path.parts]
    places = [*((path.name, path.read_bytes()) for path in files), *contents(home).items()]
    return [name for name, held in places if any(word.encode() in held.lower() for word in words)]


def remembering(value, quote):
    return call("remember", facts=[{"subject": "locker", "attribute": "code", "value": value, "quote": quote}])


def texts(mind, thread="main"):
    return [record.text for record in mind.memory.history(thread)]


@pytest.fixture
def plain(open_mind):
    return open_mind(embedder="none")


def spread_the_secret(mind, model, clock):
    """Said, recalled, repeated, acted on, thought about and slept on. Returns the episodes."""
    script = [
        ("main", SAID, ["Noted.", remembering(SECRET, SAID)]),
        ("main", "Nice weather today", "It is."),
        ("other", "What is my locker code?", call("search_memory", query="locker code"), f"It is {SECRET}."),
        ("other", "Note it down", call("write_note", name="codes", text=f"bike 11\nlocker {SECRET}\n"), "Done."),
        ("other", "Remind me of it", ["Will do.", call("set_timer", text=f"Use {SECRET}", when="every day at 10:00")]),
        ("other", "Keep an eye on it", ["Will do.", call("add_goal", goal=f"Change {SECRET} monthly")]),
        ("other", "Learn this", ["Done.", call("learn_procedure", name="open locker", steps=[f"type {SECRET}"])]),
        ("third", f"Never mention {SECRET.upper()} again", "Fine."),
        ("waiting", "Send my locker code to Bo", call("send", to="bo", text=SECRET)),
    ]
    episodes = []
    for thread, message, *steps in script:
        model.script(*steps)
        episodes.append(mind.ask(message, thread).episode)
    thought = {"kind": "risk", "text": f"{SECRET} is weak", "sources": [1], "confidence": 0.5, "priority": 0.5}
    fact = {"subject": "user", "attribute": "locker", "value": SECRET, "quote": SAID}
    model.script(json.dumps({"facts": [fact], "thoughts": [thought]}))
    episodes.append(mind.sleep().episode)
    clock.advance(hours=2)
    mind.observe(f"The door logged {SECRET}", source="door")
    mind.tick()
    return episodes


@pytest.mark.usefixtures("chroma_early")
def test_an_erased_secret_is_in_no_recall_fact_trace_or_file(open_mind, make_sender, model, clock, home, backend):
    mind = open_mind(tools=[make_sender(approval=True)], thoughts={"material": 1})
    mind.memory.ingest([{"text": f"Filler number {n} about gardens"} for n in range(260)])
    episodes = spread_the_secret(mind, model, clock)
    tables = ["records", "checkpoint_blobs"] if backend == "postgres" else []
    assert set(holding(home, SECRET)) >= {"codes.md", *tables}
    assert fill(mind).exists() == (backend == "sqlite")
    (home / "backups").mkdir(exist_ok=True)
    (home / "backups/old.zip").write_text(SECRET)
    reader = python(
        """
        import sys
        from wakeful import Mind
        with Mind() as mind:
            for line in sys.stdin:
                print(any("5521" in hit.text for hit in mind.memory.recall("locker code")), flush=True)
        """
    )

    def other_process_recalls_it():
        reader.stdin.write("\n")
        reader.stdin.flush()
        return reader.stdout.readline().strip()

    assert other_process_recalls_it() == "True"
    receipt = mind.memory.erase(text=SECRET)

    assert holding(home, "heron", "-5521") == []
    assert other_process_recalls_it() == "False"
    reader.communicate()
    kinds = {"record", "fact", "rule", "skill", "timer", "goal", "thought", "notice", "trace", "journal entry", "line"}
    assert set(receipt.counts) >= kinds | {"approval", "unfinished turn"}
    assert "heron" not in receipt.model_dump_json().lower()
    assert "old.zip" in str(receipt)
    assert "host" in str(receipt)
    assert not any("heron" in mind.trace(episode).model_dump_json().lower() for episode in episodes)
    assert mind.facts.history() == mind.rules.list() == mind.timers.list() == mind.approvals.list() == []
    assert (home / "notes/default/codes.md").read_text() == "bike 11\n"
    assert texts(mind)[:2] == ["Nice weather today", "It is."]
    assert "gardens" in mind.memory.recall("plants in a yard")[0].text
    model.script("I do not know.")
    for thread in ("main", "other", "waiting"):
        assert mind.ask("What is my locker code?", thread).outcome == "answered"
        assert "heron" not in model.prompt.lower()


def test_erasing_by_id_follows_the_replies_that_repeated_it(plain, model, home):
    model.script(["Noted.", remembering("swordfish", "My locker code is swordfish")])
    plain.ask("My locker code is swordfish", episode="told")
    model.script("Lovely.", "It is swordfish.", "Yes, swordfish.", "Blue.")
    plain.ask("The locker room is warm")
    asked = plain.ask("What is my locker code?", "other")
    plain.ask("Are you sure?", "other")
    plain.ask("What colour is the sky?", "other")

    plain.memory.erase(ids=["told:message"])

    assert holding(home, "swordfish") == []
    assert texts(plain) == ["The locker room is warm", "Lovely."]
    assert texts(plain, "other") == ["What is my locker code?", "Are you sure?", "What colour is the sky?", "Blue."]
    trace = plain.trace(asked.episode)
    assert (trace.message, trace.reply, trace.prompt) == ("What is my locker code?", "[erased]", "")
    assert trace.tokens > 0


@pytest.mark.parametrize("choice", [{"text": SECRET}, {"ids": ["told:message"]}])
def test_a_reply_that_shares_a_word_by_chance_stays(plain, model, choice):
    plain.ask(SAID, episode="told")
    model.script("Use a for loop; the code is short.", "Noted.")
    plain.ask("How do I iterate in Python?")
    plain.ask("I like figs")
    plain.memory.erase(**choice)
    assert texts(plain)[1::2] == ["Use a for loop; the code is short.", "Noted."]


def test_a_timer_that_took_its_words_from_an_erased_thread_goes_too(plain, model, home):
    plain.ask(SAID, "first")
    model.script(["Will do.", call("set_timer", text=f"Use {SECRET}", when="in 2 hours")])
    plain.ask("Remind me of my locker code", "second")
    plain.memory.erase(thread="first")
    assert holding(home, "heron") == []


def test_erasing_an_edition_of_a_note_leaves_the_older_superseded_and_strikes_its_name(plain, tmp_path, home):
    note = tmp_path / "shed.md"
    for colour in ("green", "heron", "grey"):
        note.write_text(f"The shed is {colour}")
        plain.imports.add(note)
    (tmp_path / "heron.md").write_text("A heron")
    plain.imports.add(tmp_path / "heron.md")
    plain.memory.erase(text="heron")
    assert {hit.text.split()[-1]: hit.superseded for hit in plain.memory.recall("shed")} == {
        "green": True,
        "grey": False,
    }
    assert holding(home, "heron") == []


def test_an_erasure_that_finds_nothing_lets_a_running_turn_be(plain, model):
    model.script(lambda prompt: plain.memory.erase(text=SECRET) and "Still here.")
    assert plain.ask("Hello").text == "Still here."


def test_a_trace_that_never_saw_it_stays_whole(plain):
    before = plain.trace(plain.ask("The kiln fires on Tuesdays").episode)
    plain.ask(SAID)
    plain.memory.erase(text=SECRET)
    assert plain.trace(before.episode) == before


def test_a_fact_that_an_erased_correction_had_closed_is_current_again(plain, clock):
    plain.facts.set("stand-up", "room", "Alder")
    clock.advance(days=1)
    (correction,) = plain.facts.set("stand-up", "room", "Birch")
    plain.memory.erase(ids=correction.sources)
    assert [(fact.value, fact.until) for fact in plain.facts.history()] == [("Alder", None)]


def test_a_fact_keeps_the_sources_that_stay(plain, model):
    for episode in ("first", "second"):
        model.script(["Noted.", remembering("blue", "The locker code is blue")])
        plain.ask("The locker code is blue", episode, episode)
    plain.memory.erase(thread="first")
    assert [list(fact.sources) for fact in plain.facts.list()] == [["second:message"]]


def test_a_dry_run_shows_what_would_go_and_changes_nothing(plain):
    plain.ask(SAID)
    plain.timers.add(f"Change {SECRET}", at="tomorrow 9am")
    preview = plain.memory.erase(text=SECRET, dry_run=True)
    assert [(item.kind, item.text) for item in preview.preview] == [
        ("record", SAID),
        ("record", "Noted."),
        ("timer", f"Change {SECRET}"),
    ]
    assert len(texts(plain)) == 2
    assert SECRET in plain.trace().prompt
    assert plain.memory.erase(text=SECRET).counts == preview.counts


@pytest.mark.parametrize(
    ("text", "erased"),
    [
        ("cat", ["The CAT's bowl"]),
        ("cafe zoe", ["We met at Café\n  Zoë"]),
        ("100%", ["100% sure"]),
        ("a_b", []),
        ("网关", ["仓库的网关周五更换"]),
        ("Bo", ["Said by somebody"]),
        (".*", []),
    ],
)
def test_text_is_matched_as_whole_words_however_they_are_written(plain, text, erased):
    said = ["The CAT's bowl", "A catalogue", "We met at Café\n  Zoë", "100% sure", "1000 axb", "仓库的网关周五更换"]
    plain.memory.ingest([*({"id": each, "text": each} for each in said)])
    plain.memory.ingest([{"id": "Said by somebody", "text": "A boat", "speaker": "Bo"}])
    assert plain.memory.erase(text=text).records == erased


def test_the_receipt_tells_of_the_text_inside_longer_words_and_in_names(plain):
    plain.memory.ingest([{"text": "The key is sk-abc123"}, {"text": "Nothing here", "thread": "about sk-abc"}])
    told = str(plain.memory.erase(text="sk-abc"))
    assert "1 record with the text inside a longer word" in told
    assert "1 record whose id, thread or source" in told
    assert plain.memory.erase(text="sk-abc", within_words=True).counts == {"record": 1}


def test_what_was_erased_does_not_come_back_when_it_is_sent_again(plain):
    records = [{"id": "m1", "text": SAID}, {"id": "m2", "text": "The locker is red"}]
    plain.memory.ingest(records)
    plain.ask("Once more: " + SECRET, episode="e1")
    plain.memory.erase(text=SECRET)
    assert plain.memory.ingest(records).added == 0
    assert [hit.id for hit in plain.memory.recall("locker")] == ["m2"]
    assert plain.memory.erase(ids=["m1"]).counts == {}
    with pytest.raises(InvalidInput, match="erased"):
        plain.ask("Once more: " + SECRET, episode="e1")


def test_recall_scores_as_if_the_record_had_never_been(open_mind, tmp_path):
    kept = [{"id": f"k{n}", "text": text} for n, text in enumerate(["The locker is red", "Bo has a code book"])]
    never, erased = open_mind(home=tmp_path / "never"), open_mind()
    never.memory.ingest(kept)
    erased.memory.ingest([*kept, {"id": "s", "text": SAID, "speaker": "Cy"}])
    erased.memory.erase(ids=["s"])
    assert erased.memory.recall("Cy's locker code") == never.memory.recall("Cy's locker code")
    assert list(erased.entities.graph().edges(data=True)) == list(never.entities.graph().edges(data=True))


def test_erasing_a_thread_takes_its_name_and_what_was_set_up_in_it(plain, model, home):
    model.script(["Will do.", call("set_timer", text="See the solicitor", when="in 2 hours")])
    plain.ask("Remind me to see the solicitor", "divorce")
    model.script("Hello.")
    plain.ask("Good morning to you")
    assert plain.memory.erase(thread="divorce").counts["timer"] == 1
    assert holding(home, "divorce", "solicitor") == []
    assert len(texts(plain)) == 2


def test_a_reminder_that_has_fired_goes_with_the_message_that_set_it(plain, model, clock, home):
    model.script(["Will do.", call("set_timer", text="Collect the parcel", when="in 2 hours")])
    plain.ask("Remind me about that thing", episode="e1")
    clock.advance(hours=3)
    (notice,) = plain.tick()
    plain.memory.erase(ids=["e1:message"])
    assert [(each.id, each.text) for each in plain.notices.list()] == [(notice.id, "[erased]")]
    assert holding(home, "parcel") == []


def test_erasing_a_user_leaves_the_others_whole(open_mind, make_sender, model, clock, home):
    bo = open_mind(tools=[make_sender(approval=True)], embedder="none", user="bo")
    ana = bo.for_user("anastasia")
    spread_the_secret(ana, model, clock)
    model.script("Noted.")
    before = bo.trace(bo.ask("My locker is by the stairs").episode)

    assert ana.memory.erase(everything=True).counts["file"] == 1

    assert holding(home, "heron", "weather", "bike") == []
    assert bo.trace() == before
    assert bo.memory.recall("locker")
    assert ana.status().tokens_today > 0
    assert ana.ask("Hello again").text == "Noted."


def test_one_user_cannot_erase_anothers_records(plain):
    plain.memory.ingest([{"id": "m1", "text": SAID}])
    bo = plain.for_user("bo")
    assert bo.memory.erase(text=SECRET).counts == {}
    with pytest.raises(NotFound, match="no record m1"):
        bo.memory.erase(ids=["m1"])
    assert plain.memory.recall("locker")


@pytest.mark.parametrize("choice", [{"text": SECRET}, {"everything": True}])
def test_a_turn_that_is_running_cannot_write_it_back(plain, model, home, choice):
    plain.memory.ingest([{"text": SAID}])

    def erase_meanwhile(prompt):
        eraser = threading.Thread(target=plain.memory.erase, kwargs=choice)
        eraser.start()
        eraser.join()
        return f"It is {SECRET}."

    model.script(erase_meanwhile)
    assert plain.ask("What is my locker code?").outcome == "cancelled"
    assert holding(home, "heron") == []


def test_a_sleep_that_is_running_cannot_write_it_back(plain, model, home):
    plain.ask(SAID)

    def erase_meanwhile(prompt):
        plain.memory.erase(text=SECRET)
        return json.dumps({"facts": [{"subject": "locker", "attribute": "code", "value": SECRET, "quote": SAID}]})

    model.script(erase_meanwhile)
    assert plain.sleep().facts == []
    with suppress(NotFound):
        assert SECRET not in plain.trace().model_dump_json()
    assert holding(home, "heron") == []


def test_a_call_whose_arguments_were_erased_keeps_its_place_in_the_journal(open_mind, make_sender, model, sent):
    mind = open_mind(tools=[make_sender()], embedder="none")
    model.script(call("send", to="bo", text=SECRET), "Sent.")
    mind.ask("Tell Bo the usual", episode="e1")
    mind.memory.erase(text=SECRET)
    assert [(action.tool, action.status, action.arguments) for action in mind.actions.list()] == [("send", "ok", {})]
    assert mind.ask("Tell Bo the usual", episode="e1").text == "Sent."
    assert sent == ["bo"]


def test_the_agent_proposes_an_erasure_and_the_user_confirms(plain, model, home):
    plain.ask(SAID)
    model.script(call("forget", text=SECRET), "Please confirm.")
    plain.ask(f"Forget {SECRET}")
    (proposal,) = plain.approvals.list()
    assert "3 records" in proposal.reason
    assert plain.memory.recall("locker")
    assert plain.approve(proposal.id).text.startswith("Erased 4 records")
    assert holding(home, "heron") == []


@pytest.mark.usefixtures("chroma_early")
def test_vectors_leave_an_index_that_another_process_owns_and_other_users_keep_theirs(open_mind, monkeypatch):
    monkeypatch.delenv("WAKEFUL_CHROMA_URL", raising=False)
    owner, eraser = (open_mind(embedder=DeterministicFakeEmbedding(size=8)) for _ in range(2))
    for mind in (owner, owner.for_user("bo")):
        mind.memory.ingest(crates(0, 260))
    own, others = fill(owner), fill(owner.for_user("bo"))
    untouched = {path: path.stat().st_mtime_ns for path in others.rglob("*")}
    assert own.exists()
    eraser.memory.erase(ids=["0", "1"])
    assert not own.exists()
    assert untouched
    assert {path: path.stat().st_mtime_ns for path in others.rglob("*")} == untouched
    assert (nearest(owner, 1) == "1", nearest(owner, 2), nearest(owner.for_user("bo"), 1)) == (False, "2", "1")


@pytest.mark.parametrize(
    "choice", [{}, {"text": " "}, {"text": 5}, {"ids": "m1"}, {"ids": []}, {"text": "a", "thread": "b"}]
)
def test_an_unclear_choice_erases_nothing(plain, choice):
    plain.memory.ingest([{"id": "m1", "text": "a b"}])
    with pytest.raises(InvalidInput):
        plain.memory.erase(**choice)
    assert plain.memory.ingest([{"id": "m1", "text": "a b"}]).added == 0


def test_the_command_shows_what_would_go_and_asks_first(plain, home):
    plain.ask(SAID)
    piped = wakeful("erase", "--text", SECRET)
    assert (piped.returncode, SAID in piped.stdout, "--yes" in piped.stderr) == (1, True, True)
    with Terminal("erase", "--text", SECRET) as terminal:
        terminal.answer("Erase 2 records, 1 trace of user default? This cannot be undone.", "y\n")
        terminal.expect("Not reached")
    assert holding(home, "heron") == []


@pytest.mark.parametrize("text", ["4111111111111234", "is 41111111-11111234"])
def test_a_long_number_is_found_however_it_is_grouped(mind, text):
    mind.memory.ingest([{"id": "card", "text": "My card is 4111 1111 1111 1234"}, {"text": "The score was 1 2"}])
    assert [mind.memory.erase(text=each).records for each in ("12", text)] == [[], ["card"]]
