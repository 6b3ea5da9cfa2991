import json
import logging

import pytest

from support.processes import wakeful
from support.saying import last_result, notes_and_message
from wakeful import InvalidInput
from wakeful.testing import call

pytestmark = pytest.mark.usefixtures("keywords_only")
LOOPBACK = {"private": ["127.0.0.1"]}
FEED = b'<rss version="2.0"><channel><item><title>Figs are in</title></item></channel></rss>'
CALENDAR = b"""BEGIN:VCALENDAR
BEGIN:VEVENT
UID:1
DTSTART:20260106T010000Z
SUMMARY:Dentist
END:VEVENT
END:VCALENDAR
"""


@pytest.fixture
def site(site):
    site.pages |= {"/s3cret/feed": (200, {}, [FEED]), "/s3cret/ics": (200, {}, [CALENDAR]), "/s3cret/page": "Hello"}
    return site


def offered(model):
    return [tool["function"]["name"] for tool in model.tools[-1]]


@pytest.mark.both
def test_a_users_calendar_is_theirs_alone_and_in_their_zone(open_mind, model, site):
    ada = open_mind(web=LOOPBACK)
    bo = ada.for_user("bo")
    open_mind(web=LOOPBACK).for_user("bo").sensors.add_calendar(f"{site.url}/s3cret/ics")
    bo.set_timezone("Asia/Tokyo")
    bo.tick()
    model.script(call("read_calendar", since="2026-01-06"), "The dentist.")
    bo.ask("What is on tomorrow?")
    assert "Dentist" in notes_and_message(model.prompts[-2])
    assert "10:00" in last_result(model).text
    ada.tick()
    ada.ask("What is on tomorrow?")
    assert "Dentist" not in model.prompt
    assert "read_calendar" not in offered(model)


def test_a_feeds_secret_is_in_no_listing_log_trace_or_dump(open_mind, model, site, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    bo = open_mind(web=LOOPBACK).for_user("bo")
    bo.sensors.add_feed(f"{site.url}/s3cret/feed")
    bo.sensors.add_calendar(f"{site.url}/s3cret/ics")
    bo.tick()
    assert bo.memory.recall("figs")
    bo.db.dump(tmp_path / "dump.jsonl")
    assert "s3cret" not in caplog.text + repr(bo.sensors.list()) + (tmp_path / "dump.jsonl").read_text()


def test_a_sensor_that_fails_or_is_there_already_is_refused(open_mind, site, tmp_path):
    sensors = open_mind(web=LOOPBACK).sensors
    first = sensors.add_calendar(f"{site.url}/s3cret/ics")
    assert sensors.add_calendar(f"{site.url}/s3cret/ics") == first
    for add, reason in (
        (lambda: sensors.add_calendar(f"{site.url}/s3cret/ics?other"), "a name of its own"),
        (lambda: sensors.add_feed(f"{site.url}/s3cret/page"), "not an RSS or Atom feed"),
        (lambda: sensors.add_folder(tmp_path / "missing"), "no such folder"),
        (lambda: sensors.add_mailbox("127.0.0.1", "bo", "s3cret!"), "password_env is wrong"),
    ):
        with pytest.raises(InvalidInput, match=reason):
            add()
    assert sensors.list() == [first]


def test_the_api_takes_only_addresses_that_pass_the_guard(mind, serve, site, tmp_path):
    (file := tmp_path / "own.ics").write_bytes(CALENDAR)
    bo = serve(mind).client("bo")
    for sensor in (
        {"kind": "feed", "url": f"{site.url}/s3cret/feed"},
        {"kind": "calendar", "url": f"{site.url}/s3cret/ics"},
        {"kind": "calendar", "url": file.as_uri()},
        {"kind": "feed", "url": str(file)},
        {"kind": "calendar", "path": str(file)},
        {"kind": "calendar", "url_env": "HOME"},
        {"kind": "folder", "url": str(tmp_path)},
    ):
        assert bo.post("/api/sensors", json=sensor).status_code == 422, sensor
    assert site.visits == []


def test_a_feed_from_the_api_is_guarded_again_when_it_is_read(open_mind, serve, site):
    service = serve(open_mind(web=LOOPBACK, heartbeat={"enabled": False}))
    assert service.client("bo").post("/api/sensors", json={"kind": "feed", "url": f"{site.url}/s3cret/feed"}).is_success
    (alarm,) = open_mind().for_user("bo").tick()
    assert "not a public address" in alarm.text


def test_the_operator_gives_a_user_a_zone_an_address_and_a_folder(config, open_mind, tmp_path):
    config.write_text('[notices]\nurls = ["ntfy://the-owners"]')
    (tmp_path / "inbox").mkdir()
    wakeful("--user", "bo", "timezone", "Europe/Oslo")
    wakeful("--user", "bo", "sensors", "add-folder", "inbox")
    wakeful("--user", "bo", "addresses", "add", "-", piped=b"ntfy://s3cret\n")
    listed = json.loads(wakeful("--user", "bo", "addresses", "--json").stdout)
    assert listed == [{"id": "ad1", "url": "ntfy://...", "guarded": False}]
    bo = open_mind().for_user("bo")
    assert (bo.timezone, [each.name for each in bo.sensors.list()]) == ("Europe/Oslo", [f"folder {tmp_path}/inbox"])
