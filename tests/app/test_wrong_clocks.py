"""A clock that steps back, or that is far ahead for a while."""

from contextlib import contextmanager

import pytest

from support.saying import distilling, fact, last_result, remembering, values
from wakeful import BudgetExceeded, ModelError, NotFound
from wakeful.app.heartbeat import visit
from wakeful.testing import ScriptedModel, call

pytestmark = pytest.mark.usefixtures("keywords_only")


@contextmanager
def wrong(clock, days=365):
    clock.advance(days=days)
    yield
    clock.advance(days=-days)


def texts(things):
    return [thing.text for thing in things]


@pytest.fixture
def thinker():
    return ScriptedModel(distilling())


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


@pytest.mark.parametrize(("days", "minutes_late"), [(365, 0), (1, 60)])
@pytest.mark.parametrize("timing", [{}, {"rrule": "FREQ=HOURLY;COUNT=1"}, {"unless": "parcel came"}])
def test_a_reminder_that_came_early_comes_again_at_its_time(mind, clock, timing, days, minutes_late):
    timer = mind.timers.add("Call Bo", "2026-01-05T15:00", **timing)
    with wrong(clock, days):
        assert len(mind.tick()) == 1
        assert mind.timers.list() == []
    assert mind.tick() == []
    assert mind.timers.list() == [timer]
    clock.advance(hours=6, minutes=minutes_late)
    assert texts(mind.tick()) == ["Call Bo"]
    assert mind.timers.list() == []


@pytest.mark.both
def test_a_reminder_that_was_really_late_is_let_go_after_a_week(mind, clock):
    mind.timers.add("Call Bo", "in 1 hour")
    for _ in range(2):
        clock.advance(days=8)
        mind.tick()
    with wrong(clock, -16):
        mind.tick()
    mind.tick()
    assert texts(mind.notices) == ["Call Bo"]


def test_a_reminder_that_came_early_does_not_come_back_once_it_is_erased(mind, clock):
    mind.timers.add("Call Bo", "in 1 hour")
    with wrong(clock):
        mind.tick()
        mind.memory.erase(thread="main")
    mind.tick()
    assert mind.timers.list() == []


@pytest.mark.parametrize("is_heard", [False, True])
def test_a_dead_man_timer_waits_again_after_a_leap(mind, clock, is_heard):
    mind.timers.add("No backup came", every="1 day", unless="backup done")
    with wrong(clock):
        mind.timers.check_in("r1") if is_heard else mind.tick()
    mind.tick()
    clock.advance(days=1)
    assert texts(mind.tick()) == ["No backup came"]


@pytest.mark.parametrize("first", ["Rain.", ModelError("The certificate has expired.")])
def test_a_job_that_ran_early_runs_again_at_its_time(mind, model, clock, first):
    mind.timers.add("Give me the weather", "in 3 days", run=True)
    model.script(first)
    with wrong(clock):
        mind.tick()
    model.script("Sun.")
    for _ in range(2):
        mind.tick()
    clock.advance(days=3)
    assert texts(mind.tick()) == ["Sun."]
    assert mind.timers.list() == []


@pytest.mark.both
def test_a_job_that_had_an_effect_early_comes_back_paused(open_mind, model, clock, make_sender, sent):
    mind = open_mind(tools=[make_sender()])
    mind.timers.add("Send Bo the invoice", "in 3 days", run=True)
    model.script(call("send", to="bo"), "Done.", call("send", to="bo"), "Done.")
    with wrong(clock):
        mind.tick()
    (notice,) = mind.tick()
    assert "ran early" in notice.text
    clock.advance(days=3)
    mind.tick()
    assert sent == ["bo"]
    assert mind.timers.get("r1").paused


def test_a_goal_goes_on_and_its_task_is_open_again(mind, model, clock):
    mind.goals.add("Move house")
    model.script(["SILENT", call("add_task", text="Pack")], "SILENT")
    mind.tick()
    with wrong(clock):
        mind.tick()
        mind.goals.add("Learn Welsh")
        assert mind.goals.projects()[0].tasks[0].status == "blocked"
    mind.tick()
    assert mind.goals.projects()[0].tasks[0].status == "open"
    clock.advance(days=1)
    mind.tick()
    assert [goal.worked for goal in mind.goals.list()] == [clock(), clock()]


def test_the_users_own_tasks_are_untouched(mind, clock):
    task = mind.tasks.add("Pack", due="Friday")
    with wrong(clock):
        mind.tick()
    assert mind.tasks.list() == [task]


@pytest.mark.parametrize("days", [365, -365])
def test_sleep_goes_on_and_reads_what_was_said_meanwhile(open_mind, clock, thinker, days):
    mind = open_mind(gateway={"think": thinker}, thoughts={"enabled": False})
    mind.ask("The kiln fires on Tuesdays")
    with wrong(clock, days):
        mind.tick()
        mind.ask("The glaze is blue")
    for _ in range(4):
        visit(mind.runtime, mind.user)
        clock.advance(hours=6)
    assert "The glaze is blue" in thinker.prompt


@pytest.fixture
def fading(open_mind, model, thinker):
    """A mind with a trace, an inferred fact and a learned link. Gives a function that says which it still has."""
    mind = open_mind(gateway={"think": thinker}, thoughts={"enabled": False})
    mind.memory.ingest([{"text": "Priya does the accounts at Acme"}])
    model.script("That is Priya.")
    episode = mind.ask("Who is the bookkeeper at Acme?").episode
    mind.ask("I glaze pots all week", "other")
    thinker.script(distilling(fact("user", "trade", "pot glazer", "I glaze pots", inferred=True)))
    mind.sleep()

    def kept():
        try:
            trace = mind.trace(episode)
        except NotFound:
            trace = None
        return [
            bool(trace),
            bool(mind.facts.list()),
            any("learned" in hit.why for hit in mind.memory.recall("bookkeeper")),
        ]

    return mind, kept


