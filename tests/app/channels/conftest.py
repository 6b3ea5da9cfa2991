import threading

import pytest

from support.telegram_server import TOKEN, TelegramServer
from wakeful.app.channels import conversation, retries, runner
from wakeful.app.channels.registry import open_channels
from wakeful.app.channels.telegram import Telegram
from wakeful.tools.threads import start


@pytest.fixture
def telegram(monkeypatch, keywords_only):
    """The server, with the settings that lead to it, and with our own waits made short."""
    for owner, name in (conversation, "GATHER_SECONDS"), (Telegram, "chat_pace"), (Telegram, "pace"):
        monkeypatch.setattr(owner, name, 0)
    monkeypatch.setattr(runner, "LOOK_SECONDS", 0.02)
    monkeypatch.setattr(retries, "FIRST_WAIT", 0.01)
    with TelegramServer() as server:
        monkeypatch.setenv("WAKEFUL_TELEGRAM__BASE_URL", server.url)
        monkeypatch.setenv("WAKEFUL_TELEGRAM__TOKEN", TOKEN)
        yield server
        server.hang_up()


@pytest.fixture
def errors():
    yield (reported := [])
    assert not [error for error in reported if "bug" in str(error)]


@pytest.fixture
def run_bot(telegram, open_mind, errors):
    """Runs a mind's channels, and returns a function that stops them. It ends before the minds are closed."""
    stops = []

    def run(mind):
        stopping, channels = threading.Event(), open_channels(mind.runtime.settings.telegram)
        running = start(lambda: runner.run_channels(mind.runtime, channels, stopping, errors.append))

        def stop():
            stopping.set()
            running.result()

        stops.append(stop)
        return stop

    yield run
    for stop in stops:
        stop()


@pytest.fixture
def mind(telegram, open_mind, make_sender):
    return open_mind(tools=[make_sender()], acting={"approval": ["send"]})


@pytest.fixture
def stop_bot(run_bot, mind):
    return run_bot(mind)


@pytest.fixture
def pair(telegram):
    def pair_(mind, id_, name="Ana"):
        person = telegram.person(id_, name)
        assert "is paired" in person.ask(f"/start {mind.pairings.create().code}")
        return person

    return pair_


@pytest.fixture
def ana(stop_bot, pair, mind):
    return pair(mind, 101)


@pytest.fixture
def remind(clock):
    def remind_(mind, text):
        mind.timers.add(text, at="in 1 minute")
        clock.advance(minutes=1)
        mind.runtime.fire_timers(mind.user)

    return remind_
