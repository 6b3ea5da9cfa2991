import pytest

from support.saying import fact, last_result, remembering, values
from wakeful.testing import call


@pytest.fixture
def tell(mind, model, clock):
    def tell(message, *facts, thread="main"):
        clock.advance(hours=1)
        model.script(remembering(*facts), "Noted.")
        return mind.ask(message, thread)

    return tell


def test_several_facts_are_kept_in_the_one_call_that_replies(mind, model, tell):
    reply = tell(
        "I live in Ghent and drive a van",
        fact("user", "city", "Ghent", "I live in Ghent"),
        fact("user", "vehicle", "van", "drive a VAN."),
    )
    assert (reply.text, len(model.prompts)) == ("Noted.", 1)
    city, vehicle = mind.facts.list("user")
    assert (city.value, vehicle.value, city.trust, city.sources) == (
        "Ghent",
        "van",
        "user",
        [mind.memory.history()[0].id],
    )


def test_a_correction_supersedes_and_the_old_statement_is_marked(mind, model, tell):
    tell("We use Postgres", fact("team", "database", "Postgres", "We use Postgres"))
    before = mind.facts.get("team", "database")[0].confidence
    tell("Actually, we use MySQL", fact("team", "database", "MySQL", "we use MySQL"))
    old, new = mind.facts.history("team", "database")
    assert (old.value, old.until, old.confidence, new.value) == ("Postgres", new.since, before, "MySQL")
    assert {hit.text: hit.superseded for hit in mind.memory.recall("we use")} == {
        "We use Postgres": True,
        "Actually, we use MySQL": False,
    }
    mind.ask("Do we use Postgres?", thread="new")
    assert "We use Postgres (superseded since, as to database)" in model.prompt
    assert "Fact: team, database: MySQL (since 2026-01-05)." in model.prompt


def test_a_denial_is_a_current_fact_linked_to_the_old(mind, tell):
    tell("The shop opens on Sundays", fact("shop", "opens", "on Sundays", "The shop opens on Sundays"))
    tell("It no longer does", fact("shop", "opens", "on Sundays", "It no longer does", change="end"))
    (now,) = mind.facts.get("shop", "opens")
    assert (now.value, now.replaces) == ("no longer on Sundays", [mind.facts.history("shop")[0].id])
    tell("It opens on Sundays again", fact("shop", "opens", "on Sundays", "opens on Sundays", change="add"))
    assert values(mind.facts.get("shop", "opens")) == ["on Sundays"]


def test_a_restatement_adds_a_source_and_confidence(mind, tell):
    confidences = []
    for _ in range(3):
        tell("The van takes diesel", fact("van", "fuel", "diesel", "The van takes diesel"))
        confidences.append(mind.facts.get("van", "fuel")[0].confidence)
    (diesel,) = mind.facts.history("van", "fuel")
    assert len(diesel.sources) == 3
    assert confidences == sorted(set(confidences))


def test_an_attribute_with_many_values_keeps_them_all(mind, tell):
    tell("I like figs", fact("user", "likes", "figs", "I like figs", change="add"))
    tell("I like plums", fact("user", "likes", "plums", "I like plums"))
    assert values(mind.facts.get("user", "likes")) == ["figs", "plums"]


@pytest.mark.parametrize("quote", ["you had said green", "The gate is green"])
def test_echoes_and_old_records_do_not_revive_a_closed_fact(mind, model, tell, quote):
    tell("The gate is green", fact("gate", "colour", "green", "The gate is green"))
    model.script(["Yes, you had said green.", call("remember", facts=[fact("gate", "colour", "grey", "it's grey")])])
    mind.ask("No, it's grey")
    before = mind.facts.history("gate")
    tell("Thanks for that", fact("gate", "colour", "green", quote))
    assert mind.facts.history("gate") == before
    assert values(mind.facts.get("gate", "colour")) == ["grey"]


@pytest.mark.parametrize("quote", ["I own a yacht", "", "lovely weather"])
def test_a_fact_that_no_record_supports_goes_back_to_the_model(mind, model, tell, quote):
    tell("What lovely weather", fact("user", "boat", "yacht", quote))
    assert mind.facts.list() == []
    assert "Not kept" in last_result(model).text


def test_a_fact_from_an_old_record_keeps_that_records_date(mind, tell):
    mind.facts.set("boiler", "last service", "2025", since="2025-05-01")
    mind.memory.ingest([{"text": "Boiler serviced yesterday", "time": "2021-03-01"}])
    tell(
        "When was the boiler serviced?",
        fact("boiler", "last service", "2021", "Boiler serviced yesterday", since="2026-01-04"),
    )
    assert [(f.value, f.since.year) for f in mind.facts.history("boiler")] == [("2021", 2021), ("2025", 2025)]


