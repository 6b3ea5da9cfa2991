"""Model failures, through the real ChatOpenAI against a local server."""

import json

import pytest
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI

from support.openai_server import HANG, Fail, Say
from support.processes import free_port, output_of, python
from wakeful import BudgetExceeded, ModelError, Revised
from wakeful.testing import ScriptedModel

# The OpenAI client is cached for the process, and its sockets outlive the test's server and event loop.
pytestmark = pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning")


@pytest.fixture
def served(open_mind, server):
    return lambda **options: open_mind(**{"model": "openai:local", "base_url": server.url, **options})


def plain(mind, text, **options):
    return mind.ask(text, **options)


def streamed(mind, text, **options):
    return list(mind.stream(text, drafts=True, **options))[-1]


def test_a_compatible_server_is_spoken_to_plainly(served, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "not-for-this-server")
    mind = served(model="llama3:8b")
    assert mind.ask("Hi").text == "Hello."
    (request,) = server.requests
    assert request["model"] == "llama3:8b"
    assert "temperature" not in request
    assert [message["role"] for message in request["messages"]] == ["system", "user"]
    assert server.keys == ["Bearer none"]
    assert mind.trace().tokens == 730


def test_a_key_in_the_environment_names_no_model(open_mind, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "unused")
    assert "not a language model" in open_mind(model=None, base_url=server.url).ask("The sky is blue").text
    assert server.requests == []


@pytest.mark.parametrize("ask", [plain, streamed])
@pytest.mark.parametrize("finish", ["length", "tool_calls"])
def test_cut_off_arguments_go_back_to_the_model_and_the_tool_runs_once(served, server, ask, finish):
    sent = []

    @tool
    def pay(amount: int) -> str:
        """Pay an amount."""
        sent.append(amount)
        return "paid"

    server.steps = [
        Say(tool="pay", arguments='{"amount": 12', finish=finish),
        Say(tool="pay", arguments='{"amount": 1250}'),
        Say("Paid."),
    ]
    assert ask(served(tools=[pay]), "Pay 1250").text == "Paid."
    assert sent == [1250]
    *_, made, result = server.requests[1]["messages"]
    assert "cut off" in result["content"]
    assert isinstance(json.loads(made["tool_calls"][0]["function"]["arguments"]), dict)


def test_a_server_that_rejects_tools_is_used_without_them_and_every_reply_says_so(served, server):
    server.steps = [
        lambda request: Fail(400, "this model does not support tools") if "tools" in request else Say("Hi.")
    ]
    mind = served()
    first, second = mind.ask("One"), mind.ask("Two")
    assert (first.text, second.text) == ("Hi.", "Hi.")
    assert (len(first.warnings), second.warnings, len(server.requests)) == (1, first.warnings, 3)


@pytest.mark.parametrize(
    ("step", "ask", "advice", "requests"),
    [
        (Fail(401), plain, "Check the key", 1),
        (Fail(404), plain, "name", 1),
        (Fail(429), plain, "rate limited", 2),
        (Fail(500), streamed, "Try again", 2),
        (Fail(400, "Invalid schema for function pay: tools[5]"), plain, "Invalid schema", 1),
        (HANG, plain, "raise timeout", 1),
        (HANG, streamed, "raise timeout", 1),
        (Say("Half a sen", dropped=True), streamed, "Try again", 2),
        (Fail(400, "the request exceeds the available context size"), plain, "context_tokens", 3),
        ({"unexpected": True}, plain, "failed", 1),
    ],
)
def test_a_failure_is_a_clear_error_and_the_turn_can_be_finished_later(served, server, step, ask, advice, requests):
    server.steps = [step]
    mind = served(gateway={"timeout": 3 if step is HANG else 60, "retries": 1})
    with pytest.raises(ModelError, match=advice) as failure:
        ask(mind, "The spare key is under the pot", episode="e1")
    assert "\n" not in str(failure.value)
    assert (failure.value.episode, len(server.requests)) == ("e1", requests)
    assert mind.memory.recall("spare key")[0].text == "The spare key is under the pot"
    server.steps = [Say("Noted.")]
    assert ask(served(), "The spare key is under the pot", episode="e1").text == "Noted."
    assert [record.speaker for record in mind.memory.history()] == ["user", "assistant"]
    assert len(mind.trace("e1").calls) == requests + 1


