"""What only one provider does, and how a provider is set up."""

import json
import sys

import pytest
from langchain.agents import create_agent
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI

from support.openai_server import Say
from support.providers.anthropic import Anthropic
from support.providers.base import KEY, REFUSAL, THOUGHT, Rejected
from support.providers.chat_completions import VLLM, DeepSeek, Mistral, OpenAIChat, at_base_url
from support.providers.gemini import Gemini
from support.providers.ollama import Ollama
from support.providers.responses import OpenAIResponses
from wakeful import MindMiddleware, ModelError
from wakeful.graphs.llm.attempts import THINKING_LEFT_OUT

pytestmark = pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning")

READS = Say(tool="read_book")


@tool
def read_book() -> str:
    """Read the book."""
    return "It was a long night. " * 150


@pytest.mark.parametrize("name", ["openai:gpt-5.4", "gpt-5.4"])
def test_openais_reasoning_model_goes_straight_to_responses_and_nothing_is_stored_there(
    start, mind_at, monkeypatch, name
):
    openai = start(OpenAIResponses)
    monkeypatch.setenv("OPENAI_BASE_URL", openai.url)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    openai.steps = [READS, Say("Read it.")]
    assert mind_at(openai, model=name, base_url=None, api_key=None, tools=[read_book]).ask("Read").text == "Read it."
    assert (openai.rejections, [request["store"] for request in openai.accepted]) == ([], [False, False])
    assert "sealed-rs_0001" in json.dumps(openai.accepted[1])


def test_a_model_object_that_needs_responses_keeps_its_tools_and_says_so(start, open_mind):
    openai = start(OpenAIResponses)
    client = ChatOpenAI(model=openai.model, base_url=openai.url, api_key=KEY, use_responses_api=False)
    with pytest.raises(ModelError, match="use_responses_api=True"):
        open_mind(model=client).ask("Hi")
    assert len(openai.rejections) == 1


@pytest.mark.parametrize("kind", [OpenAIChat, OpenAIResponses])
def test_a_streamed_refusal_is_given_in_the_models_own_words(start, mind_at, kind):
    openai = start(kind)
    openai.steps = [Say(finish="refusal")]
    assert list(mind_at(openai).stream("Hi"))[-1].text == REFUSAL


def test_under_the_middleware_a_refusal_is_refused_and_a_cut_off_reply_says_so(start, mind):
    openai = start(OpenAIChat)
    openai.steps = [Say(finish="refusal"), Say("Once upon a", finish="length")]
    client = ChatOpenAI(model=openai.model, base_url=openai.url, api_key=KEY)
    agent = create_agent(client, middleware=[MindMiddleware(mind)])
    refused, cut_off = (agent.invoke({"messages": [("user", text)]})["messages"][-1] for text in ("Hi", "A story"))
    assert (refused.text, refused.response_metadata["wakeful"]["outcome"]) == (REFUSAL, "refused")
    assert "cut off" in cut_off.response_metadata["wakeful"]["warnings"][0]


def test_anthropic_goes_on_without_its_thinking_when_the_prompt_is_clipped_in_a_tool_loop(start, mind_at):
    anthropic = start(Anthropic)
    mind = mind_at(anthropic, tools=[read_book], gateway={"context_tokens": 5000})
    mind.ask("Chapter one. " + "It was a dark day. " * 150)
    anthropic.steps = [READS, READS, Say("Read it.")]
    reply = mind.ask("Read the book twice")
    assert reply.text == "Read it."
    assert THINKING_LEFT_OUT in reply.warnings


def test_gemini_is_sent_schemas_that_its_client_does_not_warn_about(start, mind_at, caplog):
    mind_at(start(Gemini)).ask("Hi")
    assert [record.message for record in caplog.records if "schema" in record.message] == []


def test_a_prompt_that_gemini_blocks_is_refused(start, mind_at):
    gemini = start(Gemini)
    gemini.steps = [Say(finish="blocked")]
    mind = mind_at(gemini)
    assert [mind.ask("Hi").outcome, list(mind.stream("Hi again"))[-1].outcome] == ["refused", "refused"]


def test_a_fallback_is_not_sent_the_reasoning_of_another_model(start, mind_at):
    deepseek, mistral = start(at_base_url(DeepSeek)), start(Mistral)
    deepseek.steps = [READS, Rejected("Insufficient Balance", 402)]
    deepseek.call = mistral.call
    fallback = {"model": "mistral-any", "base_url": mistral.url, "api_key": KEY}
    assert mind_at(deepseek, tools=[read_book], gateway={"fallbacks": [fallback]}).ask("Read").text == "Hello."
    assert THOUGHT not in json.dumps(mistral.accepted)


def test_vllm_without_its_tool_flags_is_used_without_tools_and_the_flags_are_named(start, mind_at):
    vllm = start(VLLM)
    vllm.has_tool_flags = False
    (warning,) = mind_at(vllm).ask("Hi").warnings
    assert "--enable-auto-tool-choice and --tool-call-parser" in warning


def test_ollama_is_told_the_context_size_and_its_own_key_stays_away_from_a_base_url(start, mind_at, monkeypatch):
    ollama = start(Ollama)
    mind_at(ollama, gateway={"context_tokens": 8192}).ask("Hi")
    assert ollama.accepted[0]["options"]["num_ctx"] == 8192
    monkeypatch.setenv("OLLAMA_API_KEY", KEY)
    with pytest.raises(ModelError, match="Check the key"):
        mind_at(ollama, api_key=None).ask("Hi")


@pytest.mark.parametrize(
    ("provider", "package", "extra"),
    [
        ("anthropic", "langchain_anthropic", "anthropic"),
        ("deepseek", "langchain_deepseek", "deepseek"),
        ("google_genai", "langchain_google_genai", "google"),
        ("mistralai", "langchain_mistralai", "mistral"),
        ("ollama", "langchain_ollama", "ollama"),
        ("openrouter", "langchain_openrouter", "openrouter"),
    ],
)
def test_a_missing_package_names_its_install_command(open_mind, server, monkeypatch, provider, package, extra):
    from langchain.chat_models import base

    base._get_chat_model_creator.cache_clear()
    monkeypatch.setitem(sys.modules, package, None)
    monkeypatch.delitem(sys.modules, f"wakeful.graphs.llm.{provider}", raising=False)
    with pytest.raises(ModelError, match=rf"pip install '\.\[{extra}\]'"):
        open_mind(model=f"{provider}:any", base_url=server.url).ask("Hi")


@pytest.mark.parametrize(
    ("kind", "address", "key"),
    [
        (Anthropic, "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY"),
        (Mistral, "MISTRAL_BASE_URL", "MISTRAL_API_KEY"),
        (OpenAIResponses, "OPENAI_BASE_URL", "OPENAI_API_KEY"),
    ],
)
def test_a_missing_key_is_named_and_costs_nothing(start, mind_at, monkeypatch, tmp_path, kind, address, key):
    provider = start(kind)
    for name in ("HOME", "XDG_CONFIG_HOME"):  # Anthropic's client would look for a saved login
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv(address, provider.url)
    mind = mind_at(provider, base_url=None, api_key=None)
    with pytest.raises(ModelError, match=key):
        mind.ask("Hi")
    assert mind.status().tokens_today == 0
