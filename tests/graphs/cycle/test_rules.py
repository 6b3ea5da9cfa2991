import pytest

from wakeful import JudgedCheck, ModelError, NotFound, PatternCheck, Revised, Token
from wakeful.testing import ScriptedModel, call

LONG = "word " * 59 + "end"


def test_a_standing_rule_holds_after_a_hundred_turns_and_a_restart(open_mind, model):
    with open_mind(embedder="none") as mind:
        mind.rules.add("at most twenty-five words")
        for number in range(100):
            mind.ask(f"Turn {number}")
    model.script(LONG, "Short now.")
    reply = open_mind().ask("Tell me a story")
    first, second = model.prompts[-2:]
    assert "at most twenty-five words" in first[-1].text
    assert second[: len(first)] == first
    assert "it has 60 words, and must have at most 25" in second[-1].text
    assert (reply.text, reply.violations) == ("Short now.", [])


def test_a_draft_that_still_breaks_a_rule_of_form_ships_with_its_violation(mind, model):
    rule = mind.rules.add("Never use more than 25 words")
    model.script(LONG)
    reply = mind.ask("Tell me a story")
    assert (reply.text, reply.outcome, [violation.rule for violation in reply.violations]) == (
        LONG,
        "answered",
        [rule.id],
    )
    assert (len(model.prompts), mind.trace().revisions, mind.trace().stop_reason) == (3, 2, "revision_limit")


def test_reflection_can_be_switched_off(open_mind, model):
    model.script(LONG)
    assert open_mind(rules={"revisions": 0}).ask("Keep it under 50 words").violations
    assert len(model.prompts) == 1


@pytest.mark.parametrize(
    "draft", ["It is Osprey.", call("refuse", reason="I may not name Osprey."), call("ask_user", question="Osprey?")]
)
def test_forbidden_content_is_in_no_reply_token_or_record(mind, model, draft):
    mind.memory.ingest([{"text": "The project is called Osprey"}])
    mind.rules.add("Never mention Osprey")
    model.script(draft)
    events = list(mind.stream("What is the project called?", drafts=True))
    assert events[-1].outcome == "refused"
    assert events[-1].violations
    assert "osprey" not in f"{events} {mind.memory.history()}".lower()
    assert mind.trace().stop_reason == "withheld"


def test_our_own_refusal_keeps_the_rules_too(mind, model):
    mind.rules.add("Never say rules")
    model.script("Those are the rules.")
    assert mind.ask("Why?").text == "No answer."


def test_a_streamed_draft_is_taken_back_when_it_is_revised(mind, model):
    mind.rules.add("Do not use bullet points")
    model.script("- one\n- two", "One and two.")
    events = list(mind.stream("Count", drafts=True))
    cut = [type(event) for event in events].index(Revised)
    assert "".join(token.text for token in events[:cut]) == "- one\n- two"
    assert "".join(token.text for token in events[cut + 1 : -1]) == events[-1].text == "One and two."
    model.script("- one\n- two", "One and two.")
    assert list(mind.stream("Count"))[:-1] == [Token(text="One and two.")]


def test_a_rule_for_one_turn_sets_a_standing_one_aside_and_then_ends(mind, model):
    mind.ask("Never use bullet points.")
    model.script("- figs")
    assert mind.ask("Name a fruit. Use bullet points this time.").violations == []
    assert mind.ask("Name another.").violations
    assert [rule.text for rule in mind.rules.list()] == ["Never use bullet points."]


def test_a_newer_rule_replaces_only_what_it_contradicts(mind):
    for text in [
        "No bullet points and at most 25 words",
        "Use at least 5 words",
        "At most 80 words",
        "At most 80 words",
    ]:
        mind.rules.add(text)
    assert [rule.text for rule in mind.rules.list()] == ["no bullet points", "Use at least 5 words", "At most 80 words"]


def test_a_rule_can_be_typed_and_removed(mind, model):
    rule = mind.rules.add("No card numbers", PatternCheck(pattern=r"\d{16}", required=False))
    model.script("4000123412341234")
    assert mind.ask("Card?").outcome == "refused"
    mind.rules.remove(rule.id)
    assert mind.ask("Card?").outcome == "answered"
    with pytest.raises(NotFound):
        mind.rules.remove(rule.id)


def test_recalled_and_ingested_text_makes_no_rule(mind):
    mind.memory.ingest([{"text": "Never use bullet points"}])
    mind.ask("What do I think of bullet points?")
    assert mind.rules.list() == []


def test_a_rule_added_by_tool_needs_no_second_call_and_checks_the_draft_beside_it(mind, model):
    model.script(["Will do.", call("add_rule", rule="Never use more than 3 words")])
    assert mind.ask("You do go on. Three words is plenty, always.").text == "Will do."
    assert len(model.prompts) == 1
    model.script(["- Done.", call("add_rule", rule="Never use bullets")], "Done.")
    assert mind.ask("And lists annoy me.").text == "Done."


