"""Thinking stays out of replies and streams, and a tag that an answer only mentions stays in."""

import pytest

from support.openai_server import Say
from support.providers.anthropic import Anthropic
from support.providers.chat_completions import VLLM
from wakeful import ModelError, Token
from wakeful.graphs.llm.gateway import THINKING_SHOWN
from wakeful.graphs.llm.messages import visible

pytestmark = pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning")

UNMARKED = "They greet me. I should greet them.\n</think>\n\nHello there. How are you?"


@pytest.fixture
def served(open_mind, server, keywords_only):
    return lambda name: open_mind(model=name, base_url=server.url)


def tokens(mind):
    return [event.text for event in mind.stream("Hi") if isinstance(event, Token)]


@pytest.mark.parametrize(
    "text", ["<think>Hm.</think>Four.", "<thinking>Hm</thinking>\nFour.", "Hm\n</think>\n\nFour.", "Hm.</think>Four."]
)
def test_thinking_is_taken_out(text):
    assert visible(text) == "Four."


@pytest.mark.parametrize(
    "text",
    [
        "It ends with </think> and then answers.",
        "Split on `</think>`.",
        'Look for "</think>"',
        "Like this:\n```\nHm.\n</think>\n```",
        "It writes <think>Hm.</think> first.",
    ],
)
def test_a_tag_that_an_answer_mentions_survives(served, server, text):
    server.steps = [Say(text), Say(f"<think>Hm.</think>{text}")]
    mind = served("local")
    assert ["".join(tokens(mind)), "".join(tokens(mind))] == [text, text]


@pytest.mark.parametrize("kind", [Anthropic, VLLM])
def test_any_closing_tag_survives_when_the_thinking_came_apart_from_the_text(start, mind_at, kind):
    provider = start(kind)
    provider.steps = [Say(UNMARKED)]
    mind = mind_at(provider)
    assert [mind.ask("Hi").text, "".join(tokens(mind))] == [UNMARKED, UNMARKED]


def test_thinking_with_no_opening_tag_is_held_back_for_a_family_that_has_it(served, server):
    server.steps = [Say(UNMARKED)]
    assert [each.strip() for each in tokens(served("Qwen/QwQ-32B"))] == ["Hello there.", "How are you?"]


def test_such_a_model_streams_again_once_it_has_answered_without_thinking(served, server):
    server.steps = [Say("Hello there. How are you?")]
    mind = served("qwen3-instruct")
    assert [len(tokens(mind)), len(tokens(mind))] == [1, 2]


def test_any_other_model_is_held_back_once_it_has_been_seen_to_think_so(served, server):
    server.steps = [Say(UNMARKED)]
    mind = served("local")
    assert THINKING_SHOWN in list(mind.stream("Hi"))[-1].warnings
    assert "".join(tokens(mind)) == "Hello there. How are you?"


def test_thinking_that_is_cut_off_is_no_reply(served, server):
    server.steps = [Say(UNMARKED), Say("They greet me. I should", finish="length")]
    mind = served("local")
    mind.ask("Hi")
    with pytest.raises(ModelError, match="output_tokens"):
        mind.ask("Hi again")
