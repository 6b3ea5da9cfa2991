from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from support.calendars import event, ics
from wakeful.memory.importers.ics import read_ics
from wakeful.memory.importers.items import Unreadable

BERLIN = ZoneInfo("Europe/Berlin")
NOW = datetime(2027, 3, 10, 14, 20, tzinfo=BERLIN)
GOOD = event("Good", "DTSTART:20270311T080000Z")


def read(*parts):
    found = read_ics(ics(*parts), NOW, BERLIN).appointments
    return [(each.text.splitlines()[0], slot.describe(BERLIN)) for each in found for slot in each.slots]


@pytest.mark.parametrize(
    ("lines", "when"),
    [
        ("DTSTART:20270311T080000Z DTEND:20270311T090000Z", "Thu 2027-03-11 09:00-10:00"),
        ("DTSTART:20270311T080000 DURATION:PT30M", "Thu 2027-03-11 08:00-08:30"),
        ("DTSTART;TZID=America/New_York:20270311T200000", "Fri 2027-03-12 02:00"),
        ("DTSTART;VALUE=DATE:20270311", "Thu 2027-03-11, all day"),
        ("DTSTART;VALUE=DATE:20270311 DTEND;VALUE=DATE:20270314", "Thu 2027-03-11 to Sat 2027-03-13, all day"),
        ("DTSTART:20270311T220000 DTEND:20270312T060000", "Thu 2027-03-11 22:00 to Fri 2027-03-12 06:00"),
        ("DTSTART:20100311T080000", "Thu 2010-03-11 08:00"),
    ],
)
def test_an_event_is_shown_in_the_users_zone(lines, when):
    assert read(event("Talk", *lines.split())) == [("Talk", when)]


def test_outlooks_zone_names_are_known():
    assert read(event("Talk", "DTSTART;TZID=Pacific Standard Time:20270311T080000"))[0][1] == "Thu 2027-03-11 17:00"


def test_a_series_keeps_its_own_zones_hour_and_its_exceptions():
    at = "TZID=America/New_York:202703"
    assert read(
        event("Standup", f"DTSTART;{at}01T090000", "RRULE:FREQ=WEEKLY;COUNT=5", f"EXDATE;{at}08T090000"),
        event("Late standup", f"RECURRENCE-ID;{at}22T090000", f"DTSTART;{at}23T110000", uid="Standup"),
        event("Standup", f"RECURRENCE-ID;{at}29T090000", f"DTSTART;{at}29T090000", "STATUS:CANCELLED"),
    ) == [
        ("Standup", "Mon 2027-03-01 15:00"),
        ("Standup", "Mon 2027-03-15 14:00"),
        ("Late standup", "Tue 2027-03-23 16:00"),
    ]


@pytest.mark.parametrize(
    ("start", "words"),
    [
        ("DTSTART:20270311T170000Z", "every Thursday at 17:00 (UTC time), first on Thu 2027-03-11 18:00"),
        ("DTSTART;VALUE=DATE:20270311", "every Thursday, first on Thu 2027-03-11, all day"),
    ],
)
def test_a_series_record_says_its_rule_in_words(start, words):
    assert words in read_ics(ics(event("Yoga", start, "RRULE:FREQ=WEEKLY")), NOW, BERLIN).appointments[0].text


def test_a_birthday_with_no_year_recurs():
    assert ("Bo", "Thu 2027-03-11, all day") in read(event("Bo", "DTSTART;VALUE=DATE:16040311", "RRULE:FREQ=YEARLY"))


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ("DTSTART:soon", "DTSTART is not in the ICS format"),
        ("DTSTART:20270311T080000 RRULE=FREQ=DAILY", "RRULE is not in the ICS format"),
        ("LOCATION:Here", "no start"),
        ("DTSTART;TZID=Narnia:20270311T080000", "Narnia, is unknown"),
        ("DTSTART:20270311T080000 RRULE:FREQ=SECONDLY", "more than 24 times a day"),
        ("DTSTART:20270311T080000 RRULE:FREQ=DAILY;INTERVAL=0", "interval of 0"),
        ("DTSTART:20270311T080000 RRULE:FREQ=OFTEN", "RRULE is not in the ICS format"),
    ],
)
def test_a_bad_event_is_named_and_spoils_no_other(lines, reason):
    contents = read_ics(ics(event("Bad", *lines.split()), GOOD), NOW, BERLIN)
    assert len(contents.appointments) == 1
    assert [(skip.place, reason in skip.reason) for skip in contents.skipped] == [('"Bad"', True)]


@pytest.mark.parametrize(
    ("data", "reason"),
    [(b"", "not a calendar"), (b"<html>Sign in</html>", "not a calendar"), (ics(GOOD)[:-20], "cut short")],
)
def test_what_is_not_a_whole_calendar_is_refused(data, reason):
    with pytest.raises(Unreadable, match=reason):
        read_ics(data, NOW, BERLIN)


def test_a_fold_inside_a_character_is_read():
    data = ics(event("Café", "DTSTART:20270311T080000Z")).replace(b"\xc3\xa9", b"\xc3\r\n \xa9")
    assert read_ics(b"\xef\xbb\xbf" + data, NOW, BERLIN).appointments[0].text.startswith("Café\n")
