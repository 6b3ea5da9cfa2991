import os
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import Command

from support.processes import python
from support.saying import last_result
from support.servers import sql
from wakeful import InvalidInput, ModelError, NotFound, create_graph
from wakeful.testing import call

pytestmark = pytest.mark.both


@pytest.fixture
def reopen(open_mind, make_sender, model):
    model.script(call("send", to="bo", text="Hi"), "Done.")
    return lambda **options: open_mind(tools=[make_sender(approval=True)], **options)


@pytest.fixture
def mind(reopen):
    return reopen()


def checkpoints(mind):
    return list(mind.runtime.checkpoints.list(None))


def test_an_approval_shows_the_exact_call_and_survives_a_restart(reopen, model, sent):
    with reopen() as mind:
        waiting = mind.ask("Greet Bo")
    assert (waiting.outcome, waiting.approval.tool, waiting.approval.arguments) == (
        "awaiting_approval",
        "send",
        {"to": "bo", "text": "Hi"},
    )
    mind = reopen()
    assert mind.approvals.list() == [waiting.approval]
    assert mind.ask("Greet Bo", episode=waiting.episode).approval == waiting.approval
    assert (sent, mind.trace().stop_reason) == ([], "awaiting_approval")
    reply = mind.approve(waiting.approval.id)
    assert (reply.text, sent, len(model.prompts)) == ("Done.", ["bo"], 2)
    assert (mind.approve(waiting.approval.id), sent) == (reply, ["bo"])
    assert (mind.approvals.list(), checkpoints(mind)) == ([], [])


def test_an_approval_needs_no_checkpoint(reopen, home, sent, backend):
    with reopen() as mind:
        waiting = mind.ask("Greet Bo")
    if backend == "sqlite":
        (home / "checkpoints.db").unlink()
    else:
        assert sql(os.environ["WAKEFUL_DATABASE_URL"], "DELETE FROM checkpoints RETURNING thread_id")
    assert (reopen().approve(waiting.approval.id).text, sent) == ("Done.", ["bo"])


async def test_each_call_gets_its_own_answer(mind, model, sent):
    model.script([call("send", to=name) for name in ("ana", "bo", "cy")], "Done.")
    reply = await mind.aask("Greet them")
    reply = await mind.aapprove(reply.approval.id)
    assert (reply.approval.arguments, sent) == ({"to": "bo"}, [])
    reply = await mind.aapprove((await mind.areject(reply.approval.id)).approval.id)
    assert (reply.outcome, sent) == ("answered", ["ana", "cy"])
    assert "the user rejected this call" in model.prompt


def test_a_new_message_rejects_the_threads_pending_approval(mind, model, sent):
    waiting = mind.ask("Greet Bo")
    mind.ask("Something else", thread="other")
    assert mind.approvals.list()
    assert mind.ask("Never mind").outcome == "answered"
    assert "send: not run" in model.prompt
    with pytest.raises(InvalidInput, match="already rejected"):
        mind.approve(waiting.approval.id)
    assert (sent, checkpoints(mind)) == ([], [])


def test_another_user_can_neither_see_nor_answer_it(mind):
    waiting = mind.ask("Greet Bo")
    assert mind.for_user("bo").approvals.list() == []
    with pytest.raises(NotFound):
        mind.for_user("bo").approve(waiting.approval.id)


def test_two_approvals_at_once_run_the_call_once(mind, reopen, model, sent):
    waiting = mind.ask("Greet Bo")
    with ThreadPoolExecutor(2) as pool:
        replies = list(pool.map(lambda each: each.approve(waiting.approval.id), [mind, reopen()]))
    assert ([reply.text for reply in replies], sent) == (["Done.", "Done."], ["bo"])


def test_approving_again_finishes_a_turn_that_failed_after_the_call(mind, model, sent):
    waiting = mind.ask("Greet Bo")
    model.script(RuntimeError("down"), "Done.")
    with pytest.raises(ModelError):
        mind.approve(waiting.approval.id)
    assert (mind.approve(waiting.approval.id).text, sent) == ("Done.", ["bo"])


def test_a_tool_that_is_denied_while_it_waits_is_not_run(mind, config, sent):
    waiting = mind.ask("Greet Bo")
    config.write_text('[acting]\ndeny = ["send"]')
    mind.approve(waiting.approval.id)
    assert sent == []


@pytest.mark.parametrize(
    ("answer", "runs"), [("yes", True), (True, True), ({"type": "approve"}, True), ("no", False), ("maybe", False)]
)
def test_a_host_answers_by_resuming_its_interrupt(mind, sent, answer, runs):
    graph = (
        StateGraph(MessagesState).add_node("mind", create_graph(mind)).add_edge(START, "mind").compile(InMemorySaver())
    )
    config = {"configurable": {"thread_id": "t"}}
    (paused,) = graph.invoke({"messages": ["Greet Bo"]}, config, context={"user": "ana"})["__interrupt__"]
    assert paused.value["arguments"] == {"to": "bo", "text": "Hi"}
    assert graph.invoke(Command(resume=answer), config)["messages"][-1].text == "Done."
    assert bool(sent) == runs
    assert mind.for_user("ana").trace().outcome == "answered"


