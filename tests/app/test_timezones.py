from datetime import date

import pytest

from wakeful import InvalidInput

pytestmark = pytest.mark.usefixtures("keywords_only")
# The clock stands at 09:00 UTC on Monday 5 January 2026.


def walls(mind):
    return {timer.text: f"{timer.due:%a %H:%M}" for timer in mind.timers.list()}


@pytest.mark.both
def test_a_users_zone_is_their_own_and_holds_in_every_process(open_mind, model):
    here, there = open_mind(), open_mind().for_user("bo")
    assert there.timezone == "UTC"
    here.for_user("bo").set_timezone("asia/tokyo")
    assert (there.timezone, here.timezone) == ("Asia/Tokyo", "UTC")
    assert there.timers.add("Call Ada", at="tomorrow at 9am").due.isoformat() == "2026-01-06T09:00:00+09:00"
    there.ask("What time is it?")
    assert "18:00" in model.prompt
    there.set_timezone(None)
    assert here.for_user("bo").timezone == "UTC"


def test_repeating_timers_keep_their_wall_time_and_others_their_instant(mind, clock):
    mind.timers.add("cron", cron="0 8 * * *")
    mind.timers.add("days", at="2026-01-07T07:30", every="2 days")
    mind.timers.add("quarters", cron="*/15 * * * *")
    mind.timers.add("hours", every="6 hours")
    mind.timers.add("once", at="2026-01-06T17:00")
    mind.set_timezone("America/New_York")
    moved = {"cron": "Tue 08:00", "days": "Wed 07:30", "quarters": "Mon 04:15"}
    assert walls(mind) == moved | {"hours": "Mon 10:00", "once": "Tue 12:00"}
    clock.advance(days=3)
    mind.tick()
    assert walls(mind)["days"] == "Fri 07:30"


def test_a_daily_reminder_is_not_skipped_by_moving_east(mind):
    mind.timers.add("Take the pill", cron="0 12 * * *")
    mind.set_timezone("Asia/Tokyo")
    assert [notice.text for notice in mind.tick()] == ["Take the pill"]
    assert walls(mind) == {"Take the pill": "Tue 12:00"}


def test_a_task_stays_due_on_its_day(mind):
    mind.tasks.add("Pay the rent", date(2026, 1, 9))
    mind.set_timezone("Asia/Tokyo")
    assert mind.tasks.list()[0].due.date() == date(2026, 1, 9)


@pytest.mark.parametrize(
    ("name", "advice"), [("Berlin", "Europe/Berlin\\?"), ("../../etc/passwd", "such as"), ("", "empty"), (2, "text")]
)
def test_a_bad_zone_is_refused_with_advice(mind, name, advice):
    with pytest.raises(InvalidInput, match=advice):
        mind.set_timezone(name)


def test_the_api_sets_the_callers_zone(mind, serve):
    bo = serve(mind).client("bo")
    assert bo.put("/api/timezone", json={"timezone": "Mars/Olympus"}).status_code == 422
    bo.put("/api/timezone", json={"timezone": "Europe/Lisbon"})
    assert (bo.get("/api/timezone").json(), mind.timezone) == ({"timezone": "Europe/Lisbon"}, "UTC")
