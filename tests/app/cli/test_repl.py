"""The slash commands of `wakeful chat`, with a mind in its own process and with a remote service."""

import pytest

from support.openai_server import Fail, Say
from support.processes import wakeful


@pytest.fixture(params=["local", "remote"])
def chat(request, server, config, open_mind, serve):
    """Pipes lines into a new chat."""
    config.write_text(f'model = "local"\nbase_url = "{server.url}"\nembedder = "none"')
    options = []
    if request.param == "remote":
        service = serve(open_mind(model="local", embedder="none", heartbeat={"seconds": 3600}))
        options = ["--url", service.url, "--key", service.key()]
    return lambda *lines, thread="main": wakeful("chat", "--thread", thread, *options, piped="\n".join(lines))


def test_regenerate_replaces_the_last_reply_of_the_chats_own_thread(chat, server, mind):
    server.steps = [Say("Try Porto."), Say("Hello."), Say("Try Bergen."), Say("Try Ghent.")]
    chat("Where shall I go?", thread="a trip")
    chat("Hi")
    assert chat("/regenerate", "/regenerate", thread="a trip").stdout == "Try Bergen.\nTry Ghent.\n"
    assert [record.text for record in mind.memory.history("a trip")] == ["Where shall I go?", "Try Ghent."]


def test_regenerate_passes_over_a_reminder(chat, server, mind, clock):
    server.steps = [Say("Try Porto."), Say("Try Bergen.")]
    chat("Where shall I go?")
    mind.timers.add("Water the figs", at="in 1 hour")
    clock.advance(hours=1)
    mind.runtime.fire_timers(mind.user)
    assert chat("/regenerate").stdout == "Try Bergen.\n"


def test_regenerate_says_why_there_is_no_reply(chat, server):
    server.steps = [Say("Hello."), Fail(401)]
    empty, _, unanswered = chat("/regenerate", "Hi", "Where shall I go?", "/regenerate").stderr.splitlines()
    assert "no reply to regenerate in thread main: nothing has been said" in empty
    assert "its last message has not been answered" in unanswered


def test_retry_and_why_follow_a_regeneration(chat, server):
    server.steps = [Say("Try Porto."), Fail(401), Say("Try Bergen.")]
    done = chat("Where shall I go?", "/regenerate", "/retry", "/retry", "/why")
    replies, _, trace = done.stdout.partition("Episode ")
    assert replies == "Try Porto.\nTry Bergen.\n"
    assert "There is no turn to finish." in done.stderr
    assert "Try Bergen." in trace
