from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from wakeful import InvalidInput
from wakeful.cognition.attention.positions import disagreement, group
from wakeful.cognition.language.positions import stated_position
from wakeful.cognition.language.promises import promises
from wakeful.cognition.language.reminders import read_reminder_request
from wakeful.cognition.language.tasks import read_due
from wakeful.cognition.language.times import read_schedule

SATURDAY = datetime(2027, 3, 27, 18, tzinfo=ZoneInfo("Europe/Berlin"))  # the clocks go forward that night


@pytest.mark.parametrize(
    ("said", "due"),
    [
        ("in 2 hours", "03-27 20:00"),
        ("in half an hour", "03-27 18:30"),
        ("in an hour and a half", "03-27 19:30"),
        ("in 1 hour and 15 minutes", "03-27 19:15"),
        ("in 12 hours", "03-28 07:00"),
        ("in two days", "03-29 18:00"),
        ("in 2 days at 7am", "03-29 07:00"),
        ("tomorrow 9am", "03-28 09:00"),
        ("at 9:15 p.m. tomorrow", "03-28 21:15"),
        ("tomorrow at 02:30", "03-28 03:30"),
        ("tomorrow evening", "03-28 18:00"),
        ("tonight at 8", "03-27 20:00"),
        ("at 17:30", "03-28 17:30"),
        ("at noon", "03-28 12:00"),
        ("at midnight", "03-28 00:00"),
        ("on Thursday", "04-01 09:00"),
        ("Saturday at 7pm", "03-27 19:00"),
        ("next Saturday at 7pm", "04-03 19:00"),
        ("on 3 May at 12am", "05-03 00:00"),
        ("April 2nd, 2027", "04-02 09:00"),
        ("2027-04-02T09:30Z", "04-02 11:30"),
        ("every weekday at 8am", "03-29 08:00"),
        ("tomorrow night at 1", "03-29 01:00"),
        ("every 2 weeks on Monday at 9am", "03-29 09:00"),
        ("on Mondays at 7am", "03-29 07:00"),
        ("every Tuesday and Thursday at 6pm", "03-30 18:00"),
        ("every 90 minutes", "03-27 19:30"),
    ],
)
def test_a_time_is_read_in_the_users_zone(said, due):
    assert f"{read_schedule(said, SATURDAY).first(SATURDAY):%m-%d %H:%M}" == due


@pytest.mark.parametrize(
    ("said", "reason"),
    [
        ("yesterday", "in the past"),
        ("today at 8am", "in the past"),
        ("2 hours ago", "in the past"),
        ("2020-01-01", "in the past"),
        ("at 9", "morning or evening"),
        ("01/02/2028", "Cannot read"),
        ("tomorrow at 3:30", "morning or evening"),
        ("every day at 9am, at 5pm", "two times"),
        ("in 2 weeks on Monday", "two days"),
        ("Monday March 30", "two days"),
        ("0001-01-01T00:00", "too far off"),
        ("soonish", "Cannot read"),
        ("at 25:00", "no such time"),
        ("on 30 February", "no such time"),
        ("every 5 seconds", "once a minute"),
    ],
)
def test_a_time_that_is_past_or_unclear_is_refused_with_the_reason(said, reason):
    with pytest.raises(InvalidInput, match=reason):
        read_schedule(said, SATURDAY).first(SATURDAY)


@pytest.mark.parametrize(
    ("question", "positions", "expected"),
    [
        ("Should we migrate?", ["Yes, migrate", "No, do not migrate"], 1),
        ("Should we migrate?", ["Migrate", "Don't migrate", "Yes"], 0.667),
        ("What is the capital of France?", ["Paris", "The capital is Paris.", "I would say Paris, on the Seine"], 0),
        ("What is the capital of France?", ["The capital is Paris", "The capital is Lyon"], 1),
        ("Should we migrate?", ["Migrate now", "Stay on MySQL", "Wait a year"], 1),
        ("Postgres or MySQL?", ["Use Postgres", "Use MySQL", "Postgres is best"], 0.667),
    ],
)
def test_forks_are_grouped_by_position_not_wording(question, positions, expected):
    assert disagreement(group(positions, question)) == expected


