import re
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from support.processes import wait_for
from support.telegram_server import SECRET
from wakeful import NotFound, SettingsError, create_app
from wakeful.app.health import examine
from wakeful.memory.stores import credentials


def test_strangers_and_groups_get_nothing_and_leave_nothing(telegram, mind, ana, model, home):
    stranger, group = telegram.person(202, "Eve"), telegram.person(-303, "Club", "supergroup")
    code = mind.pairings.create().code
    for text in ("xylophone", "/start", "/help", "/start AAAA-BBBB-CCCC"):
        stranger.write(text)
    stranger.write(voice=stranger.upload(b"", duration=1))
    group.write("xylophone")
    group.write(f"/start {code}")
    ana.ask("/help")
    assert (stranger.received, group.received, model.prompts) == ([], [], [])
    assert [pairing.chat for pairing in mind.pairings.list()] == ["101"]
    assert b"xylophone" not in stored_bytes(home)


def stored_bytes(home):
    """Read by another process, since closing a file here would drop SQLite's locks on it."""
    return subprocess.check_output(["cat", *filter(Path.is_file, home.iterdir())])


def test_a_code_works_once_for_15_minutes_and_cannot_be_guessed_at_length(telegram, mind, ana, monkeypatch):
    bo = mind.for_user("bo")
    with monkeypatch.context() as earlier:
        earlier.setattr(credentials, "time", SimpleNamespace(time=lambda: time.time() - 901))
        expired = bo.pairings.create().code
    telegram.person(201).write(expired)
    ana.ask("/help")
    code, guesser = bo.pairings.create().code, telegram.person(202)
    for guess in [*(f"AAAA-BBBB-CCC{last}" for last in "DEFGH"), code]:
        guesser.write(guess)
    assert "paired to default" in ana.ask(f"/start {code}"), "a link cannot move a chat to another user"
    assert "paired to bo" in telegram.person(203, "Bo").ask(code.lower().replace("-", " "))
    telegram.person(204).write(code)
    ana.ask("/help")
    assert [(pairing.chat, pairing.name) for pairing in bo.pairings.list()] == [("203", "Bo")]


def test_only_its_user_or_the_chat_itself_can_remove_a_pairing(mind, ana, pair):
    with pytest.raises(NotFound):
        mind.for_user("bo").pairings.remove(mind.pairings.list()[0].id)
    assert "no longer paired" in ana.ask("/unpair")
    wait_for(lambda: not mind.pairings.list())
    assert "paired to bo" in pair(mind.for_user("bo"), 101).texts[-1]


def test_a_chat_that_is_removed_during_a_turn_does_not_get_the_reply(mind, ana, model, pair):
    model.script(lambda _: mind.pairings.remove(mind.pairings.list()[0].id) or "The safe's code is 1234.", "Hello.")
    ana.write("What is the code?")
    wait_for(lambda: not mind.pairings.list())
    pair(mind, 102).ask("Hello")  # this turn waits for the first
    assert len(ana.received) == 1


@pytest.mark.both
def test_a_pairing_outlives_erasure_is_not_dumped_and_gets_no_loaded_notice(mind, ana, remind):
    for text in ("first", "second"):
        remind(mind, text)
        ana.read()
    mind.db.dump("mind.jsonl")
    assert mind.pairings.list()[0].id not in Path("mind.jsonl").read_text()
    mind.memory.erase(everything=True)
    remind(mind, "third")
    assert ana.read()["text"] == "Reminder: third"
    mind.memory.erase(everything=True)
    mind.db.load("mind.jsonl")
    remind(mind, "fourth")
    assert ana.read()["text"] == "Reminder: fourth"
    assert mind.db.check() == []


def test_the_service_runs_the_bot_and_manages_pairings(telegram, mind, serve):
    client, bo = serve(mind).client("bo"), telegram.person(203, "Bo")
    assert "paired to bo" in bo.ask(client.post("/api/pairings").json()["code"])
    assert bo.ask("Hello") == "Noted."
    (pairing,) = client.get("/api/pairings").json()["items"]
    assert client.delete(f"/api/pairings/{pairing['id']}").status_code == 204
    assert client.delete(f"/api/pairings/{pairing['id']}").status_code == 404


def test_doctor_tries_the_token(telegram, mind):
    def finding():
        return next(each.detail for each in examine(mind, call=False) if each.part == "channel")

    assert finding() == "https://t.me/wakeful_test_bot, paired chats: 0"
    telegram.token = "4242:another"
    assert "does not accept the token" in finding()


def test_a_missing_extra_gives_the_command_that_installs_it(mind, monkeypatch):
    monkeypatch.delitem(sys.modules, "wakeful.app.channels.telegram")
    monkeypatch.setitem(sys.modules, "telegram", None)
    with pytest.raises(SettingsError, match=re.escape("pip install '.[telegram]'")):
        create_app(mind)


def test_a_malformed_token_is_refused_without_being_shown(open_mind):
    with pytest.raises(SettingsError, match="BotFather") as refused:
        open_mind(telegram={"token": SECRET})
    assert SECRET not in str(refused.value)
