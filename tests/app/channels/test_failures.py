import logging
import sqlite3
import threading
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest

from support.processes import wait_for
from support.telegram_server import SECRET, TOKEN, Failure, conflict, flood
from wakeful.app.channels import runner
from wakeful.app.channels.telegram import Telegram

PARAGRAPHS = [f"{number} {'😀' * 1500}" for number in range(3)]


def test_sends_are_paced_and_wait_out_a_429(telegram, ana, model, monkeypatch):
    monkeypatch.setattr(Telegram, "chat_pace", 0.05)
    telegram.failures["sendMessage"] = [None, flood(1)]
    model.script("\n\n".join(PARAGRAPHS))
    assert [ana.ask("Go on at length"), ana.read()["text"], ana.read()["text"]] == PARAGRAPHS
    refused, second, third = telegram.times_of("sendMessage")[-3:]
    assert second - refused >= 1
    assert third - second >= 0.05


@pytest.mark.both
def test_a_restart_goes_on_with_the_next_part_and_repeats_nothing(telegram, mind, ana, model, stop_bot, run_bot):
    telegram.failures["sendMessage"] = [None, flood(60)]
    model.script("\n\n".join(PARAGRAPHS), "Hello.")
    update = ana.write("Go on at length")
    wait_for(lambda: telegram.statuses[429])
    stop_bot()
    telegram.push(message=update["message"])  # as if its confirmation had been lost
    ana.write("Hello")
    run_bot(mind)
    assert [ana.read()["text"] for _ in range(4)] == [*PARAGRAPHS, "Hello."]
    assert len(model.prompts) == 2


def test_a_cut_turn_that_a_heartbeat_finishes_is_answered_once(
    mind, ana, model, stop_bot, run_bot, remind, monkeypatch
):
    def crash(_):
        stopped.wait(60)
        raise ValueError("cut short")

    monkeypatch.setattr(runner, "GRACE_SECONDS", 0)
    stopped = threading.Event()
    model.script(crash)
    ana.write("Hello")
    wait_for(lambda: model.prompts)
    stop_bot()
    stopped.set()
    wait_for(lambda: not mind.runtime.stores(mind.user).is_busy("main"))
    model.script("Hello at last.")
    assert [notice.text for notice in mind.tick()] == ["Hello at last."]
    run_bot(mind)
    assert ana.read()["text"] == "Hello at last."
    remind(mind, "Call Cy")
    assert ana.read()["text"] == "Reminder: Call Cy"


@pytest.mark.both
def test_one_process_polls_and_another_takes_over(telegram, ana, stop_bot, run_bot, open_mind):
    run_bot(open_mind())
    ana.ask("One")
    ana.ask("Two")
    assert telegram.statuses[409] == 0
    stop_bot()
    assert ana.ask("Three") == "Noted."


def test_an_update_is_not_confirmed_while_it_cannot_be_stored(telegram, mind, ana, errors):
    with closing(sqlite3.connect(mind.runtime.home.db.path, isolation_level=None)) as store:
        store.execute("CREATE TRIGGER no_room BEFORE INSERT ON chat_messages BEGIN SELECT RAISE(FAIL, 'full'); END")
        ana.write("Hello")
        wait_for(lambda: errors)
        assert len(telegram.updates) == 1
        store.execute("DROP TRIGGER no_room")
    assert ana.read()["text"] == "Noted."


def test_an_old_offset_is_dropped_since_updates_may_be_numbered_afresh(telegram, ana):
    wait_for(lambda: not telegram.updates)
    polls = len(telegram.times_of("getUpdates"))
    telegram.hang_up()
    wait_for(lambda: len(telegram.times_of("getUpdates")) > polls)
    telegram.update_ids = count(7)
    assert "is paired" in ana.ask("/help")


def test_each_fault_is_reported_once_and_no_log_has_the_token(telegram, mind, run_bot, pair, errors, caplog):
    caplog.set_level(logging.DEBUG)
    telegram.token, no_route = "4242:another", Failure(502, f"No route to /bot{TOKEN}")
    telegram.failures["getUpdates"] = [conflict(), conflict(), no_route]
    run_bot(mind)
    wait_for(lambda: telegram.statuses[401] > 1)
    telegram.token = TOKEN
    ana = pair(mind, 101)
    telegram.failures["sendMessage"] = [no_route]
    assert ana.ask(document=ana.upload(b"Figs", file_name="a.txt")) == "Noted."
    assert [str(error).split(".")[0] for error in errors] == [
        "Telegram does not accept the token",
        "Another program or a webhook takes this Telegram bot's messages",
        "Cannot reach Telegram: No route to /bot4242:***",
    ]
    assert "/sendMessage" in caplog.text
    mind.db.dump("mind.jsonl")
    assert SECRET not in caplog.text + Path("mind.jsonl").read_text() + repr(mind.runtime.settings)


def test_a_message_that_is_refused_is_owned_up_to(telegram, ana):
    telegram.failures["sendMessage"] = [Failure(400, "Bad Request: text must be non-empty")]
    assert "could not be delivered" in ana.ask("Hello")


def test_a_chat_that_blocks_the_bot_raises_one_alarm_and_is_served_when_it_writes(telegram, mind, ana, remind):
    ana.has_blocked = True
    remind(mind, "one")
    remind(mind, "two")
    wait_for(lambda: mind.pairings.list()[0].blocked)
    ana.has_blocked = False
    assert "is paired" in ana.ask("/start")
    assert sorted(notice.kind for notice in mind.notices) == ["alarm", "reminder", "reminder"]
    assert telegram.statuses[403] == 1
    remind(mind, "three")
    assert ana.read()["text"] == "Reminder: three"
