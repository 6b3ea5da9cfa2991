"""Waits, quotas, the output limit, and which errors make us go on without tools."""

import pytest

from support.openai_server import Say
from support.providers.base import RATE_LIMIT, Rejected
from support.providers.chat_completions import VLLM, OllamaCompatible
from wakeful import ModelError

pytestmark = pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning")


@pytest.fixture
def local(start):
    return start(OllamaCompatible)


@pytest.mark.parametrize(
    ("rejection", "remedy"),
    [
        (Rejected("You exceeded your current quota", 429, "insufficient_quota"), "out of credit"),
        (Rejected("The limit is reached", 429, "project_spend_limit_exceeded"), "out of credit"),
        (Rejected("Insufficient Balance", 402), "out of credit"),
        (Rejected("Your credit balance is too low"), "out of credit"),
        (
            Rejected("max_tokens is too large. This model supports at most 2048 completion tokens"),
            "Lower output_tokens",
        ),
        (Rejected("Invalid model: local-model"), "Check the model's name"),
        (Rejected("Tool call id was x but must be a-z, A-Z, 0-9"), "wakeful doctor"),
        (Rejected("tools[3].function.name does not match the pattern"), "wakeful doctor"),
        (Rejected("Unknown parameter: 'tools[0].strict'"), "wakeful doctor"),
        (Rejected("Function call is missing a thought_signature. This is required for tools"), "wakeful doctor"),
    ],
)
def test_an_error_that_no_other_try_would_cure_ends_the_call_with_its_remedy(local, mind_at, rejection, remedy):
    local.steps = [rejection, Say("Hello.")]
    with pytest.raises(ModelError, match=remedy):
        mind_at(local).ask("Hi")


@pytest.mark.parametrize(
    "rejection",
    [
        Rejected("registry.ollama.ai/library/gemma:2b does not support tools"),
        Rejected("No endpoints found that support tool use.", 404),
        Rejected("tools param requires --jinja flag", 500),
        Rejected("Function calling is not enabled for this model"),
        Rejected("Unrecognized request argument supplied: tools"),
    ],
)
def test_a_model_that_takes_no_tools_is_recognised(local, mind_at, rejection):
    local.steps = [rejection, Say("Hello.")]
    assert "does not take tools" in mind_at(local).ask("Hi").warnings[0]
    assert "tools" not in local.accepted[-1]


def test_the_waits_together_stay_within_the_timeout(local, mind_at, waits):
    local.steps, local.asks_for = [RATE_LIMIT], 40
    with pytest.raises(ModelError, match="Try again in 40 s"):
        mind_at(local, gateway={"timeout": 60}).ask("Hi")
    assert waits == [40]


@pytest.mark.parametrize(("asked", "wait"), [("Mon, 01 Jan 2024 09:00:00 +0000", 0), ("soon", 0.5)])
def test_retry_after_may_be_a_date_or_nonsense(local, mind_at, waits, asked, wait):
    local.steps, local.asks_for = [RATE_LIMIT, Say("Hello.")], asked
    assert mind_at(local).ask("Hi").text == "Hello."
    assert waits == [wait]


def test_the_output_limit_is_the_users_when_the_context_is_only_guessed(local, mind_at):
    mind_at(local, gateway={"output_tokens": 32_000}).ask("Hi")
    assert local.accepted[0]["max_tokens"] == 32_000


def test_a_known_context_holds_the_prompt_and_the_output_and_a_cut_off_reply_says_so(start, mind_at):
    vllm = start(VLLM)
    vllm.steps = [Say("Once upon a", finish="length")]
    reply = mind_at(vllm, gateway={"output_tokens": 32_000, "context_tokens": 16_000}).ask("Hi")
    limit = vllm.accepted[0]["max_tokens"]
    assert 12_000 < limit < 14_500
    assert f"only {limit:,} tokens" in reply.warnings[1]