def test_a_host_that_replays_an_old_checkpoint_repeats_nothing(open_mind, make_sender, model, sent):
    model.script(call("send", to="ana"), call("send", to="bo"), RuntimeError("down"), "Done.")
    graph, config = create_graph(open_mind(tools=[make_sender()])), {"configurable": {"thread_id": "t"}}
    graph.checkpointer = InMemorySaver()
    with pytest.raises(ModelError):
        graph.invoke({"messages": ["Greet them"]}, config)
    first_act = [state for state in graph.get_state_history(config) if state.next == ("act",)][-1]
    assert graph.invoke(None, first_act.config)["messages"][-1].text == "Done."
    assert sent == ["ana", "bo"]


def test_a_kill_just_after_the_send_leaves_one_send_an_unknown_outcome_and_a_usable_thread(
    open_mind, make_sender, model, sent, tmp_path
):
    code = """
        import os
        from wakeful import Mind
        from wakeful.testing import ScriptedModel, call
        def count():
            "Count."
            print("count", flush=True)
        def send(to: str):
            "Send."
            print("send", flush=True)
            os.kill(os.getpid(), 9)
        model = ScriptedModel([call("count"), call("send", to="bo")])
        mind = Mind(model=model, tools=[count, send], acting={"approval": ["send"]})
        mind.approve(mind.ask("Count and send", episode="e1").approval.id)
    """
    assert python(code).communicate()[0].split() == ["count", "send"]
    mind = open_mind(tools=[make_sender()])
    (unknown,) = mind.actions.unknown()
    assert (unknown.tool, unknown.arguments) == ("send", {"to": "bo"})

    model.script(call("send", to="bo"), "I cannot tell whether it went.")
    again = mind.ask("Count and send", episode="e1")
    assert "Outcome unknown" in last_result(model).text
    assert "outcome is unknown" in again.approval.reason
    assert (mind.reject(again.approval.id).outcome, sent) == ("answered", [])

    assert mind.actions.unknown() == [unknown]
    mind.actions.settle(unknown.id, happened=True)
    assert mind.actions.unknown() == []
    with pytest.raises(NotFound):
        mind.actions.settle(unknown.id, happened=False)


def test_cancel_stops_a_running_episode_before_its_next_call(open_mind, make_sender, model, sent):
    started, release = threading.Event(), threading.Event()

    def slow() -> str:
        """Take a while."""
        started.set()
        return str(release.wait(60))

    model.script([call("slow"), call("send", to="bo")], "Hello.")
    mind, operator = open_mind(tools=[slow, make_sender()]), open_mind()
    with ThreadPoolExecutor(1) as pool:
        turn = pool.submit(mind.ask, "Go", episode="e1")
        started.wait(60)
        assert (operator.actions.list()[0].status, operator.actions.unknown()) == ("running", [])
        assert operator.cancel() == ["e1"]
        assert operator.ask("hello").text == "Hello."
        release.set()
    assert (turn.result().outcome, sent, len(model.prompts)) == ("cancelled", [], 2)
    assert operator.actions.list()[0].status == "ok"
    assert operator.cancel("e1") == []


def test_cancel_rejects_what_an_episode_waits_on(mind):
    waiting = mind.ask("Greet Bo")
    mind.cancel(waiting.episode)
    assert (mind.approvals.list(), mind.trace().stop_reason, checkpoints(mind)) == ([], "cancelled", [])
    with pytest.raises(NotFound):
        mind.cancel("nope")


@pytest.mark.parametrize("together", [True, False])
def test_an_answer_to_a_call_that_was_answered_elsewhere_does_not_pass_to_the_next(mind, model, sent, together):
    calls = [call("send", to="ana"), call("send", to="bo")]
    model.script(*([calls] if together else calls), "Done.")
    graph, config = create_graph(mind), {"configurable": {"thread_id": "t"}}
    graph.checkpointer = InMemorySaver()
    (first,) = graph.invoke({"messages": ["Greet them"]}, config)["__interrupt__"]
    mind.approve(first.value["id"])
    (second,) = graph.invoke(Command(resume="yes"), config)["__interrupt__"]
    assert second.value["arguments"] == {"to": "bo"}
    assert "bo" not in sent


def test_a_mind_without_the_tool_only_stores_the_answer(mind, open_mind, sent):
    waiting = mind.ask("Greet Bo")
    assert open_mind(model=None).approve(waiting.approval.id).outcome == "awaiting_approval"
    assert (mind.ask("Greet Bo", episode=waiting.episode).text, sent) == ("Done.", ["bo"])


def test_no_argument_lifts_an_approval_that_the_config_asks_for(open_mind, make_sender, model, config):
    mind = open_mind(tools=[make_sender()], acting={"approval": ["other"]})
    config.write_text('[acting]\napproval = ["send"]')
    model.script(call("send", to="bo"))
    assert mind.ask("Go").outcome == "awaiting_approval"
