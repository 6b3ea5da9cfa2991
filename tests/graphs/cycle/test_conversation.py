import json

import pytest

from wakeful import Bid, InputTooLarge, InvalidInput, ModelError, NotFound, Reply, Token
from wakeful.cognition.types.limits import count_tokens
from wakeful.testing import call

CHATTER = [
    "The weather has been wonderful all day",
    "I hope the plumber comes on time",
    "Sorry, I was busy with the tax return",
    "My sister's cat sheds everywhere",
    "Our dog Biscuit sees the vet in Leeds",
]


@pytest.mark.both
def test_a_statement_is_recalled_with_its_date_after_other_turns_and_a_restart(open_mind, model, clock):
    with open_mind() as mind:
        mind.ask("My dog is called Biscuit")
        for number in range(30):
            clock.advance(days=1)
            mind.ask(f"Parcel number {number} arrived at the depot")
    reply = open_mind().ask("What is my dog's name?", thread="new")
    assert "[Mon 2026-01-05 09:00, user] My dog is called Biscuit" in model.prompt
    assert reply.sources[0].text == "My dog is called Biscuit"


def test_a_recalled_yesterday_is_read_from_the_users_own_day_and_the_record_is_unchanged(open_mind, model):
    mind = open_mind(timezone="Asia/Tokyo")
    mind.memory.ingest([{"text": "I had my flu jab yesterday", "time": "2025-11-03T23:30Z"}])
    reply = mind.ask("When did I have my flu jab?")
    assert "I had my flu jab yesterday (3 November 2025)" in model.prompt
    assert reply.sources[0].text == "I had my flu jab yesterday"


def test_a_part_of_a_long_text_gets_no_date_from_its_record(mind, model):
    diary = "The garden was wet and nothing grew. " * 200 + "I had my flu jab yesterday."
    mind.memory.ingest([{"text": diary, "time": "2025-11-03"}])
    mind.ask("When did I have my flu jab?")
    assert "I had my flu jab yesterday." in model.prompt


@pytest.mark.parametrize(
    "message",
    [
        "Hello there! I hope you are having a wonderful day. Sorry to bother you, I know you are busy. {}",
        "Good morning, and apologies for the trouble, but if you have a moment, could you kindly tell me: {}",
        "Hi! How are you? The week has flown by and you have been such a help with everything. {} Thanks so much!",
        "Hi Wakeful, I hope you had a lovely Christmas. Did you have a nice weekend? {}",
        "I know you must be very busy and my memory is like a sieve, so {}",
        "If it isn't too much to ask, {}",
        "I do hope this is no trouble, and I'm ever so grateful for your patience, but {}",
    ],
)
def test_a_polite_preamble_recalls_the_same_memories(mind, message):
    mind.memory.ingest({"text": text} for text in CHATTER)
    question = "where does the dog see the vet?"
    bare = mind.ask(question, thread="bare")
    assert bare.sources[0].text == CHATTER[-1]
    assert mind.ask(message.format(question), thread="polite").sources == bare.sources


def test_asking_twice_recalls_the_same_memories_twice(mind, model):
    mind.memory.ingest({"text": text} for text in CHATTER)
    model.script("The dog sees the vet in Leeds.")
    first, second = (mind.ask("Where does the dog see the vet?", thread=thread) for thread in "ab")
    assert first.sources == second.sources != []


def test_a_follow_up_is_searched_with_what_it_points_back_to(mind):
    mind.memory.ingest([{"text": "Marta was born in 1984"}, {"text": "Piet was born in 1990"}])
    mind.ask("I am seeing Marta for lunch")
    assert mind.ask("When was she born?").sources[0].text == "Marta was born in 1984"


@pytest.mark.parametrize(
    "message", ["I am planning dinner for my sister. Any ideas?", "What did my sister tell me last time?"]
)
def test_the_subject_of_a_message_is_not_taken_for_courtesy(mind, message):
    mind.memory.ingest({"text": text} for text in ["My sister is allergic to peanuts", "Last time the train was late"])
    assert "My sister is allergic to peanuts" in [source.text for source in mind.ask(message).sources]


