import threading

import pytest
from langchain_core.tools import tool

from support.processes import python
from support.saying import last_result
from wakeful import InvalidInput, ModelError
from wakeful.cognition.types.frozen import Frozen
from wakeful.testing import call
from wakeful.tools.base import builtin


@pytest.fixture
def counted():
    return []


@pytest.fixture
def count(counted):
    @tool
    def count(by: int = 1) -> str:
        """Count."""
        counted.append(by)
        return f"counted {by}"

    return count


def test_a_tools_result_goes_round_the_cycle(open_mind, model, count):
    mind = open_mind(tools=[count])
    model.script(["Let me count.", call("count", by=2)], "Done.")
    assert mind.ask("Count by two").text == "Done."
    assert last_result(model).text == "counted 2"
    assert mind.trace().path.count("sense") == 2
    assert model.prompts[1][: len(model.prompts[0])] == model.prompts[0]


async def test_sync_and_async_tools_serve_both_kinds_of_turn(open_mind, model):
    async def later(name: str) -> str:
        """Greet later."""
        return f"later {name}"

    def now(name: str) -> dict:
        """Greet now."""
        return {"now": name}

    mind = open_mind(tools=[later, now])
    steps = [call("later", name="Bo"), call("now", name="Bo")], "Done."
    model.script(*steps, *steps)
    for reply in (mind.ask("Go"), await mind.aask("Go")):
        assert [event.result.text for event in mind.trace(reply.episode).tools] == ["later Bo", '{"now": "Bo"}']


@pytest.mark.parametrize(
    ("made", "told"),
    [
        (call("missing"), "There is no tool missing"),
        (call("count", by="many"), "by: Input should be a valid integer"),
        (call("count", user="bo"), "takes no argument user"),
        (call("ask_user"), "question: Field required"),
        (call("explode"), "ZeroDivisionError"),
        (call("hang"), "Outcome unknown"),
        (call("flood"), "characters left out"),
    ],
)
def test_a_bad_call_becomes_a_result_that_the_model_can_read(open_mind, model, count, counted, made, told):
    release = threading.Event()
    troubles = {"explode": lambda: 1 / 0, "hang": release.wait, "flood": lambda: "x" * 5_000_000}
    tools = [tool(name, description=name)(lambda: troubles[made.tool_calls[0]["name"]]()) for name in troubles]
    model.script(made, "Sorry.")
    assert open_mind(tools=[count, *tools], acting={"timeout": 2}).ask("Go").text == "Sorry."
    release.set()
    assert told in last_result(model).text
    assert len(last_result(model).text) < 10_000
    assert counted == []


def test_a_model_that_never_stops_calling_is_stopped(open_mind, model, count, counted):
    mind = open_mind(tools=[count], acting={"passes": 3})
    model.script(call("count"))
    assert mind.ask("Go").outcome == "refused"
    assert (len(counted), mind.trace().stop_reason) == (3, "pass_limit")
    assert "used all your tool calls" in model.prompt


def test_tools_can_be_switched_off(open_mind, model, count, counted):
    model.script(call("count"), "No tools.")
    open_mind(tools=[count], acting={"enabled": False}).ask("Go")
    assert (model.tools, counted) == ([[], []], [])


def test_two_tools_of_one_name_are_refused(open_mind, count):
    with pytest.raises(InvalidInput, match="more than one tool called count"):
        open_mind(tools=[count, count])


def test_ask_user_and_refuse_end_the_turn(mind, model):
    model.script(call("ask_user", question="Which room?"), call("refuse", reason="That would hurt someone."))
    asked, refused = mind.ask("Book it"), mind.ask("Do harm")
    assert (asked.outcome, asked.text) == ("asked", "Which room?")
    assert (refused.outcome, refused.text) == ("refused", "That would hurt someone.")
    assert len(model.prompts) == 2


@pytest.mark.both
def test_search_memory_finds_what_the_workspace_lacked(mind, model):
    mind.memory.ingest([{"id": "m1", "text": "The locker code is 4411", "time": "2025-02-03"}])
    model.script(call("search_memory", query="locker code"), "4411")
    reply = mind.ask("Go on then")
    assert "2025-02-03 00:00, id m1] The locker code is 4411" in last_result(model).text
    assert "m1" in [source.id for source in reply.sources]


def test_introspect_reads_the_real_trace(mind, model):
    mind.memory.ingest([{"text": "Stand-up is in room B"}])
    model.script("It is in room B, of course.", "Room B.", call("introspect"), "From memory.")
    mind.ask("Where is stand-up? Keep it under 4 words.")
    mind.ask("Why did you say that?")
    account = last_result(model).text
    assert "Stand-up is in room B" in account
    assert "Draft 1 failed: it has 7 words" in account


@pytest.mark.both
def test_finishing_a_failed_turn_does_not_run_its_tool_again(open_mind, model, count, counted):
    model.script(call("count"), RuntimeError("down"), "Done.")
    with pytest.raises(ModelError):
        open_mind(tools=[count]).ask("Go", episode="e1")
    assert open_mind(tools=[count]).ask("Go", episode="e1").text == "Done."
    assert counted == [1]
    assert last_result(model).text == "counted 1"


KILLED_IN_A_TOOL = """
    import os
    from wakeful import Mind
    from wakeful.testing import ScriptedModel, call
    def count(by: int = 1):
        "Count."
        os.kill(os.getpid(), 9)
    Mind(model=ScriptedModel([call("count"), call("count", by=2)]), tools=[count]).ask("Go", episode="e1")
"""


@pytest.mark.both
def test_a_call_cut_short_by_a_kill_is_unknown_and_never_run_again(open_mind, model, count, counted):
    python(KILLED_IN_A_TOOL).communicate()
    mind = open_mind(tools=[count])
    assert mind.ask("Go", episode="e1").outcome == "answered"
    assert [event.result.status for event in mind.trace("e1").tools] == ["unknown", "ok"]
    assert counted == [2]


def test_a_new_message_after_a_kill_gives_every_call_a_result(open_mind, model, count, counted):
    python(KILLED_IN_A_TOOL).communicate()
    mind = open_mind(tools=[count])
    assert mind.ask("hello").outcome == "answered"
    assert [event.result.status for event in mind.trace("e1").tools] == ["unknown", "not_run"]
    assert "count: unknown; count: not run" in model.prompt
    assert counted == []


@pytest.mark.parametrize(
    ("output", "shown"),
    [(["ana", "bo"], '["ana", "bo"]'), ([{"type": "file", "name": "a"}], '[{"type": "file", "name": "a"}]')],
)
def test_a_list_reaches_the_model_whole(open_mind, model, output, shown):
    model.script(call("listing"), "Done.")
    open_mind(tools=[tool("listing", description="List.")(lambda: output)]).ask("Go")
    assert last_result(model).text == shown


def test_a_builtin_tool_keeps_an_argument_that_is_named_like_a_bound():
    class Search(Frozen):
        pattern: str
        maximum: int = 5

    shown = builtin(Search)(lambda arguments, situation: None).schema["function"]["parameters"]["properties"]
    assert shown == {"pattern": {"type": "string"}, "maximum": {"type": "integer"}}


def test_forget_finds_a_turn_whose_id_begins_with_that_of_its_own(mind, model):
    mind.ask("The surgery is on Monday", episode="chat-10")
    model.script(call("forget", text="surgery"), "Approve it, and it goes.")
    mind.ask("Forget the surgery", episode="chat-1")
    assert [proposal.tool for proposal in mind.approvals.list()] == ["forget"]
