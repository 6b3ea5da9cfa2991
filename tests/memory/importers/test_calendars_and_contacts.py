import pytest

DENTIST = "UID:1\nSUMMARY:Dentist\nDTSTART;TZID=Europe/Berlin:20240313T093000\nDTEND;TZID=Europe/Berlin:20240313T100000"
CARD = "BEGIN:VCARD\nVERSION:3.0\nN:Lind;Bo;;;\nFN:Bo Lind\nTEL;TYPE=CELL,pref:+49 170 1\nEND:VCARD\n"
SAVES = [
    str,
    lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    lambda text: f"\n{text}\n  \n".replace("BEGIN", "begin"),
]


def calendar(*entries, kind="VEVENT"):
    inner = "".join(f"BEGIN:{kind}\n{entry}\nEND:{kind}\n" for entry in entries)
    return f"BEGIN:VCALENDAR\nVERSION:2.0\n{inner}END:VCALENDAR\n"


@pytest.fixture
def current(mind):
    return lambda query: [hit.text for hit in mind.memory.recall(query) if not hit.superseded]


@pytest.mark.parametrize("save", SAVES)
def test_an_event_is_dated_by_its_start_and_keeps_its_people(bring, save):
    more = (
        "LOCATION:Mill St\\, 4\nDESCRIPTION:Bring the\n  card\nATTENDEE;CN=Bo;PARTSTAT=DECLINED:MAILTO:bo@example.org"
    )
    brought = bring("my.ics", save(calendar(f"{DENTIST}\n{more}")))
    assert brought.texts[0].splitlines() == [
        "Dentist, at Mill St, 4",
        "When: Wed 2024-03-13 08:30-09:00",
        "Attendees: Bo <bo@example.org> (declined)",
        "Bring the card",
    ]
    assert (brought.times, brought.records[0].trust) == (["2024-03-13 08:30"], "untrusted")


def test_a_series_that_ended_long_ago_is_one_record_with_its_exceptions(bring):
    series = "UID:2\nSUMMARY:Choir\nDTSTART:20100104T190000\nRRULE:FREQ=WEEKLY;COUNT=9\nEXDATE:20100111T190000"
    moved = "UID:2\nSUMMARY:Choir\nRECURRENCE-ID:20100118T190000\nDTSTART:20100119T190000"
    first, second = bring("my.ics", calendar(series, moved)).texts
    assert "Monday" in first
    assert "Not on: Mon 2010-01-11 19:00" in first
    assert "In place of: Mon 2010-01-18 19:00" in second


def test_a_whole_day_is_that_day_in_the_users_zone(open_mind, tmp_path):
    (tmp_path / "my.ics").write_text(calendar("SUMMARY:Fair\nDTSTART;VALUE=DATE:20240313\nDTEND;VALUE=DATE:20240315"))
    mind = open_mind(embedder="none", timezone="America/Lima")
    mind.imports.add("my.ics")
    (hit,) = mind.memory.recall("fair")
    assert (hit.text, hit.time.isoformat()) == (
        "Fair\nWhen: Wed 2024-03-13 to Thu 2024-03-14, all day",
        "2024-03-13T00:00:00-05:00",
    )


def test_a_task_is_read(bring):
    brought = bring("my.ics", calendar("SUMMARY:Buy clay\nDUE;VALUE=DATE:20240313\nSTATUS:COMPLETED", kind="VTODO"))
    assert brought.texts == ["To do: Buy clay (completed)\nDue: Wed 2024-03-13, all day"]


def test_a_newer_export_supersedes_an_event_that_was_moved_or_cancelled(bring, current):
    bring("my.ics", calendar(DENTIST))
    assert bring("again.ics", calendar(f"{DENTIST}\nDTSTAMP:20240401T000000Z")).report.added == 0
    bring("moved.ics", calendar(DENTIST.replace("0313", "0314")))
    assert current("dentist") == ["Dentist\nWhen: Thu 2024-03-14 08:30-09:00"]
    bring("off.ics", calendar(f"{DENTIST}\nSTATUS:CANCELLED"))
    assert current("dentist") == ["Dentist (cancelled)\nWhen: Wed 2024-03-13 08:30-09:00"]


def test_a_bad_event_is_named_and_stops_no_other(bring):
    brought = bring("my.ics", calendar("SUMMARY:Soon\nDTSTART:tomorrow", DENTIST))
    assert (brought.report.added, list(brought.skips)) == (1, ['entry 1, "Soon"'])


@pytest.mark.parametrize("save", SAVES)
def test_a_contact_keeps_its_fields(bring, save):
    more = """item1.EMAIL;type=INTERNET:bo@example.org\nitem1.X-ABLabel:_$!<Other>!$_\nORG:Pots;Kiln
ADR;TYPE=HOME:;;Mill St 4;Ulm;;89073;\nBDAY;X-APPLE-OMIT-YEAR=1604:1604-03-13\nNOTE:Likes\n  figs\\, not dates
X-SHOE-SIZE:44\nPHOTO;ENCODING=b;TYPE=JPEG:AAAA\nREV:2024-03-01T12:00:00Z\nEND"""
    brought = bring("all.vcf", save(CARD.replace("END", more)))
    assert brought.texts[0].splitlines() == [
        *("Contact: Bo Lind", "Phone (cell): +49 170 1", "Email (other): bo@example.org", "Organization: Pots, Kiln"),
        *("Address (home): Mill St 4, 89073, Ulm", "Birthday: --03-13", "Note: Likes figs, not dates", "Shoe size: 44"),
    ]
    assert (brought.times, brought.records[0].trust) == (["2024-03-01 12:00"], "untrusted")
    assert "picture" in brought.skips["card 1"]


def test_an_android_card_is_read_from_quoted_printable(bring):
    card = """BEGIN:VCARD\nVERSION:2.1\nN;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:L=C3=B6w;Zo=\n=C3=AB;;;\nTEL;CELL:0170
NOTE:Figs, not dates; no nuts\nPHOTO;ENCODING=BASE64;JPEG:AAAA\n AAA\n\nEND:VCARD\n"""
    assert bring("all.vcf", card).texts == ["Contact: Zoë Löw\nPhone (cell): 0170\nNote: Figs, not dates; no nuts"]


def test_a_version_4_card_has_its_number_without_the_scheme(bring):
    card = (
        'BEGIN:VCARD\nVERSION:4.0\nFN:Lind, Bo\nTEL;VALUE=uri;TYPE="voice,home":tel:+1-555\nNICKNAME:B,Bobo\nEND:VCARD'
    )
    assert bring("all.vcf", card).texts == ["Contact: Lind, Bo\nPhone (home): +1-555\nNickname: B,Bobo"]


def test_a_damaged_card_is_named_and_stops_no_other(bring):
    brought = bring("all.vcf", f"BEGIN:VCARD\nFN:Cut short\n{CARD}")
    assert (brought.report.added, list(brought.skips)) == (1, ["card 1"])


def test_a_changed_contact_supersedes_the_old_one_and_a_namesake_does_not(bring, current):
    for uid, number in (("a", "1"), ("b", "2"), ("a", "3")):
        bring("all.vcf", CARD.replace("170 1", f"170 {number}\nUID:{uid}"))
    assert sorted(text[-1] for text in current("Bo Lind")) == ["2", "3"]