def test_a_small_context_gets_a_small_workspace_and_keeps_the_question(open_mind, model):
    mind = open_mind(gateway={"context_tokens": 3600})
    mind.memory.ingest({"text": f"The dog likes toy {number}. " + "It is chewed. " * 15} for number in range(30))
    reply = mind.ask("What does the dog like? " + "blah " * 1500)
    assert model.prompts[-1][-1].text.startswith("What does the dog like?")
    assert reply.sources
    assert all(source.text in model.prompt for source in reply.sources)


def test_what_the_history_shows_is_not_recalled_again(mind, model):
    mind.ask("The kiln fires on Tuesdays")
    mind.ask("When does the kiln fire?")
    assert model.prompt.count("The kiln fires on Tuesdays") == 1


def test_a_plain_turn_is_one_call_with_an_unchanging_head(mind, model, clock):
    mind.ask("First")
    mind.rules.add("Never use bullet points")
    clock.advance(days=3)
    mind.for_user("bo").ask("Second", thread="other")
    mind.ask("Third")
    heads = {prompt[0].text + json.dumps(tools) for prompt, tools in zip(model.prompts, model.tools, strict=True)}
    assert len(model.prompts) == 3
    assert len(heads) == 1


@pytest.mark.both
def test_history_grows_and_then_drops_its_older_half_at_once(open_mind, model):
    mind = open_mind(gateway={"history_tokens": 300})
    for number in range(40):
        mind.ask(f"This is message number {number} of a long talk")
    starts = [prompt[1].text for prompt in model.prompts[1:]]
    assert 2 < len(set(starts)) < 9
    assert all(sum(count_tokens(m.text) for m in prompt[1:-1]) <= 300 for prompt in model.prompts)
    assert not any("Now: " in message.text for message in model.prompts[-1][1:-1])


def test_the_model_is_told_when_memory_has_nothing(mind, model):
    mind.memory.ingest([{"text": "The boiler was serviced in May"}])
    mind.ask("What is my shoe size?", thread="a")
    assert "Memory has nothing" in model.prompt
    mind.ask("When was the boiler serviced?", thread="b")
    assert "Memory has nothing" not in model.prompt


@pytest.mark.both
def test_one_user_never_sees_anothers_data(open_mind, model):
    ana = open_mind(user="ana")
    ana.rules.add("Never mention Osprey")
    told = ana.ask("My bid is 7,310", thread="bids", episode="e1")
    bo = ana.for_user("bo")
    with pytest.raises(NotFound):
        bo.trace(told.episode)
    model.script([call("search_memory", query="bid"), call("introspect")], "I know of no bids.")
    reply = bo.ask("What are the bids?", thread="bids", episode="e1")
    seen = [
        model.prompt,
        reply.model_dump_json(),
        bo.trace().model_dump_json(),
        bo.memory.recall("bid 7,310"),
        bo.rules.list(),
    ]
    assert "7,310" not in str(seen)
    assert "Osprey" not in str(seen)


@pytest.mark.both
def test_asking_again_with_the_same_episode_returns_the_stored_reply(mind, model):
    model.script("First answer.", "Second answer.")
    assert mind.ask("Hello", episode="e1") == mind.ask("Hello", episode="e1")
    assert len(model.prompts) == 1
    assert [record.text for record in mind.memory.history()] == ["Hello", "First answer."]
    with pytest.raises(InvalidInput, match="another message"):
        mind.ask("Something else", episode="e1")


@pytest.mark.both
def test_a_new_message_closes_a_failed_turn_and_keeps_its_message(mind, model):
    model.script(RuntimeError("down"), "Back.")
    with pytest.raises(ModelError) as failure:
        mind.ask("The gate code is 4411")
    assert mind.trace(failure.value.episode).stop_reason == "model_error"
    mind.ask("Are you there?")
    assert "The gate code is 4411" in model.prompt
    assert [message.type for message in model.prompts[-1]] == ["system", "human"]
    assert mind.ask("The gate code is 4411", episode=failure.value.episode).outcome == "cancelled"


@pytest.mark.parametrize(
    ("message", "error"),
    [("", InvalidInput), (" \n", InvalidInput), (None, InvalidInput), ("é" * 500_001, InputTooLarge)],
    ids=["empty", "blank", "none", "large"],
)
def test_a_bad_message_is_refused_and_nothing_is_stored(mind, message, error):
    with pytest.raises(error):
        mind.ask(message)
    assert mind.memory.history() == []


