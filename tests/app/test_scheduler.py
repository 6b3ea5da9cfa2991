import threading

import pytest

from support.processes import wait_for
from wakeful.app import scheduler
from wakeful.tools.threads import start

pytestmark = pytest.mark.usefixtures("keywords_only")


def test_few_ticks_run_at_once_and_reminders_do_not_wait_for_them(mind, model, clock, monkeypatch):
    monkeypatch.setattr(scheduler, "TICK_THREADS", 2)
    minds, stop, go_on = [mind.for_user(f"user-{number}") for number in range(6)], threading.Event(), threading.Event()
    waiting, reminded, errors = [], [], []
    model.script(lambda _: waiting.append(1) or (go_on.wait(120) and "SILENT"))
    for each in minds:
        each.goals.add("Move house")
        each.timers.add("Call Bo", at="in 1 minute")

    def hear(whose, notice):
        reminded.extend([whose.user] * (notice.kind == "reminder"))

    beating = start(lambda: scheduler.run_heartbeats(lambda: minds, 0.02, stop, hear, errors.append))
    try:
        wait_for(lambda: len(waiting) >= 2)
        clock.advance(minutes=2)
        wait_for(lambda: len(reminded) == 6)
        assert len(waiting) == 2
        go_on.set()
        wait_for(lambda: len(waiting) >= 6)
    finally:
        go_on.set()
        stop.set()
        beating.result(60)
    assert (sorted(reminded), errors) == ([each.user for each in minds], [])


def test_a_bug_in_a_tick_ends_the_heartbeat_and_is_not_swallowed(mind, monkeypatch):
    monkeypatch.setattr(mind, "tick", lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        scheduler.run_heartbeats(lambda: [mind], 0.01, threading.Event(), print, print)
