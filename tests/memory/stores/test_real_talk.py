"""Facts as people really state them: several in a message, under shifting names, and about namesakes."""

import pytest

from support.saying import fact, last_result, remembering, values
from wakeful.testing import call


@pytest.fixture
def tell(mind, model, clock):
    def tell_(message, *facts):
        model.script(
            remembering(*(fact(*each, quote=message) if len(each) == 3 else fact(*each) for each in facts)), "Noted."
        )
        clock.advance(days=1)
        return mind.ask(message, thread=str(clock()))

    return tell_


@pytest.mark.both
def test_only_the_stale_sentence_is_marked(mind, model, tell):
    facts = ("user", "city", "Bonn", "I live in Bonn"), ("user", "allergy", "nuts", "I am allergic to nuts")
    tell("I live in Bonn. I am allergic to nuts.", *facts)
    tell("I moved to Ulm", ("user", "city", "Ulm"))
    model.script(call("search_memory", query="allergic to nuts"), "Noted.")
    mind.ask("Look it up")
    assert "I live in Bonn. (superseded since, as to city) I am allergic to nuts.\n" in last_result(model).text + "\n"


@pytest.mark.both
def test_a_cousin_with_the_users_name_is_another_person(mind, tell):
    tell("I am Oskar, a baker", ("user", "name", "Oskar"), ("Oskar", "job", "baker"))
    tell("My cousin Oskar is a nurse", ("Oskar", "job", "nurse"))
    jobs = {each.subject: each.value for each in mind.facts.profile() if each.attribute == "job"}
    assert jobs == {"user": "baker", "Oskar (cousin)": "nurse"}


def test_two_relatives_of_one_name_are_two_people(mind, tell):
    tell("My sister Anna lives in Graz", ("Anna", "city", "Graz"))
    tell("My colleague Anna lives in Linz", ("Anna", "city", "Linz"))
    tell("My sister Anna moved to Wels", ("Anna", "city", "Wels"))
    assert sorted(values(mind.facts.list())) == ["Linz", "Wels"]


def test_a_correction_may_be_put_as_a_request(mind, tell):
    tell("The dentist is on Monday", ("dentist", "day", "Monday"))
    tell("Would you switch the dentist to Friday?", ("dentist", "day", "Friday"))
    assert values(mind.facts.list()) == ["Friday"]


def test_a_number_may_be_said_in_words(mind, tell):
    tell("Our son Kiran is six", ("Kiran", "age", "6"))
    assert values(mind.facts.list()) == ["6"]


def test_a_value_may_be_ended_without_being_named(mind, model, tell):
    tell("Dad is on warfarin", ("Dad", "medication", "warfarin"))
    model.script(remembering(fact("Dad", "medication", "warfarin", "taken him off that", change="end")))
    mind.ask("They've taken him off that")
    assert values(mind.facts.list()) == ["no longer warfarin"]


def test_a_reply_that_owns_up_to_a_failed_remember_is_sent(mind, model):
    draft = "I've saved the first, but couldn't mark the second as stopped."
    model.script(call("remember", facts=[fact("dentist", "day", "Friday", "never said")]), draft, "Revised.")
    assert mind.ask("Move the dentist").text == draft


def test_a_guess_that_is_then_stated_outright_closes_the_old_value(mind, model, tell):
    tell("The pill is at 7", ("cat", "pill time", "7"))
    change = fact("cat", "pill time", "6", "should be at 6")
    model.script(call("remember", facts=[change | {"inferred": True}]), remembering(change))
    mind.ask("That should be at 6")
    assert values(mind.facts.list()) == ["6"]


def test_a_plan_comes_true_without_being_named_again(mind, tell):
    tell(
        "I live at Ty Isaf, and am buying 5 Mill Close", ("user", "home", "Ty Isaf"), ("user", "buying", "5 Mill Close")
    )
    tell("Well, I'm in.", ("user", "home", "5 Mill Close"))
    assert values(mind.facts.get("user", "home")) == ["5 Mill Close"]


def test_a_real_question_is_still_no_evidence(mind, tell):
    tell("The dentist is on Monday", ("dentist", "day", "Monday"))
    tell("Is the dentist on Friday?", ("dentist", "day", "Friday"))
    assert values(mind.facts.list()) == ["Monday"]


def test_a_reply_that_claims_a_failed_remember_is_sent_back(mind, model):
    unsupported = call("remember", facts=[fact("dentist", "day", "Friday", "never said")])
    model.script(["Updated.", unsupported], "Updated.", "I could not keep that.")
    assert mind.ask("Move the dentist").text == "I could not keep that."


@pytest.mark.parametrize("again", ["Acme Ltd.", "ACME Limited", "Acme"])
def test_one_subject_may_be_spelled_two_ways(mind, tell, again):
    tell("Acme Ltd pays on the 25th", ("Acme Ltd", "payday", "25th"))
    tell(f"{again} pays on the 28th now", (again, "payday", "28th"))
    assert values(mind.facts.list()) == ["28th"]


@pytest.mark.parametrize("again", ["lives in", "home_city", "current city"])
def test_an_attribute_may_be_named_differently_the_second_time(mind, tell, again):
    tell("I live in Bonn", ("user", "city", "Bonn"))
    tell("I moved to Ulm", ("user", again, "Ulm"))
    assert values(mind.facts.list()) == ["Ulm"]
