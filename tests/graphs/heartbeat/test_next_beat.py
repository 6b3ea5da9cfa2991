"""The agenda, driven by hand on a fake clock."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from wakeful import ModelError, Observation
from wakeful.app import heartbeat
from wakeful.app.heartbeat import visit
from wakeful.memory.stores.leases import Lease
from wakeful.testing import FakeClock, ScriptedModel

pytestmark = pytest.mark.usefixtures("keywords_only")


def due(mind, within=timedelta(0)):
    return sorted({each.user for each in mind.runtime.home.agenda.until(mind.runtime.now() + within)})


def follow_agenda(mind):
    """What a scheduler does while the clock stands still. Returns how many visits that took."""
    for visits in range(20):
        if not (users := due(mind)):
            return visits
        for user in users:
            mind.runtime.fire_timers(user)
            visit(mind.runtime, user)
    raise AssertionError("it never rests")


class Post:
    name, minutes = "post", 600

    def __init__(self, clock):
        self.clock = clock

    def poll(self):
        return [Observation(id="parcel", text="A parcel is at the door", urgency=0.9)] if self.clock().day > 29 else []


def live_five_days(open_mind, home, step):
    """A life across a change of the clocks. Returns its notices, the times of its model calls, and what `step` gave."""
    clock, calls = FakeClock(datetime(2026, 3, 27, 18, tzinfo=UTC)), []
    insight = {"kind": "risk", "text": "The van is due on a firing day", "sources": [1], "confidence": 1, "priority": 1}

    def act(prompt):
        calls.append(("act", clock()))
        if clock().day == 31 and clock().hour < 9:
            return ModelError("The model is down.")
        return "Which van do you mean?" if "Book the van" in prompt[-1].text else f"Report number {len(calls)}."

    def think(_):
        calls.append(("think", clock()))
        return json.dumps({"facts": [], "thoughts": [insight]})

    mind = open_mind(
        home=home,
        clock=clock,
        timezone="Europe/Berlin",
        model=ScriptedModel(act),
        gateway={"think": ScriptedModel(think)},
        sensors=[Post(clock)],
        heartbeat={"episodes_per_hour": 2},
    )
    happenings = {
        0: lambda: mind.timers.add("Stretch", cron="0 8 * * *"),
        3: lambda: [mind.ask(text) for text in ("The kiln fires on Tuesdays", "I like figs", "Book the van")],
        34: lambda: [mind.goals.add(text) for text in ("Move house", "Sell the kiln", "Learn Welsh")],
        50: mind.pause,
        51: lambda: mind.observe("The pump has failed", urgency=0.9),
        56: mind.resume,
        84: lambda: mind.observe("The roof leaks", urgency=0.5),
        110: lambda: mind.ask("The glaze is ready"),
    }
    results = []
    for hour in range(132):
        happenings.get(hour, list)()
        results.append(step(mind))
        clock.advance(hours=1)
    return [(notice.time, notice.kind, notice.text) for notice in mind.notices], calls, results


def test_days_driven_by_the_agenda_are_those_of_ticking_at_every_step(open_mind, tmp_path):
    notices, calls, _ = live_five_days(open_mind, tmp_path / "ticked", lambda mind: [mind.tick(), mind.tick()])
    planned_notices, planned_calls, visits = live_five_days(open_mind, tmp_path / "planned", follow_agenda)
    assert {kind for _, kind, _ in notices} >= {"reminder", "insight", "message", "alarm"}
    assert planned_notices == notices
    assert planned_calls == calls
    assert visits.count(0) > len(visits) / 2


def test_a_user_with_nothing_left_to_tidy_is_not_due_at_night(mind, clock):
    mind.ask("Hello there")
    for _ in range(2):
        follow_agenda(mind)
        clock.advance(days=1)
    assert due(mind, timedelta(days=80)) == []


def test_an_idle_users_traces_are_still_pruned(open_mind, clock):
    mind = open_mind(model=None, db={"trace_days": 3})
    mind.ask("Hello there")
    follow_agenda(mind)
    clock.advance(days=4)
    follow_agenda(mind)
    assert mind.episodes.list()[0].tokens is None


@pytest.mark.both
def test_a_write_just_before_a_heartbeat_ends_leaves_the_user_due(open_mind, mind, monkeypatch):
    def plan_and_then_hear(*_):
        open_mind().observe("The pump has failed")

    mind.resume()
    monkeypatch.setattr(heartbeat, "next_beat", plan_and_then_hear)
    visit(mind.runtime, mind.user)
    assert due(mind) == [mind.user]


def test_work_that_a_dead_replica_held_is_taken_up(mind, model, clock):
    mind.goals.add("Move house")
    lease = Lease(mind.user, "heartbeat", "another replica")
    mind.runtime.home.leases.take(lease)
    follow_agenda(mind)
    assert model.prompts == []
    mind.runtime.home.leases.revoke(lease)
    clock.advance(seconds=5)
    follow_agenda(mind)
    assert "Move house" in model.prompt


def test_a_turn_that_was_cut_short_is_finished(mind, model):
    def die(_):
        raise KeyboardInterrupt

    model.script(die, "Here I am.")
    with pytest.raises(KeyboardInterrupt):
        mind.ask("Are you there?")
    follow_agenda(mind)
    assert [notice.text for notice in mind.notices] == ["Here I am."]


def test_a_failed_delivery_is_tried_again_at_its_time(open_mind, clock, site):
    mind = open_mind(model=None, notices={"urls": [site.url.replace("http", "json") + "/missing"]})
    mind.observe("The pump has failed", urgency=0.9)
    follow_agenda(mind)
    assert due(mind, timedelta(seconds=59)) == []
    assert due(mind, timedelta(seconds=60)) == [mind.user]


def test_loaded_users_are_due(open_mind, mind, tmp_path):
    mind.for_user("bo").goals.add("Move house")
    mind.db.dump(tmp_path / "dump.jsonl", all_users=True)
    other = open_mind(home=tmp_path / "other")
    other.db.load(tmp_path / "dump.jsonl")
    assert due(other) == ["bo"]
