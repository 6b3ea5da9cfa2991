"""Pictures on their way to a model: merged, clipped, counted, traced, moved and left out."""

import json

import pytest
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage

from support.openai_server import Fail, Say
from wakeful.cognition.types.trace import Log
from wakeful.graphs.llm.pictures import NOT_SHOWN, PICTURE_TOKENS
from wakeful.graphs.llm.request import Request, message_tokens

pytestmark = pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning")

DATA = "QUJD" * 5000
PICTURE = {"type": "image", "base64": DATA, "mime_type": "image/png"}


def showing(text):
    return [{"type": "text", "text": text}, PICTURE]


@pytest.fixture
def ask(open_mind, server):
    mind = open_mind(model="local", base_url=server.url)

    def call(*turn, history=()):
        log = Log()
        mind.runtime.gateway.call(Request("act", "Hi", turn, history), mind.runtime.stores(mind.user).budget, log)
        return log

    return call


def test_merged_messages_keep_each_picture_with_its_words():
    turn = [HumanMessage("Notes"), HumanMessage(showing("One")), HumanMessage(showing("Two"))]
    assert Request("act", "", turn).messages()[1].content == [*showing("Notes\n\nOne"), *showing("Two")]


def test_a_clipped_message_keeps_its_picture():
    fitted = Request("act", "", [HumanMessage(showing("word " * 5000))]).fitted(2000)
    assert fitted.tokens <= 2000
    assert fitted.turn[0].content[1] == PICTURE


def test_a_picture_counts_as_a_fixed_number_of_tokens():
    assert message_tokens(HumanMessage(showing("Look"))) == message_tokens(HumanMessage("Look")) + PICTURE_TOKENS


def test_a_trace_notes_a_picture_and_holds_none_of_it(ask):
    assert ask(HumanMessage(showing("Look"))).calls[0].prompt[1].text == "Look\n\n[picture]"


def test_a_tools_picture_follows_all_results_in_a_user_message(ask, server):
    calls = [{"id": id_, "name": "snap", "args": {}} for id_ in "ab"]
    results = [ToolMessage(showing("Taken"), tool_call_id="a"), ToolMessage("No picture", tool_call_id="b")]
    ask(HumanMessage("Snap twice"), AIMessage("", tool_calls=calls), *results)
    messages = server.requests[0]["messages"]
    assert [message["role"] for message in messages[3:]] == ["tool", "tool", "assistant", "user"]
    assert [DATA in json.dumps(message) for message in messages[3:]] == [False, False, False, True]


@pytest.mark.parametrize(
    "rejection", [Fail(400, "content must be a string"), Fail(500, "image input is not supported")]
)
def test_a_model_that_cannot_see_gets_a_note_and_the_user_a_warning_every_time(ask, server, rejection):
    server.steps = [lambda request: rejection if DATA in json.dumps(request) else Say("I cannot see it.")]
    first = ask(HumanMessage(showing("Look")))
    second = ask(HumanMessage("And now?"), history=[HumanMessage(showing("Look")), AIMessage("I cannot see it.")])
    assert NOT_SHOWN in server.requests[-1]["messages"][1]["content"]
    assert "The model local" in first.warnings[0]
    assert second.warnings == first.warnings
