"""A model that writes without end, or writes more than anyone could want."""

import json

import pytest

from support.openai_server import Endless, Say
from wakeful import ModelError, Token
from wakeful.graphs.llm import streaming


@pytest.fixture
def served(open_mind, server):
    def open_served(tools=(), **gateway):
        address = {"model": "openai:local", "base_url": server.url}
        return open_mind(**address, embedder="none", tools=tools, gateway={"retries": 0, **gateway})

    return open_served


@pytest.mark.parametrize("pause", [0.02, 0], ids=["drips", "floods"])
async def test_the_timeout_ends_a_stream_that_keeps_coming(served, server, pause):
    server.steps = [Endless("a ", pause)]
    with pytest.raises(ModelError, match=r"no answer within 0\.5 s"):
        [event async for event in served(timeout=0.5).astream("Go on", drafts=True)]


def test_a_stream_is_dropped_at_a_megabyte(served, server):
    server.steps = [Endless("a" * 200_000)]
    with pytest.raises(ModelError, match="more than 1 MB"):
        list(served().stream("Go on", drafts=True))


def test_twice_the_draft_is_not_four_times_the_reading(mind, model, monkeypatch):
    read, reading = [], streaming._without_an_open_tag
    monkeypatch.setattr(streaming, "_without_an_open_tag", lambda text: read.append(len(text)) or reading(text))

    def characters_read(sentences):
        read.clear()
        model.script(draft := " ".join(["Unquestionably extraordinary."] * sentences))
        assert "".join(each.text for each in mind.stream("Go on", drafts=True) if isinstance(each, Token)) == draft
        return sum(read)

    assert characters_read(1000) < 2.5 * characters_read(500)


@pytest.mark.parametrize(
    ("arguments", "told"),
    [('{"a":' * 300 + "1" + "}" * 300, "nested over 100 deep"), (json.dumps({"a": "a" * 1_000_000}), "limit of 1 MB")],
    ids=["deep", "large"],
)
def test_a_call_with_outsized_arguments_is_not_run(served, server, arguments, told):
    def keep(a: object) -> str:
        """Keep anything."""
        raise AssertionError

    server.steps = [Say(tool="keep", arguments=arguments), Say("That failed.")]
    assert served([keep]).ask("Keep it").text == "That failed."
    assert told in server.requests[-1]["messages"][-1]["content"]


def test_a_judge_that_answers_in_endless_brackets_counts_as_unreadable(open_mind, model):
    mind = open_mind(embedder="none", rules={"judge": True})
    mind.rules.add("Be kind to geese")
    model.script("Hello.", '{"a":' * 5000 + "1" + "}" * 5000)
    assert "could not be read" in " ".join(mind.ask("Hello").warnings)
