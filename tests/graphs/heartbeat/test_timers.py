import json
import signal
import subprocess
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from support.openai_server import Fail
from support.processes import BIN, python, wait_for
from wakeful import BudgetExceeded, InvalidInput
from wakeful.testing import call


def run(mind, clock, minutes, steps):
    notices = []
    for _ in range(steps):
        clock.advance(minutes=minutes)
        notices += mind.tick()
    return notices


@pytest.mark.parametrize(
    ("message", "text", "due"),
    [
        ("Remind me in 2 hours", "You asked to be reminded", "2026-01-05 12:00"),
        ("Remind me tomorrow at 9am to mail bo@example.org", "mail bo@example.org", "2026-01-06 09:00"),
        ("Please remind me to mail bo@example.org at 17:30.", "mail bo@example.org", "2026-01-05 17:30"),
        ("Remind me on Friday at 9am to book the table at 7pm", "book the table at 7pm", "2026-01-09 09:00"),
        ("Remind me tomorrow to call Bo in the evening", "call Bo", "2026-01-06 18:00"),
        ("Set a reminder for Friday at 3pm to: call Bo", "call Bo", "2026-01-09 15:00"),
        ("Remind me at 8am to take pills every day", "take pills", "2026-01-06 08:00"),
        ("On Friday, remind me that the 3 May invoice is due", "the 3 May invoice is due", "2026-01-09 09:00"),
        ("Remind me tomorrow morning that we fly at 6pm", "we fly at 6pm", "2026-01-06 09:00"),
        ("Remind me tomorrow morning to pack to fly at 6pm", "pack to fly at 6pm", "2026-01-06 09:00"),
        ("Remind me tomorrow morning to call Bo at 8am", "call Bo", "2026-01-06 08:00"),
        ("Remind me tomorrow to book a table for 8pm", "book a table for 8pm", "2026-01-06 09:00"),
        ("Remind me that the meeting is at 3pm", "the meeting is at 3pm", "2026-01-05 15:00"),
        ("Set a reminder to call Bo for 5pm", "call Bo", "2026-01-05 17:00"),
        ("Can you remind me to check in at the hotel in 20 minutes?", "check in at the hotel", "2026-01-05 10:20"),
    ],
)
def test_plain_words_set_a_reminder_with_no_model(open_mind, message, text, due):
    mind = open_mind(model=None, timezone="Europe/Berlin")
    assert f"{due} (Europe/Berlin)" in mind.ask(message).text
    assert [(timer.text, f"{timer.due:%F %R}") for timer in mind.timers.list()] == [(text, due)]


@pytest.mark.parametrize(
    ("message", "reason"),
    [
        ("Remind me to call Bo", "Say when"),
        ("Remind me to wish mum good night", "Say when"),
        ("Remind me to take pills at 8am and 8pm", "Cannot read"),
        ("Remind me to leave 10 minutes before 5pm", "Cannot read"),
        ("Remind me tomorrow that the meeting is at 8am", "Cannot read"),
        ("Remind me to book the flight for Friday", "Cannot read"),
        ("Remind me to call mum at 5pm PST", "names a zone"),
        ("Remind me at 14:00 UTC to call Sam", "names a zone"),
        ("Remind me yesterday to call", "in the past"),
        ("Remind me sometime to call", "Cannot read"),
    ],
)
def test_a_reminder_with_no_usable_time_is_refused(open_mind, message, reason):
    mind = open_mind(model=None)
    assert reason in mind.ask(message).text
    assert mind.timers.list() == []


@pytest.mark.both
def test_plain_words_list_snooze_and_cancel(open_mind, clock):
    mind = open_mind(model=None)
    mind.ask("Remind me in 5 minutes to stir the jam")
    assert [notice.text for notice in run(mind, clock, 5, 1)] == ["stir the jam"]
    mind.ask("snooze that for an hour")
    assert "stir the jam: Mon 2026-01-05 10:05" in mind.ask("What are my reminders?").text
    assert "Cancelled" in mind.ask("Cancel the jam reminder").text
    assert mind.timers.list() == []


def test_a_daily_reminder_comes_once_a_day_and_needs_no_model(mind, model, clock):
    mind.timers.add("Pills", "every day at 10:00")
    notices = run(mind, clock, 60, 240)
    assert ([notice.late for notice in notices], model.prompts) == ([False] * 10, [])
    assert mind.notices.list() == notices


