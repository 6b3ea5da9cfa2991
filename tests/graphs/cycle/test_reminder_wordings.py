import runpy
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
import yaml

from wakeful import InvalidInput
from wakeful.cognition.language.reminders import read_reminder_request
from wakeful.testing import call

NOW = datetime(2027, 3, 10, 14, 20, tzinfo=ZoneInfo("Europe/Berlin"))
BENCHMARK = Path(__file__).parents[3] / "benchmarks/reminders.py"
WORDINGS = yaml.safe_load(BENCHMARK.with_suffix(".yaml").read_bytes())


@pytest.fixture
def offline(open_mind, clock):
    clock.now = NOW
    return open_mind(model=None, timezone="Europe/Berlin")


def set_by(*messages):
    """What the parser makes of a request and its answers: the first time and the repeats, or its question."""
    wish = read_reminder_request(messages[0])
    for answer in messages[1:]:
        wish = wish.answered(answer)
    try:
        schedule = wish.schedule(NOW)
        return f"{schedule.first(NOW):%m-%d %H:%M} {schedule.describe()}".strip()
    except InvalidInput as error:
        return f"asks: {error}"


def times_of(schedule):
    due = schedule.first(NOW)
    start = schedule.origin(due)
    while due:
        yield due
        due = schedule.after(start, due)


@pytest.mark.parametrize("batch", WORDINGS)
def test_most_wordings_are_set_and_none_is_wrong(batch):
    is_right = runpy.run_path(str(BENCHMARK))["is_right"]
    cases = [
        (read_reminder_request(case[0]), case) for case in WORDINGS[batch] if not set_by(case[0]).startswith("asks")
    ]
    assert [case[0] for wish, case in cases if not is_right(wish.text, times_of(wish.schedule(NOW)), *case[1:])] == []
    assert len(cases) >= 2 / 3 * sum(bool(case[2:]) for case in WORDINGS[batch])


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("remind me to call Sam tmrw at 5pm", "03-11 17:00"),
        ("remind me to pay rent in 2 months at 9am", "05-10 09:00"),
        ("remind me to pay rent in a fortnight at 10am", "03-24 10:00"),
        ("don't let me forget the parcel at 6pm", "03-10 18:00"),
        ("remind me to put on sun cream at 5pm", "03-10 17:00"),
        ("remind me first thing in the morning to call Bo", "03-11 09:00"),
        ("remind me first thing Monday to chase the order", "03-15 09:00"),
        ("remind me to email HR tomorrow at 10am", "03-11 10:00"),
    ],
)
def test_a_day_in_any_wording_is_used(message, expected):
    assert set_by(message) == expected


@pytest.mark.parametrize(
    "day",
    ["tomorw", "15th", "3/15", "15.3.", "in 2028", "eow", "on my birthday", "in a few days", "in 3 business days"],
)
def test_a_day_that_cannot_be_read_is_never_left_in_the_text(day):
    assert set_by(f"remind me to call Sam {day} at 5pm").startswith("asks: Cannot read")


@pytest.mark.parametrize(
    ("when", "words"),
    [
        ("every other Friday", "Fri 2027-03-12 09:00 (Europe/Berlin), then every 2 weeks on Friday at 09:00"),
        ("on the 1st of every month", "Thu 2027-04-01 09:00 (Europe/Berlin), then every month on the 1st at 09:00"),
        ("every year on 4 June", "Fri 2027-06-04 09:00 (Europe/Berlin), then every year on the 4th of June at 09:00"),
    ],
)
def test_a_recurrence_is_set_and_shown_back_in_words(offline, when, words):
    assert words in offline.ask(f"Remind me {when} to ring Bo").text
    assert words in str(offline.timers.add("Water the ferns", at=when))


