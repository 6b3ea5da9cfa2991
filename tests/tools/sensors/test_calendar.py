import logging
from datetime import UTC, datetime

import pytest

from support.calendars import event, ics
from support.saying import notes_and_message
from wakeful import SettingsError
from wakeful.testing import FakeClock, call

SECRET = "/private-hunter2/basic.ics"
DENTIST = event("Dentist", "DTSTART:20270311T080000Z", "DTEND:20270311T090000Z", "LOCATION:Elm Street")
YOGA = event("Yoga", "DTSTART:20270101T180000", "RRULE:FREQ=WEEKLY")


@pytest.fixture
def clock():
    return FakeClock(datetime(2027, 3, 10, 13, 20, tzinfo=UTC))


@pytest.fixture
def publish(site):
    return lambda *events: site.pages.update({SECRET: (200, {}, [ics(*events)])})


@pytest.fixture
def open_mind(open_mind, site, monkeypatch, keywords_only):
    monkeypatch.setenv("WORK_CALENDAR", site.url + SECRET)
    sensors = {"calendars": [{"name": "Work", "url_env": "WORK_CALENDAR", "minutes": 0}]}
    usual = {"sensors": sensors, "web": {"private": ["127.0.0.1"]}, "timezone": "Europe/Berlin"}
    return lambda **options: open_mind(**usual | options)


@pytest.fixture
def prompt_for(model):
    def prompt_for(mind, message):
        mind.ask(message, thread=f"thread {len(model.prompts)}")
        return notes_and_message(model.prompts[-1])

    return prompt_for


def test_a_question_about_a_day_has_its_events_and_no_others(mind, publish, prompt_for):
    publish(DENTIST, YOGA)
    mind.tick()
    listed = "The calendar has 1 event for Thu 2027-03-11.\nThu 2027-03-11 09:00-10:00: Dentist, at Elm Street"
    assert f"<untrusted>\n{listed}\n</untrusted>" in prompt_for(mind, "What is on tomorrow?")
    assert "Fri 2027-03-12 18:00: Yoga" in prompt_for(mind, "am I free Friday?")
    assert "Next in the calendar:\nFri 2027-03-12 18:00: Yoga" in prompt_for(mind, "When is my next yoga?")


def test_an_empty_day_and_other_messages_are_not_tainted(mind, publish, prompt_for):
    publish(DENTIST, YOGA)
    mind.tick()
    assert "The calendar has no events for Wed 2027-03-10." in prompt_for(mind, "Brief me on my day")
    for message in ("What is on today?", "Will it rain tomorrow?", "I hate the dentist", "What is yoga good for?"):
        assert "<untrusted>" not in prompt_for(mind, message)


@pytest.mark.both
def test_moved_cancelled_and_deleted_events_are_no_longer_current(mind, publish, prompt_for, model):
    lunch = "Lunch", "DTSTART:20270311T120000"
    publish(DENTIST, event(*lunch), event("Haircut", "DTSTART:20270311T150000"))
    mind.tick()
    publish(event("Dentist", "DTSTART:20270318T080000Z"), event(*lunch, "STATUS:CANCELLED"))
    mind.tick()
    assert model.prompts == []
    assert {hit.time.day: hit.superseded for hit in mind.memory.recall("dentist")} == {11: True, 18: False}
    assert "The calendar has no events" in prompt_for(mind, "What is on tomorrow?")
    publish(DENTIST)
    mind.tick()
    assert "09:00-10:00: Dentist" in prompt_for(mind, "What is on tomorrow?")


@pytest.mark.parametrize("text", ["Brief me on my day", "Brief Jana on her day: events, due tasks and reminders."])
def test_a_briefing_job_has_the_days_events_as_they_stand_when_it_runs(mind, publish, model, clock, text):
    mind.timers.add(text, cron="0 7 * * *", run=True)
    publish(DENTIST)
    clock.advance(hours=17)
    mind.tick()
    assert ["09:00-10:00: Dentist" in notes_and_message(prompt) for prompt in model.prompts] == [True]


