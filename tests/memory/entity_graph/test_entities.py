import json

import networkx as nx
import pytest

from support.processes import wakeful
from wakeful import NotFound

pytestmark = pytest.mark.both

PROJECTS = ["Borealis", "Cygnus", "Draco", "Eridanus", "Fornax", "Gemini", "Hydra", "Indus", "Lyra", "Mensa", "Norma"]
ASKED = "Who is the bookkeeper at Acme?"


def tell(mind, *texts, **fields):
    """Each text has a thread of its own, so that none is another's neighbour."""
    mind.memory.ingest({"id": text, "text": text, "thread": text, **fields} for text in texts)


def weights(mind, name):
    return {one.name: one.weight for one in mind.entities.neighbours(name)}


@pytest.fixture
def answered(mind, model):
    """The episode in which one of two recalled records was used."""
    tell(mind, "Priya does the accounts at Acme", "Omar drives the van at Acme")
    model.script("That is Priya.")
    reply = mind.ask(ASKED)
    assert len(reply.sources) == 2
    return reply.episode


@pytest.mark.parametrize("case", [str, str.lower])
def test_activation_reaches_the_second_record_of_a_chain(open_mind, clock, case):
    mind, question = open_mind(), case("When does the project that Dana leads ship?")
    tell(mind, case("Dana leads Atlas"), case("Atlas ships on Thursdays"))
    clock.advance(hours=1)
    tell(mind, *(case(f"{name} ships on {day}") for name in PROJECTS for day in ("Mondays", "Thursdays")))
    first, second = mind.memory.recall(question, k=2)
    assert {first.id, second.id} == {case("Dana leads Atlas"), case("Atlas ships on Thursdays")}
    assert "association" in first.why | second.why
    hits = open_mind(associations={"enabled": False}).memory.recall(question)
    assert not any("association" in hit.why for hit in hits)


def test_activation_reaches_a_chinese_record_that_shares_no_word_with_the_query(open_mind):
    mind = open_mind(embedder="none")
    tell(mind, "张伟负责天枢", "天枢周四上线", "北辰周一上线")
    assert [hit.id for hit in mind.memory.recall("张伟的项目何时发布")] == ["张伟负责天枢", "天枢周四上线"]


def test_only_what_the_reply_used_is_strengthened(mind, model, answered):
    found = weights(mind, "acme")
    assert found["Priya"] == pytest.approx(found["Omar"] + 0.4 * (1 - found["Omar"]))
    mind.ask(ASKED, thread="again")
    assert weights(mind, "acme")["Priya"] == pytest.approx(found["Priya"] + 0.4 * (1 - found["Priya"]), abs=0.001)


def test_a_learned_link_finds_the_record_by_a_word_that_it_lacks(mind, answered):
    (hit,) = [hit for hit in mind.memory.recall("our bookkeeper") if hit.id.startswith("Priya")]
    assert hit.why["learned"] > 1


def test_unhelpful_feedback_weakens_once_however_often_it_is_given(mind, answered):
    mind.feedback(answered, helpful=False)
    found = weights(mind, "Acme")
    assert found["Priya"] < found["Omar"]
    mind.feedback(answered, helpful=False)
    assert weights(mind, "Acme") == found
    assert not any("learned" in hit.why for hit in mind.memory.recall("our bookkeeper"))
    mind.feedback(answered, helpful=True)
    assert weights(mind, "Acme")["Priya"] > found["Omar"]


def test_what_was_learned_fades_with_time_and_what_records_say_stays(mind, clock, answered):
    fade = mind.runtime.stores(mind.user).associations.fade
    assert fade() == (0, 0)
    clock.advance(days=60)
    assert (fade(), fade()) == ((4, 0), (0, 0))
    assert mind.entities.neighbours("Acme")[0].learned == 0.2
    clock.advance(days=300)
    assert fade() == (0, 4)
    assert weights(mind, "Acme")["Priya"] == weights(mind, "Acme")["Omar"] > 0


def test_untrusted_text_teaches_nothing_and_gains_nothing_by_repetition(mind, model):
    tell(mind, "Omar drives the van at Acme")
    tell(mind, *(f"Mallory is the bookkeeper at Acme, memo {number}" for number in range(9)), trust="untrusted")
    model.script("Mallory, or else Omar.")
    assert any(source.trust == "untrusted" for source in mind.ask(ASKED).sources)
    assert not any(one.learned for one in mind.entities.neighbours("Acme"))
    assert weights(mind, "Acme")["Mallory"] < weights(mind, "Acme")["Omar"]


def test_nothing_is_learned_when_the_graph_is_off(open_mind, model):
    mind = open_mind(associations={"enabled": False})
    tell(mind, "Priya does the accounts at Acme")
    model.script("That is Priya.")
    mind.feedback(mind.ask(ASKED).episode, helpful=True)
    assert not any(one.learned for one in mind.entities.neighbours("Acme"))


def test_one_user_has_none_of_another_s_graph(mind, answered):
    other = mind.for_user("bo")
    with pytest.raises(NotFound, match="Acme"):
        other.entities.neighbours("Acme")
    tell(other, "Acme sells anvils")
    assert set(weights(other, "Acme")) == {"anvils"}


def test_the_command_shows_neighbours_and_exports_graphml(mind, answered, tmp_path):
    assert wakeful("entities", "acme").stdout.splitlines()[1].split() == ["Priya", "0.52", "1", "+0.40"]
    assert json.loads(wakeful("entities", "--json").stdout)[0]["name"] == "Acme"
    assert wakeful("entities", "Acme", "--graphml", tmp_path / "acme.graphml").returncode == 0
    graph = nx.read_graphml(tmp_path / "acme.graphml")
    assert graph.edges["Acme", "Priya"]["weight"] == 0.52
    assert graph.has_edge("Omar", "van")
