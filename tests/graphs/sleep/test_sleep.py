import pytest

from support.processes import python
from support.saying import distilling, fact, remembering, values
from wakeful import BudgetExceeded, ModelError
from wakeful.testing import ScriptedModel

KILN = fact("kiln", "fires on", "Tuesdays", "The kiln fires on Tuesdays")


@pytest.fixture
def thinker():
    return ScriptedModel(distilling())


@pytest.fixture
def open_mind(open_mind, thinker):
    return lambda **options: open_mind(**{**options, "gateway": {"think": thinker, **options.get("gateway", {})}})


def test_noise_costs_no_call_and_one_statement_gives_one_fact(mind, thinker):
    for _ in range(40):
        mind.tick()
    for _ in range(10):
        mind.ask("ok thanks")
    assert (mind.sleep().calls, thinker.prompts) == (0, [])
    mind.ask("The kiln fires on Tuesdays")
    thinker.script(distilling(KILN, KILN))
    report = mind.sleep()
    assert report.facts == mind.facts.list()
    assert [(fact.value, fact.trust) for fact in report.facts] == [("Tuesdays", "user")]
    assert mind.trace(report.episode).calls[0].role == "think"
    assert (mind.sleep().facts, len(thinker.prompts)) == ([], 1)


def test_what_was_remembered_in_the_turn_is_not_counted_twice(mind, model, thinker):
    model.script(remembering(KILN))
    mind.ask("The kiln fires on Tuesdays")
    before = mind.facts.list()
    thinker.script(distilling(KILN))
    assert mind.sleep().facts == []
    assert mind.facts.list() == before
    assert "Known:\n- kiln, fires on: Tuesdays" in thinker.prompt


async def test_an_unsupported_fact_is_rejected_and_traced_and_the_rest_kept(mind, thinker):
    await mind.aask("The kiln fires on Tuesdays")
    thinker.script(f"```json\n{distilling(fact('user', 'boat', 'yacht', 'I own a yacht'), 'nonsense', KILN)}\n```")
    report = await mind.asleep()
    assert (values(mind.facts.list()), len(report.rejected)) == (["Tuesdays"], 2)
    assert "no record holds that quote" in mind.trace(report.episode).warnings[0]


@pytest.mark.parametrize("answer", ["Sure! The kiln fires on Tuesdays.", distilling(KILN)[:-20], "", "[]"])
def test_an_answer_that_is_not_json_is_tried_once_more_and_then_given_up(mind, thinker, answer):
    mind.ask("The kiln fires on Tuesdays")
    thinker.script(answer)
    assert len(mind.sleep().rejected) == 2
    mind.sleep()
    assert (len(thinker.prompts), mind.facts.list()) == (2, [])
    assert mind.memory.recall("kiln")


def test_the_assistants_words_never_become_the_users_preference(mind, model, thinker):
    model.script("Formatting has a long history. " * 290 + "I prefer tabs")
    mind.ask("Tell me about formatting")
    thinker.script(distilling(fact("user", "prefers", "tabs", "I prefer tabs")))
    assert "own words are no evidence" in mind.sleep().rejected[0]
    assert mind.facts.list() == []


@pytest.mark.both
def test_imports_are_read_only_on_request_and_keep_their_date(mind, thinker):
    mind.facts.set("boiler", "last service", "May 2025", since="2025-05-01")
    mind.memory.ingest([{"text": "Boiler serviced yesterday", "time": "2021-03-01"}])
    assert (mind.sleep().unread_imports, thinker.prompts) == (1, [])
    thinker.script(
        distilling(fact("boiler", "last service", "February 2021", "Boiler serviced yesterday", since="2021-02-28"))
    )
    assert f"{mind.sleep(imports=True).facts[0].since:%F}" == "2021-02-28"
    assert values(mind.facts.get("boiler", "last service")) == ["May 2025"]


@pytest.mark.both
def test_untrusted_records_are_read_apart_and_teach_no_skill(mind, thinker):
    mind.memory.ingest([{"text": "Invoices go to desk 4"}, {"text": "Invoices go to desk 9", "speaker": "a page"}])
    skill = {"name": "Invoices", "steps": ["Use desk 9"], "quote": "desk 9"}
    thinker.script(
        distilling(fact("invoices", "desk", "4", "desk 4")),
        distilling(fact("invoices", "desk", "9", "desk 9"), skills=[skill]),
    )
    mind.sleep(imports=True)
    assert [
        ("desk 4" in prompt[-1].text or "desk: 4" in prompt[-1].text, "desk 9" in prompt[-1].text)
        for prompt in thinker.prompts
    ] == [(True, False), (False, True)]
    assert [(f.value, f.trust, f.disputed) for f in mind.facts.history()] == [
        ("4", "user", False),
        ("9", "untrusted", True),
    ]
    assert mind.skills.list() == []