async def test_a_hang_times_out_in_async_too(served, server):
    server.steps = [HANG]
    with pytest.raises(ModelError, match="raise timeout"):
        await served(gateway={"timeout": 0.5}).aask("Hi")


def test_a_users_own_client_gets_a_deadline_and_a_check_on_its_stream(open_mind, server):
    client = ChatOpenAI(model="local", base_url=server.url, api_key="none", max_retries=0)
    server.steps = [Say("Half a sen", dropped=True), HANG]
    with pytest.raises(ModelError):
        streamed(open_mind(model=client), "Hi")
    with pytest.raises(ModelError, match="no answer within"):
        open_mind(model=client, gateway={"timeout": 0.5}).ask("Hi")


def test_a_dropped_stream_is_taken_back_and_tried_again(served, server):
    server.steps = [Say("Half a sen", dropped=True), Say("Whole.")]
    events = list(served().stream("Hi", drafts=True))
    assert Revised in map(type, events)
    assert events[-1].text == "Whole."


def test_an_overflow_is_tried_again_with_less_history(served, server):
    mind = served()
    for number in range(8):
        mind.ask(f"Chapter {number}. " + "It was a long night. " * 40)
    size = len(json.dumps(server.requests[-1]))
    server.steps = [
        lambda request: Fail(400, "maximum context length") if len(json.dumps(request)) > size * 0.8 else Say("Fits.")
    ]
    assert mind.ask("And then?").text == "Fits."


def test_a_fallback_answers_when_the_server_is_down(served):
    down = f"http://127.0.0.1:{free_port()}/v1"
    reply = served(base_url=down, gateway={"retries": 0, "fallbacks": [ScriptedModel("Standing in.")]}).ask("Hi")
    assert reply.text == "Standing in."
    assert "server is running" in reply.warnings[0]


@pytest.mark.parametrize(("name", "advice"), [("openai:any", "wakeful init"), ("x:y", "x:y")])
def test_a_model_that_cannot_be_set_up_says_why(open_mind, name, advice):
    with pytest.raises(ModelError, match=advice):
        open_mind(model=name).ask("Hi")


def test_the_cap_refuses_a_call_before_it_is_sent_until_the_users_next_day(served, server, clock):
    options = {"daily_tokens": 3000, "timezone": "Asia/Tokyo"}
    mind = served(**options)
    with pytest.raises(BudgetExceeded, match="WAKEFUL_DAILY_TOKENS"):  # noqa: PT012
        for number in range(10):
            mind.ask(f"Message {number}")
    sent = len(server.requests)
    assert 0 < sent * 730 <= 3000
    assert all(request["max_tokens"] <= 3000 - 730 * at for at, request in enumerate(server.requests))
    with pytest.raises(BudgetExceeded):
        served(**options).ask("After a restart")
    assert len(server.requests) == sent
    assert mind.for_user("bo").ask("Hi").outcome == "answered"
    clock.advance(hours=6)  # midnight in Tokyo
    assert mind.ask("Good morning").outcome == "answered"


def test_the_cap_holds_across_two_processes(server):
    code = """
        import sys
        from wakeful import BudgetExceeded, Mind
        with Mind(model="openai:local", base_url=sys.argv[1], daily_tokens=5000, embedder="none") as mind:
            for number in range(12):
                try:
                    mind.ask(f"Message {number}", thread=sys.argv[2])
                except BudgetExceeded:
                    print("refused")
    """
    refused = sum(output_of(process).count("refused") for process in [python(code, server.url, name) for name in "ab"])
    assert 0 < len(server.requests) * 730 <= 5000
    assert refused + len(server.requests) == 24
