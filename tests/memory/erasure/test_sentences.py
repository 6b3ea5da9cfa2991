import pytest

from support.saying import fact, remembering, values
from support.servers import contents
from wakeful import InvalidInput, NotFound
from wakeful.testing import call

pytestmark = pytest.mark.both

SAID = "I moved to Ulm. I always limp since my knee surgery in May."


@pytest.fixture
def told(mind, model):
    city, operation = (
        fact("user", "city", "Ulm", "I moved to Ulm"),
        fact("user", "operation", "knee surgery", "knee surgery"),
    )
    model.script(remembering(city, operation), "Noted.")
    mind.ask(SAID)
    mind.ask("Plan a hike", thread="later")
    return mind


def test_forgetting_one_sentence_leaves_the_other_and_its_fact(told, model):
    model.script(call("forget", text="surgery"), "Approve it, and it goes.")
    told.ask("Forget the surgery", thread="other")
    (proposal,) = told.approvals.list()
    assert "user, operation: knee surgery" in proposal.reason
    assert "Ulm" not in proposal.reason
    told.approve(proposal.id)
    assert values(told.facts.profile()) == ["Ulm"]
    assert told.memory.history()[0].text == "I moved to Ulm."
    assert told.memory.recall("Ulm")[0].text == "I moved to Ulm."


@pytest.mark.parametrize("answer", ["by id", "in chat"])
def test_the_request_that_named_the_facts_goes_with_them(mind, model, home, answer):
    said = "I slipped in the yard on Sunday"
    model.script(remembering(fact("user", "accident", "a tumble outdoors on Sunday", said)), "Noted.")
    mind.ask(f"{said}. I paint.")
    model.script(call("forget", text=said), "It needs your word.")
    assert "tumble" in mind.ask("Wipe what I told you about my mishap", thread="other").text
    mind.approve(mind.approvals.list()[0].id) if answer == "by id" else mind.ask("yes", thread="other")
    held = [*(path.read_bytes() for path in home.rglob("*") if path.is_file()), *contents(home).values()]
    assert not any(b"tumble" in each for each in held)
    assert not any(b"mishap" in each for each in held)


def test_an_erased_sentence_is_in_no_file_or_table(told, home):
    told.memory.erase(text="surgery", sentences=True)
    held = [*(path.read_bytes() for path in home.rglob("*") if path.is_file()), *contents(home).values()]
    assert not [word for word in (b"surger", b"limp") if any(word in each.lower() for each in held)]


def test_the_preview_of_a_whole_record_names_every_fact_that_would_go(told):
    preview = str(told.memory.erase(text="surgery", dry_run=True))
    assert "user, city: Ulm" in preview
    assert "user, operation: knee surgery" in preview


def test_sentences_are_chosen_only_by_text(mind):
    with pytest.raises(InvalidInput, match="give the text"):
        mind.memory.erase(thread="main", sentences=True)


def test_forgetting_a_fact_takes_every_value_and_only_its_sentences(mind, model, clock):
    model.script(remembering(fact("user", "town", "Ulm", "I live in Ulm"), fact("user", "diet", "vegan", "I am vegan")))
    mind.ask("I live in Ulm. I am vegan.")
    for town in ("Bonn", "Jena"):
        clock.advance(days=1)
        mind.facts.set("user", "town", town)
    mind.facts.undo("user", "town")
    assert mind.facts.forget("me", "town", dry_run=True).counts["fact"] == 3
    assert len(mind.facts.history()) == 3
    mind.facts.forget("me", "town")
    assert [str(each) for each in mind.facts.history()] == ["user, diet: vegan"]
    assert mind.memory.history()[0].text == "I am vegan."
    with pytest.raises(NotFound):
        mind.facts.forget("me", "town")


def test_forgetting_a_fact_takes_the_replies_and_titles_that_tell_it_and_counts_other_mentions(mind, model):
    model.script(remembering(fact("user", "city", "Lisbon", "I live in Lisbon")), "No.", "You live in Lisbon.", "Rex.")
    for thread, text in enumerate(["I live in Lisbon. My dog is Rex.", "Is Lisbon Zoo open?", "Where do I live?"]):
        mind.ask(text, str(thread))
    mind.ask("What is my dog called?", "3")
    mind.episodes.rename("1", "Life in Lisbon")
    receipt = mind.facts.forget("user", "city")
    assert [len(mind.memory.history(thread)) for thread in "123"] == [2, 1, 2]
    assert "Life in Lisbon" not in [thread.title for thread in mind.episodes.threads()]
    assert receipt.unreached[0].startswith("1 other record with the value")
