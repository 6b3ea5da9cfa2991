import threading
import time
from collections import Counter
from contextlib import ExitStack

import pytest

from support.processes import wait_for
from wakeful import StoreError
from wakeful.app import scheduler
from wakeful.app.heartbeat import visit
from wakeful.tools.threads import start

pytestmark = pytest.mark.usefixtures("keywords_only")


class Running:
    """A scheduler on a thread."""

    def __init__(self, mind):
        self.notices, self.errors, self.stop = [], [], threading.Event()
        self.ended = start(lambda: scheduler.run_scheduler(mind, self.stop, self.hear, self.errors.append))

    def hear(self, whose, notice):
        self.notices.append((whose.user, notice.text))

    def close(self):
        self.stop.set()
        self.ended.result(60)


@pytest.fixture
def open_mind(open_mind):
    return lambda **options: open_mind(**{"heartbeat": {"seconds": 0.02}, "db": {"backup_hours": 0}, **options})


@pytest.fixture
def run(open_mind):
    with ExitStack() as stack:

        def run(mind):
            stack.callback((running := Running(mind)).close)
            return running

        yield run


@pytest.fixture
def visits(monkeypatch):
    counted = Counter()
    monkeypatch.setattr(scheduler, "visit", lambda runtime, user: counted.update([user]) or visit(runtime, user))
    return counted


def settled(mind):
    wait_for(lambda: not mind.runtime.home.agenda.until(mind.runtime.now()))


def test_few_ticks_run_at_once_and_reminders_do_not_wait_for_them(mind, model, clock, run, monkeypatch):
    monkeypatch.setattr(scheduler, "TICK_THREADS", 2)
    minds, go_on, waiting = [mind.for_user(f"user-{number}") for number in range(6)], threading.Event(), []
    model.script(lambda _: waiting.append(1) or (go_on.wait(120) and "SILENT"))
    for each in minds:
        each.goals.add("Move house")
        each.timers.add("Call Bo", at="in 1 minute")
    running = run(mind)
    try:
        wait_for(lambda: len(waiting) >= 2)
        clock.advance(minutes=2)
        wait_for(lambda: len(running.notices) == 6)
        assert len(waiting) == 2
    finally:
        go_on.set()
    wait_for(lambda: len(waiting) >= 6)
    assert sorted(running.notices) == [(each.user, "Call Bo") for each in minds]
    assert running.errors == []


def test_a_bug_in_a_tick_ends_the_scheduler_and_is_not_swallowed(mind, monkeypatch):
    monkeypatch.setattr(scheduler, "visit", lambda *_: 1 / 0)
    running = Running(mind)
    with pytest.raises(ZeroDivisionError):
        running.ended.result(60)
    running.stop.set()


@pytest.mark.both
def test_replicas_serve_what_another_process_writes_once_and_visit_no_idle_user(open_mind, model, clock, run, visits):
    writer = open_mind()
    writer.for_user("idle").ask("The kiln fires on Tuesdays")
    replicas = [run(open_mind()), run(open_mind())]
    settled(writer)
    model.script("The pump has failed.")
    writer.for_user("bo").observe("The pump has failed", urgency=0.9)
    wait_for(lambda: any(replica.notices for replica in replicas))
    settled(writer)
    before = visits["idle"]
    writer.for_user("bo").timers.add("Call Ada", at="in 1 minute")
    clock.advance(minutes=1)
    settled(writer)
    assert [notice.text for notice in writer.for_user("bo").notices] == ["The pump has failed.", "Call Ada"]
    assert visits["idle"] == before


def test_its_own_process_wakes_it_and_a_reminder_does_not_wait_for_the_interval(open_mind, run, monkeypatch):
    monkeypatch.setattr(scheduler, "PAUSE_SECONDS", 0.01)
    mind = open_mind(clock=None, heartbeat={"seconds": 3600})
    running = run(mind)
    mind.for_user("bo").timers.add("Call Ada", at="in 1 second")
    assert wait_for(lambda: running.notices) == [("bo", "Call Ada")]


def test_a_heartbeat_that_keeps_failing_is_tried_less_and_less_often(mind, run, monkeypatch):
    tries = []

    def fail(*_):
        tries.append(time.monotonic())
        raise StoreError("The disk is full.")

    monkeypatch.setattr(scheduler, "visit", fail)
    run(mind)
    wait_for(lambda: len(tries) >= 5)
    assert tries[4] - tries[3] >= 16 * 0.02


def test_changed_settings_make_users_due_again(open_mind, model, run):
    offline = open_mind(model=None)
    offline.for_user("bo").goals.add("Move house")
    running = run(offline)
    settled(offline)
    running.close()
    run(open_mind())
    wait_for(lambda: model.prompts)
    assert "Move house" in model.prompt


def test_a_clock_that_was_ahead_puts_nobody_off(mind, clock, run, visits):
    clock.advance(days=365)
    mind.for_user("bo").ask("Hello")
    run(mind)
    settled(mind)
    before = visits["bo"]
    clock.advance(days=-365)
    assert wait_for(lambda: visits["bo"] > before)
