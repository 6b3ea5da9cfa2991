from datetime import UTC, datetime

import pytest

from wakeful.cognition.language.sensor_questions import asks_for_mail, calendar_spans

WEDNESDAY = datetime(2027, 3, 10, 14, 20, tzinfo=UTC)


@pytest.mark.parametrize(
    ("message", "days"),
    [
        ("whats on tmrw", "03-11+1"),
        ("my day", "03-10+1"),
        ("Brief me on my day and tomorrow's weather", "03-10+1 03-11+1"),
        ("next week", "03-15+7"),
        ("And Friday?", "03-12+1"),
        ("Am I free tomorrow before 5pm?", "03-11+1"),
        ("When am I free this week?", "03-10+5"),
        ("What am I doing next Friday?", "03-12+1 03-19+1"),
        ("What's on Monday to Friday?", "03-15+5"),
        ("Am I free on the 15th?", "03-15+1"),
        ("anything on this weekend?", "03-13+2"),
        ("What meetings did I have on Monday?", "03-08+1"),
        ("When is my next meeting?", "03-10+7"),
        ("Was habe ich am Freitag vor?", "03-12+1"),
        ("¿Qué tengo mañana?", "03-11+1"),
        ("Wat heb ik op 15 maart?", "03-15+1"),
        ("Что у меня в пятницу?", "03-12+1"),
        ("明天有什么安排？", "03-11+1"),
    ],
)
def test_a_question_to_the_calendar_names_its_days(message, days):
    assert [f"{s.start:%m-%d}+{(s.end - s.start).days}" for s in calendar_spans(message, WEDNESDAY)] == days.split()


def test_a_date_that_is_long_past_means_next_years():
    assert [span.start.year for span in calendar_spans("What is on on January 5?", WEDNESDAY)] == [2028]


def test_a_day_that_answers_a_question_asks_nothing():
    assert calendar_spans("next week", WEDNESDAY, follows_a_question=True) == []


@pytest.mark.parametrize(
    "message",
    [
        "Remind me to call Sam tomorrow at 5pm",
        "Tell me only if it will rain tomorrow",
        "My day was awful",
        "I am free on Friday",
        "What is on TV tomorrow?",
        "How can I improve my sleep schedule?",
        "Which events led to the war in 1914?",
        "¿Qué tengo en la nevera?",
        "What is my email address?",
        "Can you write a new email?",
        "Check my email for typos: Dear Bo",
    ],
)
def test_sharing_a_word_asks_for_neither_calendar_nor_mail(message):
    assert (calendar_spans(message, WEDNESDAY), asks_for_mail(message)) == ([], False)


@pytest.mark.parametrize("message", ["check my email", "Summarise my inbox", "Who emailed me today?"])
def test_a_question_to_the_mailbox_is_recognised(message):
    assert asks_for_mail(message)
