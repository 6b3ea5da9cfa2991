"""Data that release 0086772 wrote by running `program.py`. The files are never made again: a release adds its own."""

import json
from pathlib import Path
from zipfile import ZipFile

import pytest
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.types import Command

from released.program import Program, holdings
from wakeful import restore
from wakeful.testing import call

DATA = Path(__file__).with_name("data") / "0086772"


@pytest.fixture(params=["home", "backup", "dump"])
def program(request, tmp_path):
    """The program, started again two hours later on the old home, or on a new one made from its backup or dump."""
    with ZipFile(DATA / "files.zip") as archive:
        archive.extractall(tmp_path)
    if request.param == "backup":
        restore(tmp_path / "backup.zip", tmp_path / "backup")
    program = Program(tmp_path / request.param)
    program.clock.advance(hours=2)
    program.model.script("Done.")
    with program.mind as mind:
        if request.param == "dump":
            mind.db.load(tmp_path / "dump.jsonl")
        yield program
        assert mind.db.check() == []


@pytest.fixture
def saver(program, tmp_path):
    with SqliteSaver.from_conn_string(str(tmp_path / "host.db")) as opened:
        yield opened


def assert_one_prompt(program, message, *rounds, instructions=""):
    """The model was called once, and was shown the message, then each round's calls with their results.

    A round is a dict from a call, such as "send ana", to a part of its result.
    """
    ((system, *rest),) = program.model.prompts
    assert instructions in system.text
    first_call = next(at for at, each in enumerate(rest) if getattr(each, "tool_calls", None))
    assert message in rest[first_call - 1].text
    results = {each.tool_call_id: each.text for each in rest if each.type == "tool"}
    shown = [
        {" ".join([made["name"], *made["args"].values()]): results.pop(made["id"]) for made in each.tool_calls}
        for each in rest[first_call:]
        if each.type == "ai"
    ]
    assert ([list(calls) for calls in shown], results) == ([list(calls) for calls in rounds], {})
    for calls, expected in zip(shown, rounds, strict=True):
        for name, part in expected.items():
            assert part in calls[name]


def said(mind, thread="main"):
    return [record.text for record in mind.memory.history(thread)]


def test_ordinary_holdings_read_as_they_did(program):
    assert holdings(program.mind) == json.loads((DATA / "holdings.json").read_text(encoding="utf-8"))


def test_rules_timers_and_erasures_still_take_effect(program):
    mind = program.mind
    program.model.script("Osprey.", "word " * 31, "A bird.")
    assert mind.ask("Which one?").text == "A bird."
    assert mind.memory.ingest([{"id": "erased", "text": "The safe opens with 4471"}]).added == 0
    mind.pause()
    program.clock.advance(hours=8)
    assert [notice.text for notice in mind.tick()] == ["Water the fern", "Put the bins out"]


def test_a_waiting_call_runs_when_it_is_approved(program):
    mind = program.mind.for_user("waiting")
    (approval,) = mind.approvals.list()
    assert [mind.approve(approval.id).text for _ in range(2)] == ["Done.", "Done."]
    assert program.effects == ["pay ana"]
    assert_one_prompt(program, "Pay Ana", {"pay ana": "Paid ana."})
    assert said(mind) == ["Pay Ana", "Done."]


def test_a_waiting_call_does_not_run_when_it_is_rejected(program):
    mind = program.mind.for_user("waiting")
    assert mind.reject(mind.approvals.list()[0].id).text == "Done."
    assert program.effects == []
    assert_one_prompt(program, "Pay Ana", {"pay ana": "rejected"})


def test_a_waiting_call_still_waits_after_a_heartbeat_and_when_asked_again(program):
    mind = program.mind.for_user("waiting")
    (approval,) = mind.approvals.list()
    mind.tick()
    assert mind.ask("Pay Ana", episode="turn").approval.id == approval.id
    assert (program.effects, program.model.prompts) == ([], [])


def test_a_call_that_waits_in_the_second_round_does_not_repeat_the_first(program):
    mind = program.mind.for_user("second-round")
    assert mind.approve(mind.approvals.list()[0].id).text == "Done."
    assert program.effects == ["pay bo"]
    assert_one_prompt(program, "Invoice Ana, then pay Bo", {"send ana": "Sent to ana."}, {"pay bo": "Paid bo."})
    assert [event.call.name for event in mind.trace("turn").tools] == ["send", "pay"]


def test_a_new_message_closes_a_waiting_turn_and_the_model_is_told_what_ran(program):
    mind = program.mind.for_user("second-round")
    mind.ask("Never mind")
    assert (program.effects, mind.approvals.list()) == ([], [])
    assert mind.reply("turn").outcome == "cancelled"
    assert "send: ok; pay: not run" in program.model.prompt


