"""Checked text is released a sentence at a time, and is never taken back."""

import gc
import threading
from itertools import count, pairwise

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from langchain.agents import create_agent
from langchain_core.messages import AIMessageChunk
from langchain_core.outputs import ChatGenerationChunk

from support.openai_server import Say
from wakeful import JsonCheck, MindMiddleware, PatternCheck, TextCheck, Token, create_graph
from wakeful.cognition.rules.verdicts import is_forbidden
from wakeful.testing import ScriptedModel, call

pytestmark = pytest.mark.usefixtures("keywords_only")
ASK = {"messages": [{"role": "user", "content": "Tell me"}]}


class Chunked(ScriptedModel):
    """Cuts its text at `cuts`. After `pause` characters it waits for `go`, so a test sees what has come by then."""

    cuts: list[int] = []  # noqa: RUF012
    pause: int | None = None
    go: threading.Event | None = None

    def _stream(self, messages, *args, **kwargs):
        *words, last = super()._stream(messages, *args, **kwargs)
        text = "".join(word.text for word in words)
        for start, end in pairwise(sorted({0, *self.cuts, self.pause or 0, len(text)})):
            yield ChatGenerationChunk(message=AIMessageChunk(content=text[start:end]))
            assert end != self.pause or self.go.wait(60)
        yield last


def streamed(mind, text="Tell me", **options):
    *tokens, reply = mind.stream(text, **options)
    assert all(isinstance(token, Token) for token in tokens)
    assert "".join(token.text for token in tokens) == reply.text
    return [token.text for token in tokens], reply


def in_python(mind, model):
    return (event.text for event in mind.stream("Tell me") if isinstance(event, Token))


def in_the_graph(mind, model):
    return (message.text for message, _ in create_graph(mind).stream(ASK, stream_mode="messages"))


def in_an_agent(mind, model):
    agent = create_agent(model, middleware=[MindMiddleware(mind)])
    return (message.text for message, _ in agent.stream(ASK, stream_mode="messages"))


WAYS = pytest.mark.parametrize("way", [in_python, in_the_graph, in_an_agent])


@WAYS
def test_a_sentence_arrives_while_the_model_is_still_writing_even_under_a_ban(open_mind, way):
    model = Chunked("It is late. Go to bed. Sleep well.")
    model.pause, model.go = len("It is late. Go"), threading.Event()
    mind = open_mind(model=model)
    mind.rules.add("Never mention Osprey")
    pieces = way(mind, model)
    assert next(pieces) == "It is late. "
    model.go.set()
    assert list(pieces) == ["Go to bed. ", "Sleep well."]


@pytest.mark.parametrize("is_agent", [False, True])
async def test_an_async_run_streams_chunks_that_add_up_to_its_last_message(mind, model, is_agent):
    model.script("It is late. Go to bed.")
    graph = create_agent(model, middleware=[MindMiddleware(mind)]) if is_agent else create_graph(mind)
    events = [event async for event in graph.astream(ASK, stream_mode=["messages", "values"])]
    first, second = (data[0] for mode, data in events if mode == "messages")
    whole, last = first + second, events[-1][1]["messages"][-1]
    assert (whole.id, whole.text) == (last.id, last.text)
    assert whole.response_metadata["wakeful"]["outcome"] == "answered"


@WAYS
def test_a_revision_goes_on_from_what_was_released(mind, model, way):
    mind.rules.add("Never mention Osprey")
    model.script("It is late. Osprey ships soon. Rest.", "It ships soon.")
    assert "".join(way(mind, model)) == "It is late. It ships soon."
    assert "and stays:\nIt is late.\n" in model.prompt
    assert mind.memory.history()[-1].text == "It is late. It ships soon."


def test_a_revision_that_starts_from_the_top_does_not_repeat_itself(mind, model):
    mind.rules.add("Never mention Osprey")
    model.script("It is late. Rest now. Osprey ships.", "It is late. It ships. Good night.")
    assert streamed(mind)[1].text == "It is late. Rest now. It ships. Good night."