@pytest.fixture
def rooms(mind):
    for room, since in [("Alder", "2025-01-01"), ("Birch", "2025-03-01"), ("Cedar", "2025-06-01")]:
        mind.facts.set("stand-up", "room", room, since=since)


@pytest.mark.usefixtures("rooms")
@pytest.mark.parametrize(
    ("question", "shown"),
    [
        ("Where is stand-up?", ["Cedar"]),
        ("Where was stand-up before?", ["Alder", "Birch", "Cedar"]),
        ("Stand-up room in April 2025?", ["Alder", "Birch", "Cedar"]),
        ("What is for lunch?", []),
    ],
)
def test_the_historian_shows_earlier_values_only_for_a_question_about_the_past(mind, model, question, shown):
    mind.ask(question)
    assert [room for room in ("Alder", "Birch", "Cedar") if room in model.prompt] == shown


@pytest.mark.usefixtures("rooms")
def test_the_model_can_ask_what_was_true_at_a_date(mind, model):
    model.script(call("facts_at", about="stand-up", date="2025-03-01"), "Birch.")
    mind.ask("Go and look")
    assert "stand-up, room: Birch (2025-03-01 to 2025-06-01). Earlier: Alder" in last_result(model).text


@pytest.mark.usefixtures("rooms")
def test_a_newer_record_that_sleep_has_not_read_stands_beside_the_fact(open_mind, model):
    mind = open_mind(recall={"enabled": False})
    mind.ask("Stand-up has moved to the roof", thread="earlier")
    mind.ask("Which room is stand-up in?")
    assert "Cedar" in model.prompt
    assert "moved to the roof" in model.prompt


@pytest.mark.usefixtures("rooms")
def test_the_offline_responder_quotes_facts(open_mind):
    assert "room: Cedar (since 2025-06-01)" in open_mind(model=None).ask("Where is stand-up?").text


def test_a_learned_procedure_comes_back_when_relevant_and_exports_as_markdown(mind, model, tmp_path):
    steps = ["Tag the commit", "Upload the wheel"]
    model.script(
        ["Got it.", call("learn_procedure", name="../Cut a release", when="shipping a version", steps=steps)], "Yes."
    )
    mind.ask("This is how we ship")
    mind.ask("What is for lunch?", thread="a")
    assert "Tag the commit" not in model.prompt
    mind.ask("Please release 2.0", thread="b")
    assert "(1) Tag the commit (2) Upload the wheel" in model.prompt
    assert mind.skills.export(tmp_path / "skills") == [tmp_path / "skills/cut-a-release.md"]
    assert (tmp_path / "skills/cut-a-release.md").read_text().endswith("1. Tag the commit\n2. Upload the wheel\n")


def test_the_model_cannot_rewrite_a_skill_that_the_user_wrote(mind, model):
    mind.skills.add("Deploy", ["Ask first"])
    model.script(call("learn_procedure", name="deploy", steps=["Just do it"]), "I could not.")
    mind.ask("Hello")
    assert [skill.steps for skill in mind.skills.list()] == [["Ask first"]]
    mind.skills.remove("Deploy")
    assert mind.skills.list() == []


def test_a_question_overturns_nothing(mind, tell):
    mind.facts.set("gate", "colour", "grey")
    tell("Is the gate green?", fact("gate", "colour", "green", "the gate green"))
    assert values(mind.facts.get("gate", "colour")) == ["grey"]


def test_a_correction_replaces_even_one_of_many_and_an_end_finds_its_value(mind, tell):
    tell("We use Postgres", fact("team", "database", "Postgres", "We use Postgres", change="add"))
    tell("Actually, we use MySQL instead", fact("team", "database", "MySQL", "we use MySQL"))
    tell("We no longer use it", fact("team", "database", "MySQL server", "We no longer use it", change="end"))
    assert values(mind.facts.list()) == ["no longer MySQL"]


def test_a_dated_value_that_lands_in_the_past_is_reported_and_can_be_made_current(mind, model, tell, clock):
    tell("I live in Oslo", fact("user", "city", "Oslo", "I live in Oslo"))
    clock.advance(days=1)
    moved = fact("user", "city", "Rome", "I moved to Rome")
    model.script(remembering({**moved, "since": "2025-03"}), remembering(moved))
    mind.ask("I moved to Rome last March")
    assert "Kept as the past" in model.prompt
    assert values(mind.facts.get("user", "city")) == ["Rome"]
