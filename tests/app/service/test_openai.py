import json

import openai
import pytest

from support.openai_client import ask, stored
from wakeful.testing import call


def test_a_resent_history_is_stored_once(client, mind, model):
    model.script("One.", "Two.", "Three.", "Four.")
    history = []
    for text in ("My dog is Biscuit", "yes", "yes"):
        history += [text, ask(client, *history, text).choices[0].message.content]
    ask(client, *history[-2:], "A client that keeps only its last exchange")
    assert stored(mind) == [[*history, "A client that keeps only its last exchange", "Four."]]
    assert model.prompt.count("Biscuit") == 1


def test_the_same_words_after_the_same_reply_are_a_new_message(client, mind):
    history = []
    for _ in range(4):
        history += ["more", ask(client, *history, "more").choices[0].message.content]
    assert stored(mind) == [history]


def test_a_history_from_elsewhere_is_stored_once_too(client, mind):
    history = ["I keep bees", "Nice.", "How many hives?", "Noted."]
    ask(client, *history[:3])
    ask(client, *history, "Thanks for that")
    assert stored(mind) == [[*history, "Thanks for that", "Noted."]]


def test_a_client_may_greet_edit_replies_and_trim(client, mind):
    def send(*said):
        roles = ["assistant", "user"] * 3
        client.chat.completions.create(
            model="x", messages=[{"role": r, "content": c} for r, c in zip(roles, said, strict=False)]
        )

    send("How can I help?", "First chat")
    send("How can I help?", "Second chat")
    send("How can I help?", "Second chat", "Noted. [1]", "More of it")
    send("Noted.", "More of it", "Noted.", "The end")
    first, second = stored(mind)
    assert first == ["How can I help?", "First chat", "Noted."]
    assert second == ["Second chat", "Noted.", "More of it", "Noted.", "The end", "Noted."]


def test_a_new_chat_has_its_own_thread_and_the_same_memory(client, mind, model):
    model.script("I do not know.", "Noted.", "Biscuit.")
    said = [ask(client, text) for text in ("What is my dog called?", "My dog is Biscuit", "What is my dog called?")]
    assert said[2].choices[0].message.content == "Biscuit."
    assert "My dog is Biscuit" in model.prompt
    assert len(stored(mind)) == 3
    assert said[2].usage.total_tokens == mind.trace().tokens


def test_a_retry_finishes_the_turn_or_repeats_its_reply(client, mind, model):
    retrying = {"extra_headers": {"x-stainless-retry-count": "1"}}
    model.script(RuntimeError("down"), "Back.", "Again.")
    with pytest.raises(openai.APIStatusError, match="down"):
        ask(client, "Hello there", stream=True)
    assert [ask(client, "Hello there", **retrying).choices[0].message.content for _ in range(2)] == ["Back.", "Back."]
    assert stored(mind) == [["Hello there", "Back."]]


def test_a_resent_history_does_not_bring_back_what_was_erased(client, mind):
    ask(client, "The code is heron-5521")
    mind.memory.erase(text="heron-5521")
    ask(client, "The code is heron-5521", "Noted.", "Go on")
    assert stored(mind) == [["Go on", "Noted."]]


def test_only_validated_text_is_streamed(client, mind, model):
    mind.rules.add("Never mention Osprey")
    model.script("It is Osprey.", "It is a\nsecret.")
    *chunks, last = ask(client, "The name?", stream=True, stream_options={"include_usage": True})
    assert "".join(chunk.choices[0].delta.content or "" for chunk in chunks) == "It is a\nsecret."
    assert (chunks[-1].choices[0].finish_reason, last.usage.total_tokens > 0) == ("stop", True)


def test_a_system_message_steers_the_turn_but_is_no_record(client, mind, model, home):
    ask(client, "Hello", system="You work for\nHeron Ltd", extra_headers={"X-Wakeful-Thread": "desk"})
    assert model.prompts[-1][0].text.endswith("You work for\nHeron Ltd")
    assert [record.text for record in mind.memory.history("desk")] == ["Hello", "Noted."]
    mind.memory.erase(text="for heron")
    assert not any(b"Heron" in path.read_bytes() for path in home.glob("*.db*"))


def test_a_call_that_needs_approval_is_shown_and_not_run(client, model, sent):
    model.script(call("send", to="bo"))
    answer = ask(client, "Tell Bo")
    assert 'to: "bo"' in answer.choices[0].message.content
    assert (answer.wakeful["outcome"], sent) == ("awaiting_approval", [])


def test_the_model_is_listed_and_what_cannot_be_served_is_refused(client, service):
    assert [each.id for each in client.models.list()] == [client.models.retrieve("wakeful").id, "wakeful-plain"]
    picture = [
        {"type": "text", "text": "What is it?"},
        {"type": "image_url", "image_url": {"url": "https://example.org/a.png"}},
    ]
    for texts, reason in [([picture], "not fetched"), (["Hi", "Hello"], "last message")]:
        with pytest.raises(openai.UnprocessableEntityError, match=reason):
            ask(client, *texts)
    with pytest.raises(openai.AuthenticationError):
        client.with_options(api_key="wrong").models.list()


@pytest.mark.parametrize(("answer", "runs"), [("Yes, go ahead", True), ("yes, but call it b", False)])
def test_a_client_answers_a_request_for_approval_with_its_next_message(client, mind, model, config, answer, runs):
    config.write_text('[acting]\napproval = ["write_note"]')
    model.script(call("write_note", name="a", text="figs"), "Fine.")
    request = ask(client, "Note the figs").choices[0].message.content
    assert 'text: "figs"' in request
    assert ask(client, "Note the figs", request, answer).choices[0].message.content == "Fine."
    assert (config.parent / "notes/default/a.md").exists() == runs
    assert len(stored(mind)) == 1


def test_a_tool_whose_schema_is_too_deep_is_refused(client):
    function = {"name": "f", "parameters": json.loads('{"not":' * 101 + "{}" + "}" * 101)}
    with pytest.raises(openai.UnprocessableEntityError, match="nested over 100 deep"):
        ask(client, "Hello", tools=[{"type": "function", "function": function}])
