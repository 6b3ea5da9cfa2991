"""What a thread was just using stays in view, and nothing leaves it in silence."""

import re

import pytest
from langchain_core.tools import tool

from support.saying import last_result
from wakeful.testing import call

ADDRESS = "The flat that we rent is at 9 Lindenweg"
LARGE = {"gateway": {"context_tokens": 200_000}}


@tool
def trains(count: int) -> str:
    """List trains."""
    return "\n".join(f"Train {number} leaves from platform {100 + number}" for number in range(1, count + 1))


def paste(lines):
    return "\n".join(f"Clause {number}: the tenant shall keep the hedges trimmed." for number in range(lines))


@pytest.mark.both
def test_a_memory_stays_in_view_for_the_next_turns_and_then_fades(mind, model):
    mind.memory.ingest([{"text": ADDRESS}])
    model.script("Where to?", "Noted.")

    def is_shown(message):
        mind.ask(message)
        return "Lindenweg" in model.prompt

    assert is_shown("Mail the address of our flat to the dentist")
    assert is_shown("praxis@example.org")
    others = [
        "Name a prime above ninety",
        "Translate good evening into Dutch",
        "How tall is Everest?",
        "Define entropy",
    ]
    assert not [is_shown(message) for message in others][-1]


@pytest.mark.both
def test_a_tools_result_stays_in_the_history(open_mind, model):
    mind = open_mind(tools=[trains])
    model.script(call("trains", count=3), "There are three.", "Noted.")
    mind.ask("Trains to Ulm?")
    mind.ask("Take the second")
    assert "Train 2 leaves from platform 102" in last_result(model).text


def test_what_a_call_did_is_recalled_on_another_thread(open_mind, make_sender, model):
    mind = open_mind(tools=[make_sender()])
    model.script(call("send", to="Bright Sparks", text="Has the nursery a place?"), "Done.")
    mind.ask("Write to the second one")
    mind.ask("Which nursery did we write to?", thread="later")
    assert "Bright Sparks" in model.prompt


def test_a_long_result_is_one_read_record_away(open_mind, model):
    def open_it(prompt):
        return call("read_record", id=re.search(r"\w{16}:[\w:]+", prompt[-3].text)[0])

    mind = open_mind(tools=[trains])
    model.script(call("trains", count=150), "There are many.", open_it, "Noted.")
    mind.ask("Trains to Ulm?")
    mind.ask("Take the middle one")
    assert "Train 75 " not in model.prompts[-2][-3].text
    assert "Train 75 " in last_result(model).text


def test_a_long_paste_stays_whole_if_the_model_has_room(open_mind, model):
    mind = open_mind(**LARGE)
    mind.ask(paste(400))
    reply = mind.ask("Sum it up")
    assert paste(400) in model.prompt
    assert reply.warnings == []


def test_the_model_and_the_user_are_told_when_a_paste_is_cut(mind, model):
    pasted = mind.ask(paste(400))
    reply = mind.ask("Sum it up")
    assert f"whole is record {pasted.episode}:message" in model.prompt
    assert "shown only in part" in reply.warnings[0]


def test_the_model_and_the_user_are_told_when_old_turns_leave_the_history(mind, model):
    replies = [mind.ask(f"Part {number}. {paste(60)}") for number in range(8)]
    assert any("oldest messages have left" in warning for reply in replies for warning in reply.warnings)
    assert "began earlier than is shown" in model.prompt


def test_a_question_beside_a_paste_gets_its_own_memories(open_mind, model):
    mind = open_mind(**LARGE)
    mind.memory.ingest([{"text": f"The tenant trimmed hedge {number} under that clause"} for number in range(40)])
    mind.memory.ingest([{"text": "The tortoise is called Marlow"}])
    mind.ask(f"{paste(100)}\n\nBy the way, what is my tortoise called?")
    assert "Marlow" in model.prompt