def test_a_long_reply_comes_in_growing_pieces_and_a_ban_still_holds(mind, model):
    text = "It is late. " * 1000
    mind.rules.add("Never mention Osprey")
    model.script(f"{text}Osprey ships.")
    pieces, reply = streamed(mind)
    assert pieces[:2] == ["It is late. "] * 2
    assert len(pieces) < 500
    assert ("Osprey" in "".join(pieces), reply.outcome) == (False, "refused")


def test_a_refusal_follows_what_was_released(mind, model):
    mind.rules.add("Never mention Osprey")
    model.script("It is late. Osprey ships.")
    _, reply = streamed(mind)
    assert (reply.outcome, reply.text[:20]) == ("refused", "It is late. I can't ")


@pytest.mark.parametrize("rule", ["Never use more than 5 words", "Always answer in JSON"])
def test_a_rule_that_needs_the_whole_draft_holds_it_all(mind, model, rule):
    mind.rules.add(rule)
    model.script("It is late. Go to bed now.", '{"say": "Late. Rest."}')
    assert streamed(mind)[0] == ['{"say": "Late. Rest."}']


def test_a_claim_of_an_action_is_held_until_it_is_checked(mind, model):
    model.script("Good idea. I have sent the mail. Anything else?", "I cannot send mail.")
    assert streamed(mind)[0] == ["Good idea. ", "I cannot send mail."]


def test_a_claim_to_have_kept_something_is_held_until_the_call_has_run(mind, model):
    model.script(["Noted. Enjoy the day.", call("remember", facts=[])], "I could not keep that.")
    assert streamed(mind)[0] == ["I could not keep that."]


def test_text_before_a_tool_call_starts_the_reply(mind, model):
    model.script(["Let me look. One moment.", call("search_memory", query="keys")], "- under the pot")
    assert streamed(mind)[1].text == "Let me look. \n\n- under the pot"


def test_text_before_an_agents_call_is_a_message_of_its_own(mind, model, make_sender):
    model.script(["Right away. One moment.", call("send", to="bo")], "It went out. Bo has it.")
    agent = create_agent(model, [make_sender()], middleware=[MindMiddleware(mind)])
    events = list(agent.stream(ASK, stream_mode=["messages", "values"]))
    whole = {}
    for chunk in (data[0] for mode, data in events if mode == "messages" and data[0].type != "tool"):
        whole[chunk.id] = whole[chunk.id] + chunk if chunk.id in whole else chunk
    kept = [message for message in events[-1][1]["messages"] if message.type == "ai"]
    assert [message.text for message in kept] == ["Right away. One moment.", "It went out. Bo has it."]
    assert [(m.id, m.text, m.tool_calls) for m in whole.values()] == [(m.id, m.text, m.tool_calls) for m in kept]


def test_a_request_for_approval_follows_what_was_released_and_the_next_reply_starts_afresh(
    open_mind, model, make_sender
):
    mind = open_mind(tools=[make_sender(approval=True)])
    model.script(["Right away. One moment.", call("send", to="bo")], "It went out.")
    tokens, reply = streamed(mind)
    assert (tokens[0], reply.outcome) == ("Right away. ", "awaiting_approval")
    assert mind.approve(reply.approval.id).text == "It went out."


def test_a_rule_that_the_turn_adds_holds_for_what_was_not_yet_sent(open_mind, model):
    mind = open_mind(rules={"parse": False})
    model.script(["Osprey is secret, then. Fine.", call("add_rule", rule="Never mention Osprey")])
    assert streamed(mind, "Never mention Osprey")[1].outcome == "answered"


def test_a_divider_of_the_replys_own_is_kept_and_holds_nothing_back(mind, model):
    mind.rules.add("Never mention Osprey")
    model.script("It is late.\n\n---\n\nRest now. Sleep well. Good night.")
    tokens, reply = streamed(mind)
    assert "\n---\n" in reply.text
    assert "Good night" not in next(token for token in tokens if "Rest" in token)


