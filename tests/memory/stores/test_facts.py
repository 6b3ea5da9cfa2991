from itertools import permutations

import pytest

from support.saying import values
from wakeful import InvalidInput, NotFound

pytestmark = pytest.mark.both

ROOMS = [("A", "2025-01-01"), ("B", "2025-03-01"), ("C", "2025-06-01")]


@pytest.mark.parametrize("order", list(permutations(ROOMS)))
def test_correction_keeps_the_old_value_in_history_whatever_the_order(mind, order):
    for room, since in order:
        mind.facts.set("stand-up", "room", room, since=since)
    assert values(mind.facts.get("The Standup", "Room")) == ["C"]
    assert values(mind.facts.get("stand-up", "room", as_of="2025-04-15")) == ["B"]
    assert mind.facts.get("stand-up", "room", as_of="2024-12-31") == []
    a, b, c = mind.facts.history("stand-up", "room")
    assert (a.until, b.until, c.until, c.replaces) == (b.since, c.since, None, [b.id])


def test_the_later_of_two_undated_changes_in_one_instant_holds(mind):
    for colour in ("green", "blue", "grey"):
        mind.facts.set("gate", "colour", colour)
    assert values(mind.facts.get("gate", "colour")) == ["grey"]


def test_two_values_with_one_date_are_a_dispute(mind):
    for room in "BA":
        mind.facts.set("stand-up", "room", room, since="2025-01-01")
    assert [fact.disputed for fact in mind.facts.history("stand-up", "room")] == [False, True]


def test_many_values_hold_together_and_end_apart(mind, clock):
    for fruit in ("figs", "plums"):
        mind.facts.add("me", "likes", fruit)
    before = clock()
    clock.advance(days=1)
    assert values(mind.facts.end("user", "likes", "Figs")) == ["plums"]
    assert mind.facts.end("I", "likes") == []
    assert values(mind.facts.list(as_of=before)) == ["figs", "plums"]


def test_a_change_touches_only_its_own_subject_attribute_and_user(mind):
    for subject, attribute in [("van", "fuel"), ("van", "colour"), ("van 2", "fuel")]:
        mind.facts.set(subject, attribute, 1)
    mind.for_user("bo").facts.set("van", "fuel", "petrol")
    assert values(mind.facts.list("van")) == ["1", "1"]


def test_undoing_a_wrong_correction_makes_the_old_value_current(mind):
    for database in ("Postgres", "MySQL", "MySQL"):
        mind.facts.set("we", "database", database)
    (fact,) = mind.facts.undo("we", "database")
    assert (fact.value, fact.until) == ("Postgres", None)
    mind.facts.end("we", "database")
    assert values(mind.facts.undo("we", "database")) == ["Postgres"]
    with pytest.raises(NotFound):
        mind.facts.undo("we", "editor")


def test_a_lower_trust_claim_is_a_conflict_until_the_user_settles_it(mind, model, clock):
    mind.facts.set("invoices", "desk", "4")
    clock.advance(days=1)
    assert values(mind.facts.set("invoices", "desk", "ninety", trust="untrusted")) == ["4"]
    mind.ask("Where do invoices go?")
    assert "Conflict: invoices, desk: 4 stands" in model.prompt
    assert "ninety" not in model.prompt
    assert mind.trace().self_state.conflicts == 1
    clock.advance(days=1)
    mind.facts.set("invoices", "desk", "4")
    mind.ask("Where do invoices go?")
    assert "Conflict" not in model.prompt


@pytest.mark.parametrize(
    "arguments", [("", "a", "v"), ("s", "a", None), ("s", "a", "v" * 1001), ("s", "a", "v", "1/2/25")]
)
def test_a_bad_fact_is_refused(mind, arguments):
    with pytest.raises(InvalidInput):
        mind.facts.set(*arguments)
    assert mind.facts.history() == []


def test_ending_all_values_on_the_day_that_a_new_one_begins_keeps_the_new_one(mind):
    mind.facts.set("stand-up", "room", "A", since="2025-01-01")
    mind.facts.end("stand-up", "room", since="2025-03-01")
    assert values(mind.facts.set("stand-up", "room", "B", since="2025-03-01")) == ["B"]


def test_a_value_can_be_corrected_in_its_case_or_accents_alone(mind):
    for value in ("tulipAbc", "TulipABC", "TulipABC", "TúlipABC"):
        mind.facts.set("wifi", "password", value)
    history = mind.facts.history("wifi", "password")
    assert [(fact.value, len(fact.sources)) for fact in history] == [("tulipAbc", 1), ("TulipABC", 2), ("TúlipABC", 1)]
    assert mind.facts.get("wifi", "password") == history[-1:]
    assert mind.facts.end("wifi", "password", "tulipabc") == []
