import pytest

from support.saying import values
from wakeful import InvalidInput, NotFound
from wakeful.app.integrations.toolkit import Toolkit
from wakeful.testing import call

pytestmark = pytest.mark.usefixtures("keywords_only")


@pytest.fixture
def agent(mind, clock):
    mind.facts.set("user", "city", "Lisbon", since="2020-01-01")
    mind.memory.ingest([{"id": "m", "text": "I sold the van. I had knee surgery in May."}])
    clock.advance(hours=1)
    return Toolkit(lambda: mind, "mcp")


def waiting(mind):
    (proposal,) = mind.approvals.list()
    return proposal


def disputes(mind):
    return [fact for fact in mind.facts.history() if fact.disputed]


@pytest.mark.both
@pytest.mark.parametrize(
    ("relayed", "expected"),
    [
        ({"value": "Porto"}, ["Porto"]),
        ({"value": "Porto", "since": "2025-06-01"}, ["Porto"]),
        ({"value": "Porto", "change": "add"}, ["Lisbon", "Porto"]),
        ({"value": "Lisbon", "change": "end"}, []),
    ],
)
def test_a_correction_waits_once_and_becomes_the_users_word_when_approved(mind, agent, clock, relayed, expected):
    for _ in range(2):
        agent.set_fact("user", "city", **relayed)
        clock.advance(minutes=1)
    assert values(mind.facts.list()) == ["Lisbon"]
    assert "user, city: Lisbon" in waiting(mind).reason
    mind.approve(waiting(mind).id)
    assert [(fact.value, fact.trust) for fact in mind.facts.list()] == [(value, "user") for value in expected]
    assert disputes(mind) == []
    assert mind.db.check() == []


def test_approving_again_does_not_undo_a_later_change(mind, agent, clock):
    agent.set_fact("user", "city", "Porto")
    id_ = waiting(mind).id
    mind.approve(id_)
    mind.facts.set("user", "city", "Faro")
    clock.advance(minutes=1)
    mind.approve(id_)
    assert values(mind.facts.list()) == ["Faro"]


def test_a_rejected_correction_ends_the_dispute_and_is_not_asked_again(mind, agent):
    agent.set_fact("user", "city", "Porto")
    assert mind.reject(waiting(mind).id).text == "Rejected."
    with pytest.raises(InvalidInput, match="rejected this before"):
        agent.set_fact("user", "city", "porto")
    assert values(mind.facts.history()) == ["Lisbon"]
    assert mind.approvals.list() == []


def test_a_fact_that_contradicts_no_word_of_the_users_needs_no_approval(mind, agent):
    for attribute, value in (("city", "Lisbon"), ("car", "Fiat"), ("car", "Saab")):
        agent.set_fact("user", attribute, value)
    assert sorted(values(mind.facts.list())) == ["Lisbon", "Saab"]
    assert mind.approvals.list() == []


@pytest.mark.both
def test_an_erasure_waits_once_and_takes_its_sentences_and_its_own_words_when_approved(mind, agent):
    agent.forget("knee surgery")
    agent.forget("Knee  surgery")
    proposal = waiting(mind)
    assert proposal.reason == "an agent asks for it, it erases for good, and would take 1 sentence"
    assert "knee" in mind.memory.get(["m"])[0].text
    mind.approve(proposal.id)
    assert mind.memory.get(["m"])[0].text == "I sold the van."
    assert mind.approvals.get(proposal.id).arguments == {}


def test_a_rejected_erasure_takes_nothing(mind, agent):
    agent.forget("knee surgery")
    mind.reject(waiting(mind).id)
    assert "knee" in mind.memory.get(["m"])[0].text


def test_words_that_nothing_holds_are_not_proposed(agent):
    with pytest.raises(NotFound, match="Nothing holds these words"):
        agent.forget("hip surgery")


@pytest.mark.parametrize("value", ["Lisbon", "Porto"])
def test_erasing_a_fact_that_a_proposal_names_erases_the_proposal(mind, agent, value):
    agent.set_fact("user", "city", "Porto")
    id_ = waiting(mind).id
    mind.memory.erase(ids=next(fact.sources for fact in mind.facts.history() if fact.value == value))
    assert value not in mind.approvals.get(id_).model_dump_json()


def test_a_yes_in_the_chat_still_counts_after_an_agent_asks_for_the_same(mind, agent, model):
    model.script(call("forget", text="knee surgery"), "I can do that.")
    mind.ask("Forget my operation")
    agent.forget("knee surgery")
    mind.ask("yes")
    assert mind.memory.get(["m"])[0].text == "I sold the van."