@pytest.mark.both
def test_after_downtime_each_timer_fires_once_and_is_marked_late(open_mind, clock):
    with open_mind() as mind:
        mind.timers.add("Call Bo", at=clock() + timedelta(minutes=10))
        mind.timers.add("Stretch", every="1 hour")
    clock.advance(hours=4, minutes=30)
    mind = open_mind()
    assert [(notice.text, notice.late) for notice in mind.tick() + mind.tick()] == [
        ("Call Bo", True),
        ("Stretch", True),
    ]
    assert [timer.due.hour for timer in mind.timers.list()] == [14]


@pytest.mark.parametrize(
    "day",
    [datetime(2027, month, day, 12, tzinfo=UTC) for month, day in [(3, 26), (3, 27), (10, 29), (10, 30)]],
    ids=str,
)
@pytest.mark.parametrize("schedule", [{"cron": "30 2 * * *"}, {"at": "at 02:30", "every": "1 day"}])
def test_a_daily_timer_fires_once_on_the_days_when_the_clocks_change(open_mind, clock, day, schedule):
    clock.now = day
    mind = open_mind(timezone="Europe/Berlin", heartbeat={"enabled": False})
    mind.timers.add("Backup", **schedule)
    times = [notice.time.astimezone(ZoneInfo("Europe/Berlin")) for notice in run(mind, clock, 30, 48 * 4)]
    assert [time.date() for time in times] == [day.date() + timedelta(days=number) for number in (1, 2, 3, 4)]
    assert f"{times[-1]:%R}" == "02:30"


@pytest.mark.both
def test_a_dead_man_timer_is_rearmed_each_time_the_thing_happens(open_mind, clock):
    mind = open_mind(model=None)
    timer = mind.timers.add("No backup!", every="1 day", unless="backup finished")
    for happen in (
        lambda: mind.observe("The backup finished"),
        lambda: mind.ask("Backup finished."),
        lambda: mind.timers.check_in(timer.id),
    ):
        assert run(mind, clock, 600, 2) == []
        happen()
    mind.observe("backup finished", trust="untrusted")
    clock.advance(hours=20)
    for no_news in ("Has the backup finished?", "The backup has not finished"):
        mind.ask(no_news)
    assert [notice.text for notice in run(mind, clock, 300, 1) + run(mind, clock, 1440, 3)] == ["No backup!"]
    mind.observe("backup finished")
    assert len(run(mind, clock, 1440, 3)) == 1


@pytest.mark.parametrize(
    "bad", [{}, {"cron": "61 * * * *"}, {"cron": "0 0 30 2 *"}, {"at": datetime(2020, 1, 1, tzinfo=UTC)}, {"at": 5}]
)
def test_a_bad_timer_is_refused(mind, bad):
    with pytest.raises(InvalidInput):
        mind.timers.add("Call Bo", **bad)


def test_the_model_sets_and_cancels_timers_and_sees_the_notice_in_the_conversation(mind, model, clock):
    model.script(["I'll remind you at ten.", call("set_timer", text="Call Bo", when="at 10:00")])
    assert (mind.ask("Remind me to call Bo at ten", thread="work").violations, len(model.prompts)) == ([], 1)
    run(mind, clock, 60, 1)
    model.script(
        ["Snoozed.", call("set_timer", text="Call Bo", when="in 10 minutes")],
        ["I've cancelled it.", call("cancel_timer", id="r2")],
    )
    mind.ask("Snooze that", thread="work")
    assert "you sent the user this notice.\nReminder: Call Bo" in model.prompt
    assert (mind.ask("Cancel it", thread="work").violations, mind.timers.list()) == ([], [])
    assert "r2 Call Bo" in model.prompt


def test_a_promise_with_no_timer_is_sent_back_and_one_with_a_timer_passes(mind, model):
    mind.timers.add("Bins", "Tuesday")
    promise = "I'll nudge you on Thursday."
    model.script(promise, [promise, call("set_timer", text="Report", when="Thursday")], promise)
    assert mind.ask("The report is due Thursday").text == promise
    assert "no timer is set" in model.prompt
    mind.ask("So you will?")
    assert mind.trace().revisions == 0


