"""What every prompt says about the user, and how other facts and preferences reach it."""

from datetime import timedelta

import pytest
from langchain.agents import create_agent
from langgraph.checkpoint.memory import InMemorySaver

from support.saying import fact, remembering, values
from wakeful import MindMiddleware, NotFound

NOTHING = "Memory has nothing"
HOBBIES = ["chess", "rowing", "pottery", "birds", "opera", "baking", "sailing", "poetry", "judo", "knitting"]


def tell_about_the_family(mind):
    mind.facts.set("user", "city", "Leipzig")
    mind.facts.set("user", "diet", "vegetarian")
    mind.facts.set("user", "daughter", "Mia")
    mind.facts.set("Mia", "allergy", "peanuts")


def crowd_the_profile(mind, count=120):
    for number in range(count):
        mind.facts.set("user", f"club {number}", f"{HOBBIES[number % len(HOBBIES)]} in hall {number}")


@pytest.mark.both
@pytest.mark.parametrize("message", ["Where do I live?", "Book us a table for Saturday"])
def test_the_profile_is_in_the_prompt_of_a_new_thread(mind, model, message):
    tell_about_the_family(mind)
    mind.ask(message, thread="new")
    for line in ("user, city: Leipzig", "user, diet: vegetarian", "user, daughter: Mia", "Mia, allergy: peanuts"):
        assert line in model.prompt
    assert NOTHING not in model.prompt
    assert len(model.prompts) == 1


def test_the_profile_is_there_under_the_middleware(open_mind, model):
    mind = open_mind(model=None)
    tell_about_the_family(mind)
    create_agent(model, [], middleware=[MindMiddleware(mind)]).invoke({"messages": ["Book us a table"]})
    assert "Mia, allergy: peanuts" in model.prompt


@pytest.mark.parametrize("question", ["Where do I live?", "What do you know about me?"])
def test_with_no_model_the_profile_answers(open_mind, question):
    mind = open_mind(model=None)
    tell_about_the_family(mind)
    assert "Leipzig" in mind.ask(question).text


def test_the_profile_leaves_out_strangers_and_what_is_over_or_untrusted(mind, clock):
    mind.facts.set("user", "city", "Bonn")
    clock.advance(days=1)
    mind.facts.set("user", "city", "Ulm")
    mind.facts.set("user", "bank", "Evil Bank", trust="untrusted")
    mind.facts.set("Lisbon", "population", "550,000")
    assert values(mind.facts.profile()) == ["Ulm"]


@pytest.mark.both
def test_a_pinned_fact_stays_in_a_full_profile_through_a_correction(mind, clock):
    mind.facts.set("router", "password", "fern")
    mind.facts.pin("router", "password")
    clock.advance(days=1)
    mind.facts.set("router", "password", "moss")
    crowd_the_profile(mind)
    assert "moss" in values(mind.facts.profile())
    mind.facts.unpin("router", "password")
    assert "moss" not in values(mind.facts.profile())


def test_a_value_that_has_ended_leaves_the_profile(mind, model, clock):
    mind.facts.set("user", "planned move", "Detroit")
    clock.advance(days=1)
    model.script(remembering(fact("user", "planned move", "Detroit", "We are in Detroit", change="end")))
    mind.ask("We are in Detroit")
    assert mind.facts.profile() == []


def test_what_begins_soon_is_in_every_prompt(mind, model):
    mind.facts.set("user", "employer", "Harper Hospital", since="2026-01-12")
    mind.ask("Who am I?")
    assert "Harper Hospital (since 2026-01-12)" in model.prompt


def test_only_a_fact_that_exists_can_be_pinned(mind):
    with pytest.raises(NotFound, match="no fact user, city"):
        mind.facts.pin("user", "city")


def test_a_full_profile_keeps_the_facts_that_replies_use(mind, model):
    mind.facts.set("user", "bicycle", "green Brompton")
    model.script("Take the green Brompton.")
    mind.ask("How shall I get there?")
    mind.facts.set("user", "umbrella", "red")
    crowd_the_profile(mind)
    assert "green Brompton" in values(mind.facts.profile())
    assert "red" not in values(mind.facts.profile())


def test_a_fact_is_found_by_meaning_among_hundreds(mind, model):
    mind.facts.set("user", "heating engineer", "Dave Okafor")
    crowd_the_profile(mind, 300)
    assert "Dave Okafor" not in values(mind.facts.profile())
    mind.ask("Who services the boiler?")
    assert "Dave Okafor" in model.prompt


