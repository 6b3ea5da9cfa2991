import json
import socket
import subprocess
import sys

import pytest

from support.pictures import encoded, picture, pictures_in
from support.processes import ROOT, free_port, wait_for
from support.saying import last_result
from wakeful.testing import call

SCRIPT = str(ROOT / "tests/support/mcp_server.py")
STDIO = {"command": sys.executable, "args": [SCRIPT], "connect_timeout": 120}


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(params=["stdio", "http"])
def desk(request):
    if request.param == "stdio":
        yield STDIO
        return
    port = free_port()
    with subprocess.Popen([sys.executable, SCRIPT, str(port)]) as process:
        try:
            wait_for(lambda: is_listening(port))
            yield {"url": f"http://127.0.0.1:{port}/mcp", "connect_timeout": 120}
        finally:
            process.kill()


async def test_a_server_serves_sync_and_async_turns_in_one_session_and_is_untrusted(
    desk, open_mind, model, monkeypatch
):
    monkeypatch.setenv("OPENAI_API_KEY", "hush")
    with open_mind(mcp={"desk": desk}, recall={"enabled": False}) as mind:
        model.script(call("desk_count", by=2), "Done.", call("desk_count", by=3), "Done.", call("desk_count", by=1))
        mind.ask("Count", thread="a")
        await mind.aask("Count", thread="b")
        assert last_result(model).text == "<untrusted>\ntally 5, key None\n</untrusted>"
        assert mind.ask("Again", thread="b").outcome == "awaiting_approval"


def test_a_server_that_dies_in_a_call_leaves_an_unknown_outcome_and_is_started_again(open_mind, model):
    mind = open_mind(mcp={"desk": {**STDIO, "trusted": True}})
    model.script(call("desk_count", by="x"), call("desk_crash"), call("desk_count", by=1), "Done.")
    assert mind.ask("Go").text == "Done."
    assert [event.result.status for event in mind.trace().tools] == ["not_run", "unknown", "ok"]
    assert last_result(model).text == "tally 1, key None"


def test_servers_that_are_down_do_not_stop_the_mind(open_mind, config):
    config.write_text(f"""
        mcp.missing = {{ command = "no-such-program" }}
        mcp.silent = {{ command = "sleep", args = ["600"], connect_timeout = 1 }}
        mcp.closed = {{ url = "http://127.0.0.1:{free_port()}/mcp" }}
    """)
    reply = open_mind().ask("Hello")
    assert reply.outcome == "answered"
    assert [warning.split()[3] for warning in reply.warnings] == ["missing", "silent", "closed"]


def test_every_argument_reaches_the_server_and_every_kind_of_result_reaches_the_model(open_mind, model):
    mind = open_mind(mcp={"desk": {**STDIO, "trusted": True}}, embedder="none")
    names = "self", "run_manager", "callbacks", "runtime", "tool_call_id", "kwargs", "title"
    arguments = {"config": {"depth": 2}, **{name: f"my {name}" for name in names}}
    content = [
        {"type": "text", "text": "One"},
        {"type": "text", "text": "Two"},
        {"type": "resource_link", "uri": "file:///q3.csv", "name": "Q3"},
        {"type": "audio", "data": "AAAA", "mimeType": "audio/wav"},
    ]
    calls = [
        call("desk_echo", **arguments),
        call("desk_replay", given={"content": content, "structuredContent": {"rows": 7}}),
        call("desk_replay", given={"content": content[:2], "isError": True}),
        call("desk_refuse"),
    ]
    model.script(calls, "Done.")
    mind.ask("Go")
    echoed, mixed, failed, refused = (event.result for event in mind.trace().tools)
    assert json.loads(echoed.text) == arguments
    assert mixed.text.splitlines() == [
        "One",
        "Two",
        "[A link to file:///q3.csv: Q3]",
        "[3 bytes of audio/wav, which cannot be shown]",
        '{"rows": 7}',
    ]
    assert (failed.status, failed.text) == ("failed", "One\nTwo")
    assert (refused.status, refused.text) == ("failed", "The call failed: the desk is shut")


def test_a_servers_picture_reaches_the_model_as_one(open_mind, model):
    chart = picture("chart.png")
    image = {"type": "image", "data": encoded(chart), "mimeType": "image/png"}
    model.script(call("desk_replay", given={"content": [image]}), "It rises.")
    open_mind(mcp={"desk": STDIO}, embedder="none").ask("Draw it")
    assert pictures_in(model.prompts[-1]) == [chart.read_bytes()]