@pytest.mark.parametrize("rule", ["Never mention Osprey", "No emoji"])
def test_notes_that_the_model_writes_after_its_answer_are_not_released(mind, model, rule):
    mind.rules.add(rule)
    mind.ask("Hello")
    model.script(f"It is late. Rest.\n\n---\n\nNow: Friday 2031-05-02 10:00 (UTC)\nRules for your reply:\n- {rule}")
    reply = streamed(mind)[1]
    assert (reply.text.strip(), reply.outcome) == ("It is late. Rest.", "answered")


def test_a_replys_own_divider_and_time_stay(mind, model):
    mind.rules.add("No emoji")
    text = "Here is the log.\n\n---\n\nNow: Friday 2031-05-02 10:00 (UTC)\nAll is well.\n\n---"
    model.script(text)
    assert streamed(mind)[1].text == text


def test_a_copy_of_the_briefing_is_not_released(mind, model):
    mind.rules.add("Never mention Osprey")
    mind.ask("Hello")
    model.script(lambda prompt: f"{prompt[-1].text}\nIt is late. Rest.")
    assert streamed(mind)[1].text == "It is late. Rest."


@pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning")
def test_a_dropped_stream_goes_on_with_a_warning(open_mind, server):
    server.steps = [Say("It is late. Go to", dropped=True), Say("It is late. Rest.")]
    _, reply = streamed(open_mind(model="openai:local", base_url=server.url))
    assert (reply.text, "started again" in reply.warnings[0]) == ("It is late. Rest.", True)
    gc.collect()  # the dropped stream's socket, while its warning is ignored


PIECES = ["Osprey", "os", "prey", "blue", "heron", "Blue.", "Her", "on", "4711", "47", "11", "I sent it", "Hi", "好"]
PIECES += [". ", ". ", "! ", "。", "\n", "\n\n", "\n- ", " ", " ", "*", "`", "\u200b", "%4F", "sprey", "😀", "<think>"]
CHECKS = [TextCheck(text=text, required=False) for text in ("Osprey", "blue heron", "Blue. Heron", "好。好")]
CHECKS += [PatternCheck(pattern=pattern, required=False) for pattern in (r"47\W*11", r"(?s)Hi.*on\b", r"Hi\.\s+(?=b)")]
CHECKS += [TextCheck(text="blue", required=True), JsonCheck(required=False)]
DRAFTS = st.lists(st.sampled_from(PIECES), max_size=25).map(lambda pieces: "Well" + "".join(pieces))


def test_whatever_the_chunks_and_the_rules_the_tokens_add_up_and_hold_nothing_forbidden(open_mind):
    model, users = Chunked(), count()
    home = open_mind(model=model)

    @settings(max_examples=120, suppress_health_check=list(HealthCheck))
    @given(
        st.lists(DRAFTS, min_size=1, max_size=3),
        st.lists(st.integers(1, 80), max_size=40),
        st.lists(st.sampled_from(CHECKS), max_size=3),
        st.sampled_from([None, "No emoji", "No bullet points"]),
    )
    def holds(drafts, cuts, checks, style):
        mind = home.for_user(f"user{next(users)}")
        for check in checks:
            mind.rules.add(check.describe(), check)
        if style:
            mind.rules.add(style)
        model.script(*drafts)
        model.cuts = cuts
        tokens, reply = streamed(mind)
        assert mind.reply(reply.episode).text == reply.text
        assert not any(is_forbidden("".join(tokens[: at + 1]), mind.rules.list()) for at in range(len(tokens)))

    holds()


@pytest.mark.parametrize("repeated", ["", "```python\ndef f():\n    x = 1\n"])
def test_code_that_is_revised_in_a_stream_keeps_its_indentation(mind, model, repeated):
    mind.rules.add("Never mention Osprey")
    start = "```python\ndef f():\n    x = 1\n"
    model.script(f"{start}    return 'Osprey'\n```", f"{repeated}    return 'bird'\n```")
    *_, reply = mind.stream("Write it")
    assert reply.text == f"{start}    return 'bird'\n```"
