"""Every provider, through its real client and a real mind, against a server that rejects what the provider does."""

import json

import pytest
from langchain_core.tools import tool

from support.openai_server import Say
from support.pictures import picture
from support.providers.anthropic import Anthropic
from support.providers.base import BREAK_OFF, RATE_LIMIT, READ, WROTE
from support.providers.chat_completions import (
    VLLM,
    DeepSeek,
    GeminiCompatible,
    Mistral,
    OllamaCompatible,
    OpenAIChat,
    OpenRouter,
    at_base_url,
)
from support.providers.gemini import Gemini
from support.providers.ollama import Ollama
from support.providers.responses import OpenAIResponses
from wakeful import ModelError, Token
from wakeful.graphs.llm.messages import CUT_OFF

# The clients' sockets outlive the test's server and event loop.
pytestmark = pytest.mark.filterwarnings(
    "ignore::ResourceWarning",
    "ignore::pytest.PytestUnraisableExceptionWarning",
    "ignore:Inheritance class AiohttpClientSession",  # in Google's client
)

OWN_CLIENTS = [OpenAIChat, Anthropic, Gemini, DeepSeek, OpenRouter, Mistral, Ollama]
PROVIDERS = [*OWN_CLIENTS, OpenAIResponses, GeminiCompatible, VLLM, OllamaCompatible]
AT_BASE_URL = [*map(at_base_url, [DeepSeek, OpenRouter, Mistral])]
# At a base URL we learn what the server wants from one rejection. Any other is a fault of ours.
CHANGE_OVERS = {
    "OpenAIChat": "max_completion_tokens",
    "OpenAIResponses": "/v1/responses",
    "DeepSeekAtBaseUrl": "reasoning_content",
    "MistralAtBaseUrl": "stream_options",
}


@pytest.fixture
def provider(request, start):
    return start(request.param)


def of(kinds):
    return pytest.mark.parametrize("provider", kinds, indirect=True, ids=lambda kind: kind.__name__)


def faults(provider):
    rejections, asked = list(provider.rejections), CHANGE_OVERS.get(type(provider).__name__)
    if apply_client_changes := next((each for each in rejections if asked and asked in each), None):
        rejections.remove(apply_client_changes)
    return rejections


def plain(mind, text, **options):
    return mind.ask(text, **options)


def streamed(mind, text, **options):
    *tokens, reply = mind.stream(text, **options)
    assert "".join(token.text for token in tokens if isinstance(token, Token)) == reply.text
    return reply


@tool
def weather(city: str) -> str:
    """The weather in a city."""
    return f"Sunny in {city}"


def asks_about(city):
    return Say(tool="weather", arguments=json.dumps({"city": city}))


@of(PROVIDERS + AT_BASE_URL)
def test_a_chat_is_limited_counted_and_streamed_without_its_thinking(provider, mind_at):
    provider.steps = [Say("Hello."), Say("It is late. Go to bed.")]
    mind = mind_at(provider, gateway={"output_tokens": 9000})
    assert mind.ask("Hi").text == "Hello."
    first, *_, reply = mind.stream("And now?")
    assert (first.text.strip(), reply.text, reply.warnings) == ("It is late.", "It is late. Go to bed.", [])
    assert [provider.limit(request) for request in provider.accepted] == [9000, 9000]
    assert mind.status().tokens_today == 2 * (READ + WROTE)
    assert faults(provider) == []


@of(PROVIDERS + AT_BASE_URL)
def test_two_tool_rounds_and_revisions_before_and_after_them(provider, mind_at):
    mind = mind_at(provider, tools=[weather])
    mind.rules.add("Never mention Osprey")
    provider.steps = [Say("Osprey greets you."), Say("Hello.")]
    assert streamed(mind, "Hi").text == "Hello."
    for ask, cities in [(plain, ("Oslo", "Rome")), (streamed, ("Lima", "Pune"))]:
        provider.steps = [*map(asks_about, cities), Say("Osprey says sun."), Say("Both are sunny.")]
        reply = ask(mind, f"How is the weather in {' and '.join(cities)}?")
        assert (reply.text, reply.warnings, mind.trace().revisions) == ("Both are sunny.", [], 1)
    assert all(f"Sunny in {city}" in json.dumps(provider.accepted[-1]) for city in ("Oslo", "Rome", "Lima", "Pune"))
    assert faults(provider) == []


@of(PROVIDERS)
def test_a_picture_reaches_a_model_that_sees_and_is_noted_for_one_that_does_not(provider, mind_at):
    reply = mind_at(provider).ask("What is this?", attachments=[picture("noise.png")])
    assert ("iVBORw0KGgo" in json.dumps(provider.accepted[-1])) == provider.sees  # how a PNG starts in base64
    assert ["cannot see pictures" in warning for warning in reply.warnings] == [True] * (not provider.sees)


@of(PROVIDERS)
def test_an_overflow_is_tried_again_with_less(provider, mind_at):
    mind = mind_at(provider)
    mind.ask("Chapter one. " + "It was a long night. " * 400)
    provider.longest = len(json.dumps(provider.accepted[-1])) - 1000
    reply = mind.ask("And then?")
    assert reply.text == "Hello."
    assert "too long" in reply.warnings[-1]
    assert set(faults(provider)) == {provider.too_long}


@of(PROVIDERS)
async def test_a_rate_limit_is_waited_out_and_costs_nothing(provider, mind_at, waits):
    provider.steps = [RATE_LIMIT, Say("Hello."), RATE_LIMIT, Say("Again.")]
    mind = mind_at(provider)
    assert (await mind.aask("Hi")).text == "Hello."
    assert [event async for event in mind.astream("Hi")][-1].text == "Again."
    assert waits == [provider.asks_for or 0.5] * 2
    assert mind.status().tokens_today == 2 * (READ + WROTE)


@of(PROVIDERS + AT_BASE_URL)
def test_an_answer_that_breaks_off_is_tried_again_and_one_that_is_cut_off_or_refused_says_so(provider, mind_at, waits):
    mind = mind_at(provider)
    for ask in (plain, streamed):
        provider.steps = [BREAK_OFF, Say("Once upon a", finish="length"), Say(finish="refusal")]
        reply = ask(mind, "Tell a story")
        assert (reply.text, reply.warnings) == ("Once upon a", [CUT_OFF])
        if provider.filtered:  # the others have no way to mark a refusal
            assert ask(mind, "Tell a worse one").outcome == "refused"
    assert waits == [0.5, 0.5]  # so the client made no tries of its own


@of(OWN_CLIENTS)
def test_a_wrong_key_a_wrong_name_and_a_stopped_server_name_the_remedy_and_cost_nothing(provider, mind_at):
    with pytest.raises(ModelError, match="Check the key: WAKEFUL_API_KEY"):
        mind_at(provider, api_key="another-key").ask("Hi")
    with pytest.raises(ModelError, match="Check the model's name"):
        mind_at(provider, model=f"{provider.model}-typo").ask("Hi")
    provider.shutdown()
    provider.server_close()
    mind = mind_at(provider)
    with pytest.raises(ModelError, match="server is running"):
        mind.ask("Hi")
    assert mind.status().tokens_today == 0