def test_a_leap_fades_and_prunes_nothing(fading, clock):
    mind, kept = fading
    with wrong(clock):
        mind.tick()
        clock.advance(hours=2)
        mind.tick()
    assert kept() == [True, True, True]


def test_a_year_that_has_really_passed_fades_and_prunes_on_the_next_night(fading, clock):
    mind, kept = fading
    for days in (365, 1):
        clock.advance(days=days)
        for _ in range(3):
            visit(mind.runtime, mind.user)
    assert kept() == [False, False, False]


def test_a_back_off_ends_and_a_later_failure_is_still_reported(mind, model, clock):
    mind.goals.add("Move house")
    model.script(ModelError("The certificate has expired."))
    with wrong(clock):
        alarms = mind.tick()
    assert texts(mind.tick()) == texts(alarms) != []
    assert len(model.prompts) == 2


def test_the_hourly_caps_do_not_count_the_future(open_mind, model, clock, make_sender, sent):
    mind = open_mind(tools=[make_sender()], heartbeat={"episodes_per_hour": 1}, acting={"actions_per_hour": 1})
    for days, to in ((365, "ana"), (0, "bo")):
        with wrong(clock, days):
            model.script(call("send", to=to), "SILENT")
            mind.observe(f"Post has come for {to}", urgency=0.7)
            mind.tick()
    assert sent == ["ana", "bo"]


def test_a_tool_that_failed_during_a_leap_does_not_rest_for_a_year(open_mind, model, clock):
    def weather() -> str:
        """Give the weather."""
        if clock().year > 2026:
            raise OSError("The certificate has expired.")
        return "Sunny"

    mind = open_mind(tools=[weather])
    for days in (365, 365, 365, 0):
        with wrong(clock, days):
            model.script(call("weather"), "There.")
            mind.ask("What is the weather?")
    assert "Sunny" in last_result(model).text


def test_a_notice_that_could_not_be_sent_is_tried_again(open_mind, clock, site):
    mind = open_mind(model=None, notices={"urls": [site.url.replace("http", "json") + "/hook"]})
    with wrong(clock):
        mind.observe("The pump has failed", urgency=0.9)
        mind.tick()
    site.pages["/hook"] = "Thanks"
    for _ in range(2):
        mind.tick()
    assert len(site.posts) == 2


@pytest.mark.parametrize("days", [365, -365])
def test_a_sensor_is_polled_on(open_mind, clock, days):
    class Post:
        name, minutes, polls = "post", 60, 0

        def poll(self):
            self.polls += 1
            return []

    mind = open_mind(sensors=[post := Post()])
    mind.tick()
    with wrong(clock, days):
        mind.tick()
    clock.advance(hours=1)
    mind.tick()
    assert post.polls == 3


def test_a_user_stays_due_if_the_clock_is_put_right_during_their_heartbeat(open_mind, clock):
    class PutsItRight:
        name = "time"

        def poll(self):
            clock.advance(days=-365)
            return []

    mind = open_mind(sensors=[PutsItRight()])
    mind.resume()
    clock.advance(days=365)
    visit(mind.runtime, mind.user)
    assert [due.user for due in mind.runtime.home.agenda.until(clock())] == [mind.user]


@pytest.mark.parametrize("days", [365, -365])
def test_what_waits_for_approval_still_waits(open_mind, model, clock, make_sender, sent, days):
    mind = open_mind(tools=[make_sender()], acting={"approval": ["send"]})
    mind.memory.ingest([{"text": "The code is heron"}])
    model.script(call("forget", text="heron"), "Shall I?", call("send", to="bo"), "Done.")
    mind.ask("Forget the heron", "one")
    mind.ask("Write to Bo", "other")
    proposal, waiting = mind.approvals.list()
    with wrong(clock, days):
        mind.tick()
    assert mind.approvals.list() == [proposal, waiting]
    mind.approve(waiting.id)
    assert sent == ["bo"]


def test_a_leap_does_not_refill_the_days_budget(open_mind, clock):
    mind = open_mind()
    mind.ask("Hello")
    mind = open_mind(daily_tokens=mind.spending(1)[0].tokens + 100)
    with wrong(clock):
        mind.tick()
    with pytest.raises(BudgetExceeded):
        mind.ask("Hello again")


@pytest.mark.parametrize("days", [365, -365])
def test_backups_go_on_and_the_newest_are_kept(open_mind, clock, days):
    mind, made = open_mind(db={"backups_kept": 2}), []
    for error in (0, days, 0, 0):
        with wrong(clock, error):
            mind.tasks.add(f"Pack crate {len(made)}")
            made.append(mind.db.backup_if_due())
        clock.advance(days=1)
    assert set(made[-2:]) <= set(mind.db.backups())


def test_history_keeps_the_order_of_saying(mind, model, clock):
    for days, text in ((0, "First"), (365, "Second"), (-365, "Third"), (0, "Fourth")):
        with wrong(clock, days):
            mind.ask(text)
    assert texts(mind.memory.history("main"))[::2] == ["First", "Second", "Third", "Fourth"]
    assert model.prompt.index("First") < model.prompt.index("Second") < model.prompt.index("Third")
