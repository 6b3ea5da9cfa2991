"""A clock that steps back, or that is far ahead for a while."""

import pytest

from support.saying import fact, remembering, values

pytestmark = pytest.mark.usefixtures("keywords_only")


@pytest.mark.both
@pytest.mark.parametrize("hours", [1, 24 * 365])
def test_a_correction_holds_after_the_clock_has_stepped_back(mind, model, clock, hours):
    mind.facts.set("user", "town", "Ulm")
    mind.facts.set("user", "diet", "vegan")
    clock.advance(hours=-hours)
    assert values(mind.facts.get("user", "diet")) == ["vegan"]
    assert values(mind.facts.set("user", "diet", "fish")) == ["fish"]
    model.script(remembering(fact("user", "town", "Bonn", "I live in Bonn")))
    mind.ask("I live in Bonn")
    assert values(mind.facts.list()) == ["fish", "Bonn"]
    clock.advance(hours=hours + 1)
    assert values(mind.facts.list()) == ["fish", "Bonn"]


def test_a_date_that_was_given_stands_whatever_came_later(mind, clock):
    mind.facts.set("user", "town", "Ulm", since="2026-03-01")
    mind.facts.set("user", "town", "Bonn")
    clock.advance(days=100)
    assert values(mind.facts.get("user", "town")) == ["Ulm"]


@pytest.mark.parametrize("timing", [{"every": "1 day"}, {"cron": "0 9 * * *"}, {"rrule": "FREQ=DAILY"}])
@pytest.mark.parametrize("run", [False, True])
def test_a_repeating_timer_goes_on_after_the_clock_was_a_year_ahead(mind, model, clock, timing, run):
    model.script("Done.")
    mind.timers.add("Water the ferns", run=run, **timing)
    clock.advance(days=365)
    mind.tick()
    clock.advance(days=-365)
    assert mind.tick() == []
    for _ in range(3):
        clock.advance(days=1)
        assert len(mind.tick()) == 1


def test_a_timer_does_not_ring_again_when_the_clock_steps_back_a_little(mind, model, clock):
    model.script("Done.")
    mind.timers.add("Plan the week", every="7 days", run=True)
    clock.advance(days=7)
    assert len(mind.tick()) == 1
    for hours in (-3, 4):
        clock.advance(hours=hours)
        assert mind.tick() == []


@pytest.mark.parametrize("timing", [{"every": "1 day"}, {"rrule": "FREQ=WEEKLY;BYDAY=SU"}, {}])
def test_a_timer_that_begins_next_month_is_left_alone(mind, timing):
    timer = mind.timers.add("Water the ferns", "2026-02-10T09:00", **timing)
    mind.tick()
    assert mind.timers.get(timer.id).due == timer.due