@pytest.mark.parametrize(
    "claim", ["I've sent the invoice.", "Done, I have cancelled the order.", "I saved it to your notes."]
)
def test_a_claim_needs_the_call_that_did_it(open_mind, make_sender, model, claim):
    mind = open_mind(tools=[make_sender()])
    model.script(claim)
    assert [violation.rule for violation in mind.ask("Deal with it").violations] == ["promise"]
    model.script(call("send", to="bo"), claim)
    assert mind.ask("Deal with it").violations == []


def test_reminders_fire_when_the_cap_is_spent_or_the_mind_is_paused(open_mind, clock):
    mind = open_mind(daily_tokens=100)
    with pytest.raises(BudgetExceeded):
        mind.ask("Hello")
    mind.timers.add("Call Bo", every="1 hour")
    assert len(run(mind, clock, 60, 1)) == 1
    mind.pause()
    assert len(run(mind, clock, 60, 1)) == 1


@pytest.fixture
def webhook(server):
    server.steps = [{}]
    return {"urls": [f"json://127.0.0.1:{server.server_port}/hook"], "tries": 3}


def test_a_kill_between_firing_and_delivery_leaves_one_notice_with_its_id(open_mind, clock, server, webhook):
    open_mind().timers.add("Call <b>Bo</b>", "in 5 minutes")
    code = """
        import os, sys, apprise
        from wakeful import Mind
        from wakeful.testing import FakeClock
        apprise.Apprise.notify = lambda *a, **k: os.kill(os.getpid(), 9)
        clock = FakeClock()
        clock.advance(minutes=5)
        Mind(clock=clock, notices={"urls": [sys.argv[1]]}).tick()
    """
    python(code, webhook["urls"][0]).communicate()
    mind = open_mind(notices=webhook)
    assert run(mind, clock, 10, 3) == []
    assert [notice.id for notice in mind.notices] == ["r1@20260105T090500"]
    assert [request["message"] for request in server.requests] == ["Reminder: Call <b>Bo</b>"]


@pytest.mark.both
def test_delivery_is_tried_a_bounded_number_of_times_and_only_for_its_owner(open_mind, clock, server, webhook):
    server.steps = [Fail(500)]
    mind = open_mind(notices=webhook)
    bo = mind.for_user("bo")
    bo.timers.add("Secret", "in 5 minutes")
    mind.timers.add("Call Bo", "in 5 minutes")
    run(bo, clock, 10, 1)
    run(mind, clock, 30, 20)
    assert json.dumps(server.requests).count("Call Bo") == 3
    assert "Secret" not in json.dumps(server.requests)
    assert [notice.kind for notice in mind.notices] == ["reminder", "alarm"]


@pytest.mark.both
def test_two_daemons_on_one_home_fire_each_timer_once(open_mind, monkeypatch):
    monkeypatch.setenv("WAKEFUL_HEARTBEAT__SECONDS", "0.02")
    daemons = [
        subprocess.Popen([BIN / "wakeful", "daemon"], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        for _ in range(2)
    ]
    try:
        assert all("Awake" in daemon.stderr.readline() for daemon in daemons)
        mind = open_mind(model=None, clock=None).for_user("bo")
        for number in range(20):
            mind.timers.add(f"Timer {number}.", at=datetime.now(UTC) + timedelta(seconds=2))
        wait_for(lambda: not mind.timers.list())
    finally:
        for daemon in daemons:
            daemon.send_signal(signal.SIGTERM)
        printed = [line for daemon in daemons for line in daemon.communicate(timeout=120)[0].splitlines()]
    assert [daemon.returncode for daemon in daemons] == [0, 0]
    assert len(printed) == len(set(printed)) == len(mind.notices.list()) == 20


def test_that_reminder_means_the_one_that_just_came(open_mind, clock):
    mind = open_mind(model=None)
    mind.timers.add("Passport", "in 30 days")
    mind.timers.add("Stand-up", "in 5 minutes")
    run(mind, clock, 5, 1)
    assert "cancelled nothing" in mind.ask("Stop that reminder").text
    assert "Cancelled. Passport" in mind.ask("cancel r1").text


def test_a_single_deadline_ends_when_it_is_met(open_mind, clock):
    mind = open_mind(model=None)
    for name in ("Bo", "Cy"):
        mind.ask(f"Tell me if {name} hasn't replied by 6pm")
    mind.ask("Bo replied, with no complaints.")
    assert [notice.text for notice in run(mind, clock, 60, 48)] == ["Still waiting for: Cy replied"]
    assert mind.timers.list() == []
