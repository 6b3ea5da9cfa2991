"""Cancelling and pausing work that is under way, and the status of a mind that cannot work."""

import pytest

from support.processes import python
from support.saying import distilling
from support.slow_models import Held
from wakeful import ModelError
from wakeful.testing import call
from wakeful.tools.threads import start

pytestmark = pytest.mark.usefixtures("keywords_only")


@pytest.mark.both
@pytest.mark.parametrize(("deliberate", "before"), [(False, []), (True, ["A plan."])])
def test_a_cancel_ends_a_hung_call_and_the_trace_has_all_that_was_charged(mind, model, deliberate, before):
    with Held() as hung:
        model.script(*before, hung)
        turn = start(lambda: mind.ask("Are you there?", deliberate=deliberate))
        assert hung.asked.wait(30)
        assert mind.cancel(thread="another") == []
        (episode,) = mind.cancel(thread="main")
        assert turn.result(30).outcome == "cancelled"
    assert mind.trace(episode).tokens == mind.status().tokens_today > 0
    assert mind.status().problems == ()


def test_the_trace_of_a_killed_turn_has_its_call(mind):
    code = """
        import wakeful, wakeful.testing
        wakeful.Mind(model=wakeful.testing.ScriptedModel(lambda _: input("asked\\n"))).ask("Hello", episode="e")
    """
    with python(code) as process:
        process.stdout.readline()
        process.kill()
    (sent,) = mind.trace("e").calls
    assert (sent.response, sent.input_tokens > 0) == (None, True)


def test_retiring_a_goal_rejects_the_call_that_its_work_waits_on(open_mind, model, make_sender):
    mind = open_mind(tools=[make_sender(approval=True)])
    model.script(call("send", to="bo"))
    goal = mind.goals.add("Greet Bo")
    mind.tick()
    mind.goals.retire(goal.id)
    assert (mind.approvals.list(), [each.tool for each in mind.approvals.rejected()]) == ([], ["send"])


def test_a_job_that_meets_a_pause_goes_on_after_it_and_calls_its_tool_once(open_mind, model, make_sender, sent):
    mind = open_mind(tools=[make_sender()])
    model.script(lambda _: mind.pause() or call("send", to="bo"), "It is sent.")
    mind.timers.run_now(mind.timers.add("Greet Bo", every="1 day", run=True).id)
    mind.tick()
    assert (sent, mind.trace().stop_reason) == ([], "paused")
    mind.resume()
    assert [notice.text for notice in mind.tick()] == ["It is sent."]
    assert sent == ["bo"]


def test_a_job_that_is_paused_while_it_runs_stops_but_can_be_run_by_hand(open_mind, model, make_sender, sent):
    mind = open_mind(tools=[make_sender()])
    job = mind.timers.run_now(mind.timers.add("Greet Bo", every="1 day", run=True).id)
    model.script(lambda _: mind.timers.pause(job.id) and call("send", to="bo"), "Hello.")
    (notice,) = [*mind.tick(), *mind.tick()]
    assert (sent, "It was paused." in notice.text) == ([], True)
    mind.timers.run_now(job.id)
    assert [notice.text for notice in mind.tick()] == ["Hello."]


def test_a_job_that_is_cancelled_while_it_runs_does_nothing_more(open_mind, model, make_sender, sent):
    mind = open_mind(tools=[make_sender()])
    job = mind.timers.run_now(mind.timers.add("Greet Bo", every="1 day", run=True).id)
    model.script(lambda _: mind.timers.cancel(job.id) or call("send", to="bo"), "It is sent.")
    assert (mind.tick(), mind.tick(), sent) == ([], [], [])


def test_a_pause_stops_the_nights_sleep_but_not_one_that_is_asked_for(mind, model, clock):
    for number in range(4):
        mind.ask(f"Note {number}: " + "the kiln is hot and the clay is wet. " * 200, f"thread {number}")
    clock.advance(days=1)
    before = len(model.prompts)
    model.script(lambda _: mind.pause() or distilling())
    mind.tick()
    assert len(model.prompts) == before + 1
    assert mind.sleep().read > 0


@pytest.mark.both
def test_an_answer_ends_the_outage_and_the_back_off(mind, model):
    model.script(RuntimeError("My secret words are wrong"))
    mind.goals.add("Move house")
    mind.tick()
    (problem,) = mind.status().problems
    assert ("failed" in problem, "secret" in problem, mind.for_user("bo").status().problems) == (True, False, ())
    with pytest.raises(ModelError):
        mind.ask("Are you there?")
    model.script("Here.", "SILENT")
    mind.ask("And now?")
    mind.tick()
    assert (mind.status().problems, mind.status().unfinished) == ((), [])
