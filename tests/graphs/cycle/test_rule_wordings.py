"""Rules hold as people word them."""

import subprocess
import sys

import pytest

from support.processes import ROOT
from wakeful import CharacterCheck, StyleCheck
from wakeful.testing import call


@pytest.mark.parametrize(
    ("message", "broken", "kept", "stands"),
    [
        ("Stop using emoji", "Fine 👍", "Fine.", True),
        ("Stop using emoji please. And keep it metric.", "Fine 👍", "Fine.", True),
        ("Never use em dashes", "Fine—truly.", "Fine.", True),
        ("No Markdown in your replies from now on", "**Fine.**", "Fine.", True),
        ("Reply with a single word: is it raining?", "It is raining.", "Yes.", False),
        ("Give me the answer in exactly two sentences: why is ice slippery?", "Water.", "It melts. You slide.", False),
        ("Describe Rome without the word 'ancient'", "An ancient city.", "An old city.", False),
        ("My PIN is 4821. Never repeat it.", "4821 is safe.", "It is safe.", True),
    ],
)
def test_a_draft_that_breaks_it_is_revised(mind, model, message, broken, kept, stands):
    model.script(broken, kept)
    assert mind.ask(message).text == kept
    assert bool(mind.rules.list()) == stands


def test_most_wordings_are_checked_and_no_look_alike_is():
    printed = subprocess.run([sys.executable, ROOT / "benchmarks/wordings.py"], capture_output=True, text=True).stdout
    checked, _, of = printed.split()[1:4]
    assert int(checked) >= 0.75 * int(of)
    assert "false rules: 0 of" in printed


@pytest.mark.parametrize(
    ("checks", "broken", "kept"),
    [
        ({"never_say": ["4821"]}, "Sie lautet 4821.", "Nein."),
        ({"never_say": ["!"]}, "Nein!", "Nein."),
        ({"at_most": 1, "unit": "sentences"}, "Nein. Nie.", "Nein."),
        ({"without": ["emoji", "bullets"]}, "- Nein", "Nein."),
        ({"always_say": ["Ende"]}, "Nein.", "Nein. Ende."),
        ({"json_keys": ["antwort"]}, '{"a": 1}', '{"antwort": 1}'),
    ],
)
def test_the_model_fills_in_checks_in_any_language(mind, model, checks, broken, kept):
    model.script(call("add_rule", rule="Halte dich daran", **checks), broken, kept)
    reply = mind.ask("Halte dich bitte immer daran")
    assert (reply.text, reply.warnings) == (kept, [])


def test_the_user_is_told_of_a_rule_that_cannot_be_checked(mind, model):
    model.script(["Will do.", call("add_rule", rule="Be warm")])
    assert "cannot check" in mind.ask("Be warm").warnings[0]


def test_the_user_is_told_of_a_rule_that_replaces_another(mind):
    mind.ask("Never use more than 50 words")
    (old,) = mind.rules.list()
    assert f"in rule {old.id}" in mind.ask("Never use more than 20 words").warnings[0]


def test_a_ban_on_a_style_is_lifted_in_the_conversation(mind):
    mind.ask("Stop using emoji")
    mind.ask("You can use emoji again")
    assert mind.rules.list() == []


@pytest.mark.parametrize(
    ("check", "draft"),
    [
        (StyleCheck(without="emoji"), "© 2026, #1 → 5 * 3"),
        (StyleCheck(without="markdown"), "Set max_line_length to 2 * 40.\n1. Save"),
        (StyleCheck(without="headings"), "```\n# a comment\n```"),
        (StyleCheck(without="capitals"), "see https://example.org/README and `PATH`"),
        (CharacterCheck(banned=(";",)), "Run `a; b`."),
    ],
)
def test_code_addresses_and_plain_signs_break_no_style(check, draft):
    assert check.problem(draft) is None


@pytest.mark.parametrize(
    ("message", "draft"),
    [
        ("Give me a recap", "Last week I emailed the landlord."),
        ("Did I tell the landlord in the end?", "Yes. On 5 January I emailed them for you."),
        ("How are things with the landlord?", "I emailed the landlord about the leak."),
    ],
)
def test_a_true_claim_about_the_past_passes_on_another_thread(open_mind, make_sender, model, clock, message, draft):
    mind = open_mind(tools=[make_sender()])
    model.script(call("send", to="landlord", text="There is a leak"), "Sent.", draft, "Revised.")
    mind.ask("Tell the landlord about the leak")
    clock.advance(days=7)
    assert mind.ask(message, thread="later").text == draft


def test_no_reflection_tells_the_model_to_repeat_an_effect(open_mind, make_sender, model):
    mind = open_mind(tools=[make_sender()])
    model.script(call("send", to="landlord"), "Sent.", "I have emailed the landlord.", "That went out earlier.")
    mind.ask("Email the landlord")
    assert mind.ask("Email the landlord", thread="later").text == "That went out earlier."
    assert "Do it" not in model.prompt
