"""The live path on a real server. It shows that the protocol works, and nothing about the quality of answers.

It is opt-in: `GGUF=model.gguf pytest -m real_model`, with llama.cpp's `llama-server` on the PATH.
"""

import os
import subprocess

import httpx
import pytest

from support.processes import free_port, wait_for, wakeful
from wakeful import Reply, Token

pytestmark = pytest.mark.real_model
CONTEXT = 2048


@pytest.fixture(scope="module")
def url():
    port = free_port()
    options = ["--host", "127.0.0.1", "--port", port, "--ctx-size", CONTEXT, "--parallel", 1, "--temp", 0]
    command = ["llama-server", "--model", os.environ["GGUF"], *map(str, options)]

    def is_up():
        assert server.poll() is None, "llama-server has stopped"
        try:
            return httpx.get(f"http://127.0.0.1:{port}/health").is_success
        except httpx.TransportError:
            return False

    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            wait_for(is_up)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


@pytest.fixture
def open_real(open_mind, url):
    def open_(**gateway):
        limits = {"output_tokens": 48, "timeout": 600, **gateway}
        return open_mind(model="local", base_url=url, gateway=limits)

    return open_


def test_a_chat_is_answered_with_memory_and_the_servers_own_usage(open_real):
    mind = open_real()
    mind.memory.ingest([{"text": "My dog is called Biscuit"}])
    reply = mind.ask("What is my dog called?")
    (call,) = mind.trace().calls
    assert (bool(reply.text), reply.outcome, reply.sources[0].text) == (True, "answered", "My dog is called Biscuit")
    assert 0 < call.output_tokens <= 48 < call.input_tokens < CONTEXT
    assert mind.status().tokens_today == call.input_tokens + call.output_tokens


def test_a_stream_adds_up_to_the_reply_and_is_counted(open_real):
    mind = open_real()
    *tokens, reply = mind.stream("Tell me about the sea.", drafts=True)
    assert (type(reply), len(tokens) > 3, {type(token) for token in tokens}) == (Reply, True, {Token})
    assert "".join(token.text for token in tokens) == reply.text
    assert 0 < mind.trace().calls[0].output_tokens <= 48


def test_a_prompt_that_overflows_is_made_smaller_and_sent_again(open_real):
    mind = open_real(context_tokens=4 * CONTEXT)
    reply = mind.ask("What are these? " + " ".join(f"item {number}" for number in range(420)))
    first, *_, last = mind.trace().calls
    assert ("context" in first.error, last.error, bool(reply.text)) == (True, None, True)


def test_a_draft_that_breaks_a_rule_is_sent_back(open_real):
    mind = open_real()
    mind.rules.add("Never use more than 3 words")
    reply = mind.ask("Explain in detail how rain forms.")
    assert mind.trace().revisions >= 1
    assert "failed these checks" in mind.trace().prompt
    assert bool(reply.violations) == (len(reply.text.split()) > 3)


def test_an_evaluation_runs_live_and_its_rerun_is_free(url, monkeypatch):
    monkeypatch.setenv("WAKEFUL_BASE_URL", url)
    monkeypatch.setenv("WAKEFUL_GATEWAY__TIMEOUT", "600")
    arguments = "eval", "memory/a-procedure", "--rung", "vectors", "--rung", "cycle", "--live", "local", "--yes"
    first, second = wakeful(*arguments, "--cap", 30_000, "--out", "a"), wakeful(*arguments, "--cap", 0, "--out", "b")
    assert (first.returncode, "Live, with local" in first.stdout) == (0, True), first.stderr
    assert (second.stdout, "It spent 0 tokens" in second.stderr) == (first.stdout, True)
