import pytest


@pytest.fixture
def mind(open_mind):
    return open_mind(model=None)


def test_a_question_is_answered_by_quoting_memory_with_its_date(mind):
    assert "not a language model" in mind.ask("My dog is called Biscuit").text
    assert "2026-01-05, you: “My dog is called Biscuit”" in mind.ask("what is my dog called").text


def test_it_says_when_it_has_no_memory(mind):
    mind.ask("My dog is called Biscuit")
    assert "no memory" in mind.ask("When is the tax return due?").text


def test_its_replies_are_stored_but_never_recalled(mind):
    mind.ask("My dog is called Biscuit")
    mind.ask("What is my dog called?")
    assert len(mind.memory.history()) == 4
    assert {hit.speaker for hit in mind.memory.recall("dog Biscuit language model")} == {"user"}


def test_it_skips_what_a_rule_forbids_and_is_never_sent_to_reflect(mind):
    mind.memory.ingest([{"text": "The project is called Osprey"}, {"text": "The project ships in May"}])
    mind.rules.add("Never mention Osprey")
    reply = mind.ask("What about the project?")
    assert "ships in May" in reply.text
    assert "Osprey" not in reply.text
    mind.rules.add("Always answer in JSON")
    assert mind.ask("What about the project?").violations
    assert mind.trace().revisions == 0
