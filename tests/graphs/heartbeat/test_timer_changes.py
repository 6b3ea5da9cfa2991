import pytest

from support.processes import wait_for
from wakeful import InvalidInput
from wakeful.testing import call

pytestmark = pytest.mark.usefixtures("keywords_only")


@pytest.mark.both
def test_a_rule_is_stored_shown_in_words_and_ends_with_its_count(mind, clock):
    timer = mind.timers.add("Rent", "2026-01-30T09:00", rrule="FREQ=MONTHLY;BYDAY=-1FR;COUNT=2")
    assert "last Friday" in str(timer)
    clock.advance(days=25)
    mind.tick()
    assert f"{mind.timers.get(timer.id).due:%F %R}" == "2026-02-27 09:00"
    clock.advance(days=28)
    mind.tick()
    assert len(mind.notices) == 2
    assert mind.timers.list() == []


def test_the_same_request_twice_sets_one_timer_and_says_so(mind, model, clock):
    model.script(
        ["Set.", call("set_timer", text="Call the bank", when="in 2 hours")],
        ["Set.", call("set_timer", text="to call bank.", when="in 2 hours")],
        "You have that one.",
    )
    mind.ask("Remind me to call the bank in 2 hours")
    clock.advance(seconds=20)
    assert mind.ask("Remind me to call the bank in 2 hours", thread="phone").text == "You have that one."
    assert "r1 was already set" in model.prompt
    assert len(mind.timers.list()) == 1


def test_only_timers_that_say_the_same_at_the_same_times_are_one(mind):
    others = [{"text": "Turn the heat off"}, {"at": "at 18:01"}, {"rrule": "FREQ=DAILY"}, {"run": True}]
    for differing in [{}, *others, *others]:
        mind.timers.add(**{"text": "Turn the heat on", "at": "at 18:00", **differing})
    mind.timers.add("Turn the heat on", cron="0 18 * * *")
    assert len(mind.timers.list()) == 5


def test_a_timer_whose_text_is_only_an_accent_is_compared_like_any_other(mind):
    mind.timers.add("Call Bo", "at 18:00")
    mind.timers.add("\u00b4", "at 18:00")
    assert len(mind.timers.list()) == 2


def test_a_paused_timer_is_off_the_agenda_and_leaves_out_the_times_that_it_missed(mind, clock):
    daily, once = mind.timers.add("Pills", "every day at 10:00"), mind.timers.add("Call Bo", "at 11:00")
    for timer in (daily, once):
        assert str(mind.timers.pause(timer.id)).startswith(f"{timer.text}: paused")
    clock.advance(days=3)
    assert mind.tick() == []
    assert not any(due.is_timer for due in mind.runtime.home.agenda.until(clock()))
    for timer in (daily, once):
        mind.timers.resume(timer.id)
    assert [str(notice) for notice in mind.tick()] == ["Reminder (late): Call Bo"]
    assert f"{mind.timers.get(daily.id).due:%a %R}" == "Thu 10:00"


def test_a_new_time_keeps_the_repetition_and_a_new_rule_keeps_the_time(mind):
    def edited(first, **change):
        timer = mind.timers.edit(mind.timers.add(f"Bins {first} {change}", first).id, **change)
        return f"{timer.due:%F %R}, {timer.repeats}"

    monthly = "on the 28th of every month at 7am"
    assert edited("every day at 7am", at="8am") == "2026-01-06 08:00, every day at 08:00"
    assert edited(monthly, at="2026-01-28T08:00") == "2026-01-28 08:00, every month on the 28th at 08:00"
    assert edited(monthly, rrule="FREQ=DAILY") == "2026-01-06 07:00, every day at 07:00"
    assert edited(monthly, rrule="FREQ=WEEKLY") == "2026-01-28 07:00, every Wednesday at 07:00"
    assert edited(monthly, at="8pm") == "2026-01-28 20:00, every month on the 28th at 20:00"
    assert edited("every Friday at 7pm", at="8pm") == "2026-01-09 20:00, every Friday at 20:00"
    assert edited("every Monday at 7pm", at="8am") == "2026-01-12 08:00, every Monday at 08:00"
    assert edited("every day at 7am", at="every Friday") == "2026-01-09 07:00, every Friday at 07:00"
    assert edited("Friday at 7pm", at="8pm").startswith("2026-01-09 20:00")
    assert edited("Friday at 7pm", at="Saturday").startswith("2026-01-10 19:00")
    assert edited("Friday at 7pm", at="this evening").startswith("2026-01-05")
    with pytest.raises(InvalidInput, match="whole schedule"):
        edited(monthly, at="2026-01-07T08:00")


def test_the_model_lists_edits_and_runs_timers_in_any_language(mind, model):
    mind.timers.add("Wetterbericht", "at 18:00", rrule="FREQ=DAILY", run=True)
    change = call("set_timer", id="r1", when="2026-01-05T19:00", action="run_now")
    model.script(call("read_list", of="timers"), ["Erledigt.", change], "Sonnig.")
    mind.ask("Eine Stunde später bitte, und einmal sofort")
    assert "r1 Wetterbericht (job)" in model.prompt
    assert [notice.text for notice in mind.tick()] == ["Sonnig."]
    assert mind.timers.get("r1").due.hour == 19


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ({"text": "Stretch"}, "needs text and when"),
        ({"text": "Stretch", "when": "9pm", "action": "pause"}, "needs the timer's id"),
        ({"id": "r1"}, "give a new text"),
        ({"id": "stretch", "text": "Stretch", "when": "9pm"}, "a new one takes no id"),
        ({"id": "r1", "when": "9pm", "run": True}, "cancel the timer and set a new one"),
    ],
)
def test_a_call_that_is_neither_a_new_timer_nor_an_edit_changes_nothing(mind, model, arguments, problem):
    timer = mind.timers.add("Walk", "at 18:00")
    model.script(call("set_timer", **arguments), "That did not work.")
    mind.ask("Hm")
    assert problem in model.prompt
    assert mind.timers.list() == [timer]


def test_the_api_sets_edits_pauses_and_runs_a_job(mind, serve):
    client = serve(mind).client()
    job = client.post("/api/timers", json={"text": "Brief me", "rrule": "FREQ=DAILY", "run": True}).json()
    path = f"/api/timers/{job['id']}"
    assert client.patch(path, json={"text": "Plan my day"}).json()["text"] == "Plan my day"
    assert client.patch(path, json={}).status_code == 422
    assert client.post(f"{path}/pause").json()["paused"]
    assert client.post(f"{path}/resume").json()["due"] == job["due"]
    assert client.post(f"{path}/run").status_code == 202
    wait_for(lambda: mind.tick() or mind.notices.list())
    assert [notice.text for notice in mind.notices] == ["Noted."]
