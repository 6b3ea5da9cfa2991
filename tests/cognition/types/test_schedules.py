from datetime import UTC, datetime, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

import pytest
from dateutil.rrule import rrulestr

from wakeful import InvalidInput
from wakeful.cognition.types.schedules import Schedule

BERLIN = ZoneInfo("Europe/Berlin")
NOW = datetime(2027, 3, 10, 14, 20, tzinfo=BERLIN)


def local(text):
    return datetime.fromisoformat(text).replace(tzinfo=BERLIN)


def times(at, rrule, most=4):
    """The times that a stored timer fires at: only its rule and its origin, in UTC, are kept."""
    schedule = Schedule(at=at and local(at), rrule=rrule)
    due = schedule.first(NOW)
    start, found = schedule.origin(due).astimezone(UTC), []
    while due and len(found) < most:
        found.append(due)
        due = Schedule(rrule=schedule.rrule).after(start, due)
    return found


@pytest.mark.parametrize(
    "rrule",
    [
        "FREQ=MONTHLY;BYDAY=-1FR",
        "FREQ=WEEKLY;INTERVAL=2;BYDAY=TU,SU;WKST=SU",
        "FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=1,-1",
        "FREQ=YEARLY;INTERVAL=4;BYMONTH=11;BYDAY=TU;BYMONTHDAY=2,3,4,5,6,7,8",
        "FREQ=YEARLY;BYWEEKNO=20;BYDAY=MO",
        "FREQ=YEARLY;BYYEARDAY=100,-1",
        "FREQ=MONTHLY;BYMONTHDAY=31",
        "FREQ=DAILY;INTERVAL=3;BYHOUR=8,20;COUNT=7",
        "FREQ=HOURLY;INTERVAL=5;BYDAY=MO;BYMINUTE=0,45",
        "FREQ=MINUTELY;INTERVAL=50;BYHOUR=9,10",
    ],
)
def test_a_rule_gives_the_times_that_dateutil_gives(rrule):
    expected = islice(rrulestr(rrule, dtstart=local("2027-03-12 09:30")), 20)
    assert times("2027-03-12 09:30", rrule, 20) == list(expected)


@pytest.mark.parametrize(
    ("at", "rrule", "expected"),
    [
        ("2027-03-31 09:00", "FREQ=MONTHLY", "03-31 09:00, 04-30 09:00, 05-31 09:00, 06-30 09:00"),
        ("2028-01-30 09:00", "FREQ=MONTHLY", "01-30 09:00, 02-29 09:00, 03-30 09:00, 04-30 09:00"),
        ("2028-02-29 09:00", "FREQ=YEARLY", "02-29 09:00, 02-28 09:00, 02-28 09:00, 02-28 09:00"),
        ("2027-03-27 02:30", "FREQ=DAILY", "03-27 02:30, 03-28 03:30, 03-29 02:30, 03-30 02:30"),
        ("2027-03-28 02:30", "FREQ=DAILY;COUNT=3", "03-28 03:30, 03-29 02:30, 03-30 02:30"),
        ("2027-10-30 02:30", "FREQ=DAILY", "10-30 02:30, 10-31 02:30, 11-01 02:30, 11-02 02:30"),
        ("2027-03-28 01:00", "FREQ=HOURLY;COUNT=3", "03-28 01:00, 03-28 03:00, 03-28 04:00"),
        ("2027-10-31 01:00", "FREQ=HOURLY", "10-31 01:00, 10-31 02:00, 10-31 02:00, 10-31 03:00"),
        ("2027-03-11 09:00", "rrule:freq=daily; until=20270312;", "03-11 09:00, 03-12 09:00"),
        ("2027-03-11 09:00", "FREQ=DAILY;UNTIL=20270312T080000Z", "03-11 09:00, 03-12 09:00"),
        ("2027-03-11 09:00", "FREQ=DAILY;UNTIL=20270312T080000", "03-11 09:00"),
        ("2027-03-11 09:00", "FREQ=DAILY;COUNT=4\nEXDATE:20270312,20270313T080000Z", "03-11 09:00, 03-14 09:00"),
        (None, "DTSTART;TZID=Europe/London:20270312T090000\r\nRRULE:FREQ=WEEKLY;COUNT=2", "03-12 10:00, 03-19 10:00"),
        (None, "FREQ=DAILY;BYHOUR=8,20;COUNT=3", "03-10 20:00, 03-11 08:00, 03-11 20:00"),
        ("2027-03-11 09:00", "FREQ=WEEKLY;BYDAY=MO;COUNT=2", "03-15 09:00, 03-22 09:00"),
        ("1990-05-03 09:00", "FREQ=YEARLY;UNTIL=2028-12-31", "05-03 09:00, 05-03 09:00"),
        ("2007-01-01 00:00", "FREQ=MINUTELY", "03-10 14:21, 03-10 14:22, 03-10 14:23, 03-10 14:24"),
    ],
)
def test_a_rule_keeps_to_the_wall_clock_and_to_its_end(at, rrule, expected):
    assert ", ".join(f"{due:%m-%d %H:%M}" for due in times(at, rrule)) == expected


