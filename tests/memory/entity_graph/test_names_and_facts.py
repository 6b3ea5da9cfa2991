import pytest

from support.lives import sql
from support.processes import wakeful
from wakeful import InvalidInput, NotFound

pytestmark = pytest.mark.usefixtures("keywords_only")

DANA = ["Dana Reyes leads Atlas", "I had lunch with Dana at Acme", "Ms Reyes called from Acme about the invoice"]


def tell(mind, *texts):
    mind.memory.ingest({"id": text, "text": text, "thread": text} for text in texts)


def linked(mind, name):
    return {one.name: one for one in mind.entities.neighbours(name)}


def found(mind, query):
    return [hit.id for hit in mind.memory.recall(query)]


def test_a_person_s_names_are_one_entity(mind):
    tell(mind, *DANA)
    assert sorted(mind.entities.names("Ms Reyes")) == ["Dana", "Dana Reyes", "Ms Reyes"]
    assert set(mind.entities.graph()) == {"Dana Reyes", "Atlas", "Acme", "lunch", "invoice"}
    assert linked(mind, "Dana") == linked(mind, "Dana Reyes") == linked(mind, "Ms Reyes")
    assert linked(mind, "Acme")["Dana Reyes"].records == 2
    assert linked(mind, "Dana")["Acme"].weight > linked(mind, "Dana")["Atlas"].weight


def test_a_second_person_of_the_name_parts_the_short_name(mind):
    tell(mind, *DANA, "Dana Cole mends bikes")
    assert mind.entities.names("Dana") == ["Dana"]
    assert "bikes" not in linked(mind, "Dana Reyes")


@pytest.mark.both
def test_a_name_can_be_split_and_joined_again(mind):
    tell(mind, *DANA)
    assert mind.entities.split("Dana") == ["Dana"]
    assert set(linked(mind, "Dana")) == {"Acme", "lunch"}
    assert "lunch" not in linked(mind, "Dana Reyes")
    assert sorted(mind.entities.join("Dana", "Dana Reyes")) == ["Dana", "Dana Reyes", "Ms Reyes"]
    assert mind.entities.join("Dana Reyes", "Dana")[0] == "Dana"
    assert sorted(mind.entities.split("Dana")) == ["Dana Reyes", "Ms Reyes"]


@pytest.mark.both
def test_recall_follows_a_joined_name_both_ways_until_it_is_erased(mind):
    tell(mind, "Bobby mended the boiler", "Robert Chen lives in Leeds")
    assert found(mind, "Bobby") == ["Bobby mended the boiler"]
    mind.entities.join("Bobby", "Robert Chen")
    assert set(found(mind, "Bobby")) == set(found(mind, "Robert Chen")) == {*found(mind, "boiler Leeds")}
    mind.memory.erase("Bobby")
    assert sql(mind.home, "SELECT * FROM aliases") == []


def test_joining_and_splitting_need_names_that_make_sense(mind):
    tell(mind, *DANA)
    with pytest.raises(NotFound, match="No record mentions Zed"):
        mind.entities.join("Zed", "Dana")
    with pytest.raises(InvalidInput, match="one name already"):
        mind.entities.join("dana", "Dana")
    with pytest.raises(NotFound, match="no other name"):
        mind.entities.split("Acme")


def test_a_fact_is_a_labelled_edge_while_it_holds(mind, clock):
    tell(mind, *DANA)
    mind.facts.set("Dana", "employer", "Initech")
    assert linked(mind, "Ms Reyes")["Initech"].facts == ["Dana, employer: Initech"]
    assert mind.entities.graph().edges["Dana Reyes", "Initech"]["label"] == "employer"
    clock.advance(hours=1)
    mind.facts.set("Dana", "employer", "Acme")
    assert "Initech" not in linked(mind, "Dana")
    assert linked(mind, "Dana")["Acme"].weight > 0.5


@pytest.mark.parametrize(("trust", "is_reached"), [("user", True), ("untrusted", False)])
def test_activation_takes_several_steps_along_trusted_facts(mind, trust, is_reached):
    tell(mind, "Initech moved to Porto", "Globex moved to Ghent")
    mind.facts.set("user", "sister", "Ines")
    mind.facts.set("Ines", "employer", "Initech", trust=trust)
    assert found(mind, "Where is my sister's company?") == ["Initech moved to Porto"] * is_reached


def test_a_full_name_leads_to_the_records_that_use_the_first_name(mind):
    tell(mind, "Atlas is led by Dana Reyes", "Dana is in Peru", "Omar is in Chile")
    assert found(mind, "Where is the head of Atlas travelling?") == ["Atlas is led by Dana Reyes", "Dana is in Peru"]


def test_the_command_joins_and_splits(mind):
    tell(mind, *DANA, "Dee sent a card")
    assert "Dana Reyes" in wakeful("entities", "Dee", "--join", "Dana").stdout
    assert "card" in linked(mind, "Ms Reyes")
    assert wakeful("entities", "Dee", "--split").returncode == 0
    assert "card" not in linked(mind, "Ms Reyes")