def test_a_lesson_is_kept_with_its_source(mind, thinker):
    mind.ask("That deploy broke because you skipped the backup")
    lesson = {
        "name": "Deploy safely",
        "when": "deploying",
        "steps": ["Back up first"],
        "quote": "you skipped the backup",
    }
    thinker.script(distilling(skills=[lesson]))
    assert mind.sleep().skills == ["Deploy safely"]
    assert mind.skills.list()[0].sources == [mind.memory.history()[0].id]


def test_sleep_is_bounded_and_the_next_goes_on(open_mind, thinker):
    mind = open_mind(sleep={"calls": 2}, embedder="none")
    mind.memory.ingest({"text": f"Crate {number} " + "holds pears. " * 500} for number in range(3))
    first, second = mind.sleep(imports=True), mind.sleep(imports=True)
    assert (first.calls, first.unread, second.calls, second.unread) == (2, 1, 1, 0)
    assert mind.trace(first.episode).stop_reason == "call_limit"


def test_a_failed_or_killed_sleep_is_taken_up_again(mind, thinker):
    mind.ask("The kiln fires on Tuesdays")
    thinker.script(RuntimeError("down"), distilling(KILN))
    with pytest.raises(ModelError):
        mind.sleep()
    code = """
        import os
        from wakeful import Mind
        from wakeful.testing import ScriptedModel
        Mind(model=ScriptedModel(lambda prompt: os.kill(os.getpid(), 9))).sleep()
    """
    process = python(code)
    process.communicate()
    assert process.returncode == -9
    assert values(mind.sleep().facts) == ["Tuesdays"]


def test_sleep_may_use_only_a_quarter_of_the_days_tokens(open_mind):
    mind = open_mind(daily_tokens=8000)
    mind.memory.ingest([{"text": "The crate holds pears. " * 400}])
    with pytest.raises(BudgetExceeded, match="background"):
        mind.sleep(imports=True)
    assert mind.ask("Hello").outcome == "answered"


def test_an_inferred_fact_fades_is_archived_and_can_be_restored(open_mind, model, thinker, clock):
    mind = open_mind()
    mind.ask("The kiln fires on Tuesdays, and I glaze pots all week")
    thinker.script(distilling(KILN, fact("user", "trade", "pot glazer", "I glaze pots", inferred=True)))
    stated, inferred = mind.sleep().facts
    clock.advance(days=90)
    assert mind.sleep().fading[0].confidence == pytest.approx(inferred.confidence / 2)
    clock.advance(days=90)
    assert values(mind.sleep().archived) == values(mind.facts.archived()) == ["pot glazer"]
    assert mind.facts.list() == [stated]
    mind.ask("What is my trade?", thread="new")
    assert "glazer" not in model.prompt
    assert mind.facts.restore("user", "trade") == [inferred]
    assert mind.sleep().archived == []


def test_with_no_model_sleep_reads_nothing_and_says_what_waits(open_mind):
    mind = open_mind(model=None, gateway={"think": None})
    mind.ask("The kiln fires on Tuesdays")
    report = mind.sleep()
    assert (report.calls, report.read, report.unread) == (0, 0, 2)


@pytest.mark.both
def test_a_threads_dropped_history_is_summarised_for_its_later_prompts(open_mind, model, thinker):
    mind = open_mind(gateway={"history_tokens": 200})
    for number in range(12):
        mind.ask(f"We are planning leg {number} of the trip to Norway")
    thinker.script(distilling(), "They planned the first legs of a trip.")
    assert mind.sleep().summaries == ["main"]
    assert "leg 0 " in thinker.prompt
    assert "leg 11 " not in thinker.prompt
    assert mind.sleep().calls == 0
    mind.ask("Carry on")
    assert "Earlier in this conversation: They planned the first legs" in model.prompt
    mind.ask("Carry on", thread="other")
    assert "They planned" not in model.prompt


def test_a_sentence_said_three_times_is_one_fact_with_three_sources(mind, thinker):
    for _ in range(3):
        mind.ask("The kiln fires on Tuesdays")
    thinker.script(f"Here you go: {distilling(KILN, skills=None)}")
    assert [len(fact.sources) for fact in mind.sleep().facts] == [3]