def test_a_waiting_turn_keeps_its_system_message_and_its_taint(program):
    mind = program.mind.for_user("tainted")
    program.model.script(call("send", to="eve"), "Done.")
    next_approval = mind.approve(mind.approvals.list()[0].id).approval
    rounds = {"read_mail": "<untrusted>"}, {"pay roofer": "Paid roofer."}
    assert_one_prompt(program, "Pay what is due", *rounds, instructions="Answer like a butler.")
    assert next_approval.tool == "send"  # which needs no approval in a turn that is not tainted
    assert mind.reject(next_approval.id).text == "Done."
    assert program.effects == ["pay roofer"]
    assert mind.memory.history()[-1].trust == "untrusted"


@pytest.mark.parametrize("by", ["asking again", "a heartbeat"])
def test_a_turn_whose_model_failed_goes_on_after_its_call(program, by):
    mind = program.mind.for_user("failed")
    answers = [mind.ask("Invoice Ana", episode="turn")] if by == "asking again" else mind.tick()
    assert [answer.text for answer in answers] == ["Done."]
    assert program.effects == []
    assert_one_prompt(program, "Invoice Ana", {"send ana": "Sent to ana."})
    assert mind.status().unfinished == []


@pytest.mark.parametrize("by", ["asking again", "a heartbeat"])
def test_a_turn_killed_in_a_call_runs_only_the_calls_that_had_not_begun(program, by):
    mind = program.mind.for_user("killed")
    mind.ask("Invoice all three", episode="turn") if by == "asking again" else mind.tick()
    assert said(mind)[:2] == ["Invoice all three", "Done."]
    assert program.effects == ["send cy"]
    calls = {"send ana": "Sent to ana.", "send bo": "Outcome unknown", "send cy": "Sent to cy."}
    assert_one_prompt(program, "Invoice all three", calls)
    assert [action.arguments for action in mind.actions.unknown()] == [{"to": "bo"}]


def test_the_scheduler_finds_an_earlier_releases_users_due(program):
    runtime = program.mind.runtime
    assert "goal" in [due.user for due in runtime.home.agenda.until(runtime.now()) if not due.is_timer]


def test_a_heartbeat_finishes_an_episode_about_a_goal(program):
    mind = program.mind.for_user("goal")
    program.model.script(["Ana has paid.", call("note_progress", note="All is paid", done=True)])
    mind.tick()
    assert program.effects == []
    assert_one_prompt(program, "Collect the unpaid invoices", {"send ana": "Sent to ana."})
    assert [goal.status for goal in mind.goals.list(ended=True)] == ["done"]
    assert mind.status().unfinished == []


def test_erasing_a_goal_takes_its_episodes(program):
    mind = program.mind.for_user("goal")
    assert len(mind.episodes.list()) == 3
    mind.memory.erase(ids=[mind.memory.history()[0].id])  # the message in which the goal was adopted
    mind.tick()
    assert (mind.goals.list(ended=True), mind.status().unfinished) == ([], [])
    assert (program.effects, program.model.prompts) == ([], [])
    left = mind.db.dump("left.jsonl").path.read_text(encoding="utf-8")
    assert [text for text in ("unpaid invoices", "Ana owes us", "Listed the debtors") if text in left] == []


def test_a_heartbeat_finishes_an_episode_about_events_and_they_are_not_looked_at_again(program):
    mind = program.mind.for_user("events")
    assert [notice.text for notice in mind.tick()] == ["Done."]
    assert mind.tick() == []
    assert program.effects == []
    assert_one_prompt(program, "Order 88 has shipped", {"send ana": "Sent to ana."})


@pytest.mark.parametrize("kind", ["subgraph", "top-graph", "agent"])
def test_a_run_paused_in_a_hosts_checkpointer_resumes(program, saver, kind):
    user = f"paused-{kind}"
    graph, config = program.host(kind, user, saver)
    assert graph.invoke(Command(resume="yes"), config)["messages"][-1].text == "Done."
    assert program.effects == ["pay bo"]
    assert_one_prompt(program, "Invoice Ana, then pay Bo", {"send ana": "Sent to ana."}, {"pay bo": "Paid bo."})
    assert "Answer like a butler." in program.model.prompt
    assert said(program.mind.for_user(user), user) == ["Invoice Ana, then pay Bo", "Done."]
    assert graph.invoke({"messages": ["Thanks"]}, config)["messages"][-2].text == "Thanks"


@pytest.mark.parametrize("kind", ["subgraph", "top-graph"])
def test_a_hosts_run_that_failed_at_the_model_continues(program, saver, kind):
    user = f"failed-{kind}"
    graph, config = program.host(kind, user, saver)
    assert graph.invoke(None, config)["messages"][-1].text == "Done."
    assert program.effects == []
    assert_one_prompt(program, "Invoice Ana", {"send ana": "Sent to ana."}, instructions="Answer like a butler.")
    assert said(program.mind.for_user(user), user) == ["Invoice Ana", "Done."]