@pytest.mark.parametrize(
    "sentence",
    [
        "I can remind you if that helps.",
        "Shall I set a reminder?",
        "If you like, I'll remind you.",
        "I'll remember that.",
        "I have not sent it.",
        "I sent nothing.",
        "I have booked no table.",
        "I've cancelled nothing yet.",
        "I've written a function that reads the file.",
        "The message sent by the server is JSON.",
        "I've posted the code above.",
        "Tell me a time and I'll remind you.",
        'You could write: "I\'ve sent the invoice."',
        "You sent it on Monday, and saved a copy.",
    ],
)
def test_an_ordinary_sentence_is_no_promise(sentence):
    assert promises(sentence) == []


@pytest.mark.parametrize(
    ("sentence", "kind"),
    [
        ("I'll set a reminder for Thursday.", "reminds"),
        ("I sent nothing but the invoice.", "sent"),
        ("I'll let you know on Thursday, okay?", "reminds"),
        ("When Thursday comes, I'll remind you.", "reminds"),
        ("Your email to Bo has been sent.", "sent"),
        ("Sent!", "sent"),
        ("Saved to notes.md.", "saved"),
        ("Your meeting has been cancelled.", "cancelled"),
        ("I've added it to your calendar.", "scheduled"),
    ],
)
def test_a_claim_is_noticed(sentence, kind):
    assert promises(sentence) == [(kind, sentence)]


@pytest.mark.parametrize("text", ["**Answer:**\nNo. It is risky.", "###\n1. No.", "Position: No."])
def test_a_position_is_found_behind_its_heading(text):
    assert stated_position(text) == "No."


@pytest.mark.parametrize("now", [SATURDAY, SATURDAY.replace(year=2028, month=2, day=1)])
def test_the_coming_leap_day_needs_no_year(now):
    assert f"{read_schedule('on 29 February', now).first(now):%Y-%m-%d}" == "2028-02-29"


@pytest.mark.parametrize(
    ("said", "same"),
    [
        ("every three years on 5 May", "every 3 years on 5 May"),
        ("every three weeks on Monday", "every 3 weeks on Monday"),
        ("three days before 20 April", "3 days before 20 April"),
        ("Monday through Friday", "Monday to Friday"),
        ("fortnightly", "every other week"),
        ("every fortnight", "every other week"),
    ],
)
def test_two_wordings_of_one_time_are_read_alike(said, same):
    one, other = read_schedule(said, SATURDAY), read_schedule(same, SATURDAY)
    assert (one, one.assumed) == (other, other.assumed)


def test_a_reminder_for_three_days_ends():
    request = read_reminder_request("remind me every day at 9am to take the pills for three days")
    assert request.schedule(SATURDAY).describe() == "every day at 09:00, 3 times in all"


def test_a_fortnightly_reminder_about_dinner_asks_whether_it_is_am_or_pm():
    with pytest.raises(InvalidInput, match="am or pm"):
        read_reminder_request("remind me every fortnight at 7:30 to cook dinner").schedule(SATURDAY)


@pytest.mark.parametrize(
    ("said", "due"),
    [
        ("in a fortnight", "04-10 23:59"),
        ("in three days", "03-30 23:59"),
        ("Friday lunchtime", "04-02 12:00"),
        ("first thing tomorrow", "03-28 09:00"),
        ("Friday 17 o'clock", "04-02 17:00"),
        ("in 1h30", "03-27 19:30"),
    ],
)
def test_a_task_is_due_at_the_end_of_its_day_only_if_it_was_given_no_hour(said, due):
    assert f"{read_due(said, SATURDAY).astimezone(SATURDAY.tzinfo):%m-%d %H:%M}" == due
