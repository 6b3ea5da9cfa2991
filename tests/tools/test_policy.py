import json
import re

import pytest
from langchain_core.tools import StructuredTool

from support.saying import last_result
from wakeful import SettingsError, create_graph
from wakeful.cognition.types.limits import count_tokens
from wakeful.testing import call


def offered(model):
    return {tool["function"]["name"] for tool in model.tools[-1]}


@pytest.mark.parametrize("lists", ['deny = ["se*"]', 'allow = ["remember"]', 'allow = ["send"]\ndeny = ["send"]'])
async def test_a_tool_denied_in_the_config_is_neither_offered_nor_run_from_any_way_in(
    open_mind, make_sender, model, config, sent, lists
):
    config.write_text(f"[acting]\n{lists}")
    mind = open_mind(tools=[make_sender()], acting={"allow": ["*"], "deny": []})
    model.script(*[call("send", to="bo"), "No."] * 4)
    mind.ask("Go")
    await mind.for_user("bo").aask("Go")
    list(mind.stream("Go", drafts=True))
    create_graph(mind).invoke({"messages": ["Go"]})
    assert (sent, len(model.prompts)) == ([], 8)
    assert '"send"' not in json.dumps(model.tools)


def test_a_change_to_the_lists_reaches_a_running_mind(open_mind, model, config):
    config.write_text('[acting]\ndeny = ["web_fetch"]')
    mind = open_mind()
    config.write_text('[acting]\ndeny = ["write_note"]')
    mind.ask("Hello")
    assert offered(model) & {"web_fetch", "write_note"} == {"web_fetch"}


def test_the_hourly_cap_is_stored_and_moves_with_the_clock(open_mind, make_sender, model, clock, sent):
    def send_twice():
        model.script([call("send", to="bo"), call("send", to="cy"), call("search_memory", query="x")], "Done.")
        open_mind(tools=[make_sender()], acting={"actions_per_hour": 3}).ask("Go")
        return len(sent)

    assert [send_twice(), send_twice(), send_twice()] == [2, 3, 3]
    assert "cap of 3 actions an hour" in model.prompt
    clock.advance(minutes=61)
    assert send_twice() == 5


def head_tokens(model):
    return count_tokens(model.prompts[-1][0].text + json.dumps(model.tools[-1]))


def test_the_head_of_the_prompt_is_small_and_closed(open_mind, model, config):
    open_mind().ask("Hello")
    by_default = head_tokens(model)
    assert by_default < 2300
    config.write_text("[programs]\nshell = true\npython = true\n[web]\nddgs = true")
    open_mind().ask("Hello")
    assert offered(model) >= {"run_shell", "run_python", "web_fetch", "web_search", "read_note", "write_note"}
    assert all(tool["function"]["parameters"]["additionalProperties"] is False for tool in model.tools[-1])
    assert head_tokens(model) - by_default < 220


def test_only_the_config_file_turns_programs_on(open_mind, model, monkeypatch):
    open_mind().ask("Hello")
    assert not offered(model) & {"run_shell", "run_python"}
    with pytest.raises(SettingsError, match=r"config\.toml"):
        open_mind(programs={"shell": True})
    for name, value in [
        ("WAKEFUL_PROGRAMS__SHELL", "true"),
        ("wakeful_programs", '{"python": true}'),
        ("WAKEFUL_MCP", "{}"),
    ]:
        with monkeypatch.context() as patch:
            patch.setenv(name, value)
            with pytest.raises(SettingsError, match=r"config\.toml"):
                open_mind()


@pytest.fixture
def gauge():
    """A tool whose outputs the test queues up."""
    outputs = []

    def gauge() -> str:
        """Read the gauge."""
        return outputs.pop(0)

    return lambda *queued, **metadata: outputs.extend(queued) or StructuredTool.from_function(gauge, metadata=metadata)


def read(mind, model):
    model.script(call("gauge"), "Read.")
    return mind.trace(mind.ask("Read the gauge").episode)


def test_the_expectation_is_stored_before_the_call(open_mind, model):
    seen = []

    def gauge() -> str:
        """Read the gauge."""
        seen.append(mind.actions.list()[0])
        return "ok"

    mind = open_mind(tools=[gauge])
    for _ in range(3):
        read(mind, model)
    assert [(a.expected, a.probability, a.met) for a in seen] == [("it succeeds", p, None) for p in (0.5, 0.667, 0.75)]


@pytest.mark.parametrize(
    "expect", ["bar (", r"\d bar", re.compile("BAR", re.IGNORECASE), {"type": "string"}, lambda text: "3" in text]
)
def test_a_miss_opens_a_conflict_that_outlasts_the_episode_until_the_next_hit(open_mind, gauge, model, expect):
    mind = open_mind(tools=[gauge("steam", '"3 bar (ok)"', expect=expect)])
    missed = read(mind, model).self_state
    assert (missed.prediction_error, missed.conflicts) == (0.5, 1)
    open_mind().ask("Anything else?", thread="later")
    assert "Conflict: The last call of gauge missed" in model.prompt
    hit = read(mind, model).self_state
    assert (hit.prediction_error, hit.conflicts) == (0.25, 0)


def test_a_tool_that_fails_three_times_stays_listed_but_rests(open_mind, gauge, model, clock):
    mind = open_mind(tools=[gauge()])
    assert [read(mind, model).self_state.limitations for _ in range(3)] == [(), (), ("gauge",)]
    gauge("3 bar")
    read(mind, model)
    assert "gauge failed three times running" in model.prompt
    assert "resting" in last_result(model).text
    assert "gauge" in offered(model)
    clock.advance(minutes=11)
    assert read(mind, model).self_state.limitations == ()


def test_prediction_can_be_switched_off(open_mind, gauge, model):
    mind = open_mind(tools=[gauge()], acting={"predict": False})
    assert [read(mind, model).tools[0].result.status for _ in range(4)] == ["failed"] * 4
    assert mind.trace().self_state.conflicts == 0