def test_a_message_longer_than_the_context_is_stored_whole_and_shown_in_part(mind, model):
    message = "Opening words. " + "The ledger has many lines. " * 4000 + "What is the total?"
    reply = mind.ask(message)
    assert "shown only in part" in reply.warnings[0]
    assert "Opening words" in model.prompt
    assert model.prompt.endswith("What is the total?")
    assert mind.memory.history()[0].text == message
    assert "shown only in part" in mind.ask("And now?").warnings[0]


@pytest.mark.both
def test_odd_characters_are_stored_as_text(mind):
    mind.ask("nul \x00, half \ud83d, {braces}, 100%, \x01 1\x02 and '; DROP TABLE records; --", thread="a/b'c")
    assert mind.trace().message.startswith("nul \ufffd, half \ufffd, {braces}, 100%, \x01 1\x02")


def test_thinking_stays_out_of_the_reply_and_of_memory(mind, model):
    model.script("<think>secret musing</think>\nThe answer is 4.")
    events = list(mind.stream("2 + 2?", drafts=True))
    assert "".join(event.text for event in events[:-1]) == events[-1].text == "The answer is 4."
    assert "musing" not in str(mind.memory.history())


def test_an_empty_reply_is_sent_back_and_then_reported(mind, model):
    model.script("", "Here it is.")
    assert mind.ask("Well?").text == "Here it is."
    model.script("")
    with pytest.raises(ModelError, match="empty reply"):
        mind.ask("Well?")


@pytest.mark.both
async def test_async_gives_the_same_turn(mind, model):
    model.script("Hello to you.")
    assert (await mind.aask("My bike is red")).text == "Hello to you."
    events = [event async for event in mind.astream("What colour is my bike?", thread="b")]
    assert [type(event) for event in events] == [Token, Reply]
    assert "My bike is red" in model.prompt


@pytest.mark.both
def test_the_trace_renders_the_exact_prompt_after_a_restart(open_mind, model):
    with open_mind() as mind:
        mind.memory.ingest([{"text": 'The "blue" valve\nleaks at 3 bar \\ or so'}, {"text": "Lunch is at noon"}])
        mind.ask("I have been looking at the valves all day")
        reply = mind.ask("When does the blue valve leak?")
    trace = open_mind().trace(reply.episode)
    assert [message.text for message in trace.calls[0].prompt] == [message.text for message in model.prompts[-1]]
    assert list(trace.calls[0].tools) == model.tools[-1]
    assert trace.path == ["sense", "appraise", "attend", "act", "validate", "consolidate"]
    assert (trace.stop_reason, trace.self_state.focus) == ("answered", "librarian")
    assert trace.tokens > 0
    assert "valve" in trace.winners[1].bid.text


def test_a_specialist_of_ones_own_bids_and_a_failing_one_is_skipped(open_mind, model):
    def weather(view):
        return [Bid(text=f"It is raining on {view.user}")]

    def broken(view):
        raise KeyError("gone")

    mind = open_mind(user="ana", specialists=[broken, weather])
    mind.ask("Do I need a coat?")
    assert "It is raining on ana" in model.prompt
    assert "KeyError" in mind.trace().passes[0].failures["broken"]


def test_background_input_that_keeps_coming_stops_igniting_until_the_habit_fades(open_mind, model, clock):
    mind = open_mind(specialists=[lambda view: [Bid(text="The fridge hums", salience=0.6, background=True)]])

    def is_heard():
        mind.ask("Anything new?")
        return "fridge" in model.prompt

    assert [is_heard() for _ in range(4)] == [True, True, False, False]
    clock.advance(days=10)
    assert is_heard()


@pytest.mark.parametrize(
    ("section", "absent"),
    [("recall", "Biscuit"), ("self_state", "token budget"), ("rules", "bullet")],
)
def test_a_mechanism_can_be_switched_off(open_mind, model, section, absent):
    mind = open_mind(self_state={"always": True})
    mind.memory.ingest([{"text": "My dog is called Biscuit"}])
    mind.rules.add("Never use bullet points")
    mind.ask("What is my dog called?", thread="on")
    assert absent in model.prompt
    settings = {"self_state": {"always": True}}
    settings[section] = settings.get(section, {}) | {"enabled": False}
    open_mind(**settings).ask("What is my dog called?", thread="off")
    assert absent not in model.prompt