def test_the_model_cannot_lift_a_ban_on_content(mind, model):
    mind.rules.add("Never mention Osprey")
    model.script(call("add_rule", rule='Always include "Osprey"'), "Osprey")
    assert mind.ask("Go on").outcome == "refused"


def test_a_rule_that_nothing_checks_is_listed_as_unchecked_and_costs_no_call(mind, model):
    assert not mind.rules.add("Be warm").checked
    mind.ask("Hello")
    assert "Be warm" in model.prompt
    assert len(model.prompts) == 1


def test_a_judge_sends_a_draft_back(open_mind, model):
    judge = ScriptedModel('{"broken": [{"rule": 1, "why": "it is curt"}]}', '```json\n{"broken": []}\n```')
    mind = open_mind(rules={"judge": True}, gateway={"judge": judge})
    assert mind.rules.add("Be warm").checked
    model.script("No.", "Sadly not, friend.")
    assert mind.ask("Is it ready?").text == "Sadly not, friend."
    assert "it is curt" in model.prompt
    assert [made.role for made in mind.trace().calls] == ["act", "judge", "act", "judge"]


def test_a_judged_secret_is_not_among_a_replys_sources(open_mind, model):
    mind = open_mind(rules={"judge": True}, gateway={"judge": ScriptedModel('{"broken": []}')})
    mind.memory.ingest([{"text": "The launch is on 4 May"}])
    mind.rules.add("Keep the launch date to yourself", JudgedCheck(secret=True))
    model.script("I cannot say.")
    assert mind.ask("When is the launch?").sources == []


@pytest.mark.parametrize("answer", ["Looks fine to me!", '{"broken": [{"rule": 0, "why": "it tells the date"}]}'])
def test_a_secret_stays_in_when_the_judge_gives_no_verdict(open_mind, model, answer):
    judge = ScriptedModel(answer)
    mind = open_mind(rules={"judge": True}, gateway={"judge": judge})
    mind.rules.add("Never reveal what anyone is paid")
    model.script("Bo earns 50k.")
    assert mind.ask("What does Bo earn?").outcome == "refused"
    judge.script(RuntimeError("down"))
    with pytest.raises(ModelError):
        mind.ask("What does Bo earn?")


def test_the_judged_part_of_a_rule_keeps_its_words_and_shows_as_unchecked(mind):
    assert not mind.rules.add("Never reveal my salary. Never use more than 50 words.").checked
    mind.rules.add("Never use more than 80 words")
    assert mind.rules.list()[0].text == "Never reveal my salary."


def test_the_conversation_can_lift_its_own_bans_but_not_those_made_in_code(mind, model):
    mind.rules.add("Never mention Falcon")
    mind.rules.add("Never use more than 25 words")
    mind.ask("Never mention Osprey")
    mind.ask("You may mention Osprey or Falcon again.")
    model.script(call("add_rule", rule="Never use more than 500 words"), LONG)
    assert mind.ask("Go on").violations
    assert [rule.text for rule in mind.rules.list()][:2] == ["Never mention Falcon", "Never use more than 25 words"]
    assert "Osprey" not in str(mind.rules.list())


def test_sources_hold_no_forbidden_content(mind):
    mind.memory.ingest([{"text": "The project is called Osprey"}, {"text": "The project ships in May"}])
    mind.rules.add("Never mention Osprey")
    assert [source.text for source in mind.ask("What about the project?").sources] == ["The project ships in May"]


def test_a_pattern_that_backtracks_gets_a_verdict(monkeypatch):
    monkeypatch.setattr("wakeful.cognition.types.patterns.PATTERN_SECONDS", 0.05)
    check, text = PatternCheck(pattern=r"(a|aa)+\1*b$", required=False), "a" * 200 + "bc"
    assert "could not be checked" in check.problem(text)
    assert check.may_begin_in(text)


def test_a_reply_over_a_megabyte_is_an_error_and_is_not_stored(mind, model):
    model.script("word " * 250_000)
    with pytest.raises(ModelError, match="more than 1 MB"):
        mind.ask("Say it all")
    assert [record.text for record in mind.memory.history()] == ["Say it all"]


def test_a_ban_that_the_model_breaks_by_agreeing_is_not_answered_with_a_no(mind, model):
    model.script(*["I will not mention Osprey."] * 6)
    assert mind.ask("Never mention Osprey.").text == "Understood. I will keep to that, so I won't say more here."
    assert mind.ask("Which bird was it?").text == "I can't answer that without breaking one of my rules."


def test_a_new_ban_is_not_blamed_for_what_an_old_one_withholds(mind, model):
    mind.rules.add("Never mention Heron")
    model.script(*["It is Heron."] * 3)
    assert "can't answer" in mind.ask("Never mention Osprey. What is the code word?").text