@pytest.mark.parametrize(
    ("rrule", "reason"),
    [
        ("FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30", "never comes"),
        ("FREQ=MINUTELY;BYMONTH=2;BYMONTHDAY=30;BYHOUR=23", "never comes"),
        ("FREQ=DAILY;UNTIL=20270101", "never comes"),
        ("FREQ=SECONDLY", "once a minute"),
        ("FREQ=DAILY;COUNT=999999999999", "COUNT must be from 1 to 10,000"),
        ("FREQ=DAILY;INTERVAL=0", "INTERVAL must be"),
        ("FREQ=WEEKLY;BYDAY=2FR", "a week has no 2FR"),
        ("FREQ=MINUTELY;BYSETPOS=2", "BYSETPOS picks days"),
        ("FREQ=DAILY;BYEASTER=0", "no part of a rule"),
        ("FREQ=DAILY;UNTIL=soon", "Cannot use"),
        ("FREQ=DAILY\nEXDATE;TZID=Mars/Olympus:20270312T090000", "Cannot use"),
        ("DTSTART:20270101T090000\nRRULE:FREQ=DAILY", "only one"),
        ("every day", "one RRULE"),
        ("", "empty"),
    ],
)
def test_a_rule_that_cannot_be_kept_is_refused_with_the_reason(rrule, reason):
    with pytest.raises(InvalidInput, match=reason):
        times("2027-03-11 09:00", rrule)


@pytest.mark.parametrize(
    ("repeat", "words"),
    [
        (timedelta(days=14), "every 14 days"),
        ("30 2 * * *", "every day at 02:30"),
        ("0 8 * * 1-5", "every weekday at 08:00"),
        ("0 9,17 * * 1,3", "every Monday and Wednesday at 09:00 and 17:00"),
        ("0 9 1 * *", "on the first day of every month at 09:00"),
        ("0 9 31 * *", "on the 31st day of every month at 09:00 (skipping months that have no such day)"),
        ("*/15 9-17 * * *", "every 15th minute from 09:00 through 17:59"),
        ("FREQ=DAILY;COUNT=10", "every day at 09:00, 10 times in all"),
        ("FREQ=WEEKLY;UNTIL=20270601", "every Wednesday at 09:00, until 1 June 2027"),
        ("FREQ=WEEKLY;INTERVAL=2;BYDAY=FR", "every 2 weeks on Friday at 09:00"),
        ("FREQ=MONTHLY;BYDAY=-1FR", "every month on the last Friday at 09:00"),
        ("FREQ=MONTHLY;BYMONTHDAY=1,-1", "every month on the 1st and last day at 09:00"),
        ("FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1", "every month on the last weekday at 09:00"),
        ("FREQ=MONTHLY;BYDAY=FR;BYMONTHDAY=13", "every month on the 13th if it is a Friday at 09:00"),
        ("FREQ=MONTHLY", "every month on the 31st at 09:00 (or on the last day of a shorter month)"),
        ("FREQ=MONTHLY;BYMONTHDAY=31", "every month on the 31st at 09:00 (skipping months that have no such day)"),
        ("FREQ=YEARLY", "every year on the 31st of March at 09:00"),
        ("FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=29", "every year on the 29th of February at 09:00 (in leap years only)"),
        ("FREQ=HOURLY;BYHOUR=9,10,11;BYDAY=SA", "every hour on Saturday on the hour from 09:00 to 11:00"),
        ("FREQ=DAILY\nEXDATE:20270402", "every day at 09:00, except 2 April 2027"),
    ],
)
def test_a_schedule_is_said_in_words(repeat, words):
    kind = "every" if isinstance(repeat, timedelta) else "rrule" if "FREQ" in repeat else "cron"
    assert Schedule(at=local("2027-03-31 09:00"), **{kind: repeat}).describe() == words


def test_a_cron_expression_that_is_too_long_is_refused():
    with pytest.raises(InvalidInput, match="2,000 characters"):
        Schedule(cron="1," * 1000 + "1 * * * *").first(datetime(2027, 3, 10, tzinfo=UTC))