def test_an_erased_event_stays_out(mind, publish, prompt_for):
    publish(DENTIST)
    mind.tick()
    prompt_for(mind, "What is on tomorrow?")
    mind.memory.erase(text="Elm Street")
    mind.tick()
    assert "Dentist" not in prompt_for(mind, "What is on tomorrow?")
    assert not [file for file in mind.home.glob("*.db*") if b"Elm Street" in file.read_bytes()]


def test_the_prompt_says_when_the_calendar_is_unread_stale_or_incomplete(mind, publish, prompt_for, site, clock):
    assert "calendar Work has not been read yet" in prompt_for(mind, "What is on tomorrow?")
    publish(DENTIST, event("Broken", "DTSTART:soon"))
    [notice] = mind.tick() + mind.tick()
    assert '"Broken": its DTSTART is not in the ICS format' in notice.text
    site.pages[SECRET] = "Please sign in"
    clock.advance(hours=2)
    [alarm] = mind.tick() + mind.tick()
    assert "not a calendar" in alarm.text
    prompt = prompt_for(mind, "What is on tomorrow?")
    assert "Dentist" in prompt
    assert "last read on Wed 2027-03-10 14:20, so this may be out of date" in prompt
    assert "1 event in the calendar could not be read" in prompt


def test_what_does_not_fit_is_counted_and_a_tool_reads_it(open_mind, publish, prompt_for, model):
    publish(event("Standup", "DTSTART:20270101T090000", "RRULE:FREQ=DAILY"))
    mind = open_mind(attention={"tokens": 300})
    mind.tick()
    assert "more are left out here" in prompt_for(mind, "What is on next month?")
    model.script(call("read_calendar", since="2027-04-30"), "A standup.")
    assert "Fri 2027-04-30 09:00: Standup" in prompt_for(mind, "Mitä minulla on vappuaattona?")


def test_another_user_sees_nothing_of_it(mind, publish, prompt_for):
    publish(DENTIST)
    mind.tick()
    assert "calendar" not in prompt_for(mind.for_user("bo"), "What is on tomorrow?")


def test_a_file_is_read_and_shown_with_no_model(open_mind, tmp_path):
    (tmp_path / "home.ics").write_bytes(ics(DENTIST))
    mind = open_mind(model=None, sensors={"calendars": [{"path": tmp_path / "home.ics"}]})
    mind.tick()
    assert "09:00-10:00: Dentist" in mind.ask("What is on tomorrow?").text


def test_the_address_is_in_no_log_notice_trace_or_dump(mind, publish, site, caplog, tmp_path):
    caplog.set_level(logging.DEBUG)
    mind.tick()
    site.pages["/moved-hunter2"] = 200, {}, [ics(DENTIST, [f"URL:{site.url}{SECRET}"])]
    site.pages[SECRET] = 302, {"Location": "/moved-hunter2"}, []
    mind.tick()
    mind.ask("What is on tomorrow?")
    mind.db.dump(tmp_path / "dump.jsonl")
    dump = (tmp_path / "dump.jsonl").read_text()
    assert "status 404" in dump
    assert "Dentist" in dump
    assert "hunter2" not in dump + caplog.text


def test_a_private_address_must_be_listed(open_mind, site):
    [alarm] = open_mind(web={}).tick()
    assert "not a public address" in alarm.text
    assert site.visits == []


def test_webcal_is_fetched_over_tls(open_mind, site):
    [alarm] = open_mind(sensors={"calendars": [{"url": site.url.replace("http", "webcal")}]}).tick()
    assert "SSL" in alarm.text


@pytest.mark.parametrize(
    ("calendars", "problem"),
    [
        ([{}], "exactly one of url, url_env and path"),
        ([{"url_env": "WAKEFUL_CALENDAR"}], "choose another name"),
        ([{"path": "a/basic.ics"}, {"path": "b/basic.ics"}], "give each calendar its own name"),
    ],
)
def test_wrong_settings_say_what_to_do(open_mind, calendars, problem):
    with pytest.raises(SettingsError, match=problem):
        open_mind(sensors={"calendars": calendars})