@pytest.mark.parametrize("when", ["tomorrow at 5pm or so-ish", "Friday after lunch", "every day except holidays"])
def test_a_program_is_told_which_words_were_not_read(offline, when):
    with pytest.raises(InvalidInput, match="because of"):
        offline.timers.add("Call Bo", at=when)


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        (["remind me to call Jo next week", "Tuesday"], "03-16 09:00"),
        (["remind me to call Jo next Friday at 3pm", "next week"], "03-19 15:00"),
        (["remind me to check the post tomorrow at 7", "pm"], "03-11 19:00"),
        (["remind me to get bread tomorrow after work", "6pm"], "03-11 18:00"),
        (["remind me to buy flowers the day before our anniversary at 5pm", "12 May"], "05-12 17:00"),
        (["remind me twice a day to use the drops", "8am and 8pm"], "03-10 20:00 every day at 08:00 and 20:00"),
        (["remind me to pay rent on the first of the month", "once"], "04-01 09:00"),
        (["remind me to get bread after work", "tomorrow"], 'asks: Cannot read "after work"'),
        (["remind me last thing Friday to lock up", "5pm"], 'asks: Cannot read "last thing Friday"'),
        (["remind me the first chance you get to call Bo", "5pm"], "03-10 17:00"),
        (["remind me first to call Bo", "today at 5pm"], "03-10 17:00"),
    ],
)
def test_an_answer_replaces_only_what_was_unclear(messages, expected):
    assert set_by(messages[0]).startswith("asks")
    assert set_by(*messages).startswith(expected)


def test_questions_are_answered_over_several_messages_until_the_subject_changes(offline):
    for message in ("Remind me to call Jo next week", "at 3pm", "Tuesday", "5pm", "Remind me to eat", "Hello", "6pm"):
        offline.ask(message)
    assert [(timer.text, f"{timer.due:%m-%d %R}") for timer in offline.timers.list()] == [("call Jo", "03-16 15:00")]


def test_with_no_model_a_request_that_sets_nothing_says_so(offline):
    for message, reason in {
        "Every morning, brief me on my day": "needs a language model",
        "remind me every morning what's on my calendar": "needs a language model",
        "I'd like to be reminded at 5pm about Bo": "I set no reminder",
        "Erinnere mich morgen an den Zahnarzt": "I set no reminder",
        "Move my reminder to 6pm": "I changed nothing",
    }.items():
        assert reason in offline.ask(message).text
    assert offline.timers.list() == []


@pytest.mark.parametrize(
    "message",
    [
        "Remind me what Bo said on Friday",
        "Remind me, where did we go on Friday?",
        "These songs remind me of Sunday mornings",
        "Bo said he would remind me on Friday",
        "I set an alarm for 7am",
        "Tell me what I do every Monday",
        "Give me a weekly meal plan",
        "Remember to use metric units",
    ],
)
def test_a_look_alike_is_no_request(message):
    assert read_reminder_request(message) is None


def test_a_model_that_sets_no_timer_is_sent_back(mind, model):
    model.script("Sure thing!", ["Done.", call("set_timer", text="Bins", when="every other Friday")])
    assert mind.ask("Remind me every other Friday about the bins").violations == []
    assert [timer.repeats for timer in mind.timers.list()] == ["every 2 weeks on Friday at 09:00"]


def test_if_the_model_never_sets_it_the_reply_says_so(mind, model):
    model.script(*["Sure thing! Anything else?"] * 3)
    assert mind.ask("Every morning, brief me on my day").text.endswith("Anything else?\n\nI set no reminder.")


def test_a_question_back_a_refusal_and_an_answer_from_memory_are_no_fault(mind, model):
    for message, reply in {
        "Remind me to call Bo": "When would you like that?",
        "Remind me yesterday to call Bo": "I can't, since that has passed.",
        "Remind me what Bo said": "That the kiln is hot.",
        "Remind me about the lease": "It ends in May.",
        "Add a timer to this page": "Use setInterval.",
        "Let me know if this code has a bug": "It has none.",
    }.items():
        model.script(reply)
        assert mind.ask(message).text == reply