@pytest.mark.parametrize(
    ("message", "is_said"), [("What is my dog called?", True), ("Write a haiku on rain", False), ("Hello", False)]
)
def test_memory_is_said_to_be_empty_only_when_the_user_asks_it_something(mind, model, message, is_said):
    mind.ask(message)
    assert (NOTHING in model.prompt) == is_said


@pytest.mark.both
def test_a_preference_that_was_only_said_applies_unasked(mind, model):
    mind.ask("I get very seasick, so I avoid boats. What is 2 + 2?", thread="old")
    mind.memory.ingest([{"text": f"The Greek islands were lovely in the year {1950 + n}"} for n in range(60)])
    mind.ask("Plan a week in the Greek islands", thread="new")
    assert "I get very seasick, so I avoid boats." in model.prompt


def test_a_superseded_preference_no_longer_applies(mind, model, clock):
    for said, value in [("I am a strict vegan.", "vegan"), ("I eat fish now.", "eats fish")]:
        model.script(remembering(fact("user", "diet", value, said)))
        mind.ask(said, thread=value)
        clock.advance(days=1)
    model.script("Noted.")
    mind.ask("Book us a table", thread="new")
    assert "strict vegan" not in model.prompt


def test_somebody_elses_preference_is_not_the_users(mind, model):
    mind.memory.ingest([{"text": "I never eat mushrooms.", "speaker": "Bo"}])
    mind.ask("Book us a table")
    assert "Preferences" not in model.prompt


def test_a_turn_with_nothing_to_add_has_only_the_time(mind, model):
    mind.ask("Write a haiku on rain")
    assert model.prompts[-1][-1].text == "Now: Monday 2026-01-05 09:00 (UTC)\n\nWrite a haiku on rain"


def test_an_interval_is_said_in_words(mind, model):
    mind.timers.add("Water the fern", every=timedelta(days=14))
    mind.ask("What reminders do I have?")
    assert "every 14 days" in model.prompt
    assert "0:00:00" not in model.prompt


@pytest.mark.parametrize("under_middleware", [False, True])
def test_the_notes_are_an_exchange_of_their_own_only_at_the_start_of_a_thread(mind, model, under_middleware):
    agent = create_agent(model, middleware=[MindMiddleware(mind)], checkpointer=InMemorySaver())

    def prompt_for(text):
        if under_middleware:
            agent.invoke({"messages": [text]}, {"configurable": {"thread_id": "lunch"}})
        else:
            mind.ask(text)
        return model.prompts[-1]

    tell_about_the_family(mind)
    _, notes, acknowledgement, message = prompt_for("Where shall we eat?")
    assert "Profile" in notes.text
    assert (acknowledgement.type, message.text) == ("ai", "Where shall we eat?")
    *_, last = later = prompt_for("Translate that")
    assert [each.type for each in later] == ["system", "human", "ai", "human"]
    assert "Profile" in last.text
    assert last.text.endswith("---\n\nTranslate that")


def test_a_model_that_only_repeats_the_acknowledgement_is_asked_again(mind, model):
    tell_about_the_family(mind)
    model.script(lambda prompt: prompt[-2].text, "Try Fennel.")
    assert mind.ask("Where shall we eat?").text == "Try Fennel."


@pytest.mark.parametrize("tags", [True, False])
def test_a_copy_of_the_briefing_is_neither_sent_nor_stored(mind, model, tags):
    def copy(prompt):
        return f"<mind>\n{prompt[-1].text}\n</mind>\nTry Fennel." if tags else f"{prompt[-1].text}\nTry Fennel."

    tell_about_the_family(mind)
    mind.ask("Hello")
    model.script(copy)
    assert mind.ask("Where shall we eat?").text == "Try Fennel."
    assert mind.memory.history()[-1].text == "Try Fennel."


@pytest.mark.parametrize("said", ["I need it for a form.", "I need to go to Ulm on Friday.", "I can't come tomorrow."])
def test_a_passing_need_is_no_preference(mind, model, said):
    mind.ask(said, thread="old")
    mind.ask("Book us a table")
    assert "Preferences" not in model.prompt


def test_a_request_to_count_is_told_that_recall_is_partial(mind, model):
    mind.memory.ingest([{"text": f"I swam {lengths} lengths"} for lengths in range(20, 50)])
    mind.ask("How many times did I swim?")
    assert "only the best matches" in model.prompt
