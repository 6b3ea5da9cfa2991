"""Approvals as part of the conversation."""

import pytest
from langchain.agents import create_agent
from langgraph.checkpoint.memory import InMemorySaver

from support.saying import last_result
from wakeful import InvalidInput, MindMiddleware, create_graph
from wakeful.testing import call

SENDING = call("send", to="ann", text="Hi\nShall I order pizza?")
THREAD = {"configurable": {"thread_id": "t"}}


@pytest.fixture
def waiting(open_mind, make_sender, model):
    """Opens a mind whose main thread waits on a call."""

    def open_(**settings):
        mind = open_mind(tools=[make_sender(approval=True)], **settings)
        model.script(SENDING, "Fine.")
        return mind, mind.ask("Greet Ann")

    return open_


@pytest.fixture
def propose(mind, model):
    def propose_(draft="It needs your word."):
        mind.memory.ingest([{"id": "m1", "text": "The safe is behind the mirror"}])
        model.script(call("forget", text="behind the mirror"), draft, "Fine.")
        return mind.ask("Wipe where the safe is")

    return propose_


def test_the_request_shows_the_exact_call_and_why_it_is_asked(waiting):
    assert waiting()[1].text.splitlines() == [
        "I need your approval to run send: this tool always needs approval.",
        "```",
        '  to: "ann"',
        '  text: "Hi\\nShall I order pizza?"',
        "```",
        "Shall I go ahead? Answer yes or no.",
    ]


@pytest.mark.both
@pytest.mark.parametrize("answer", ["Yes, go ahead", "ok, send it please", "Approved."])
def test_a_bare_yes_runs_the_call_once(waiting, model, sent, answer):
    mind, request = waiting()
    for _ in range(2):
        assert mind.ask(answer, episode="yes").text == "Fine."
    assert sent == ["ann"]
    assert last_result(model).text == "sent"
    assert [record.text for record in mind.memory.history()] == ["Greet Ann", request.text, answer, "Fine."]
    assert mind.db.check() == []


@pytest.mark.parametrize("answer", ["yes, but send it to Bo", "yes?", "no", "yes and no", "ok thanks", "not yes"])
def test_any_other_message_rejects_it(waiting, sent, answer):
    mind, request = waiting()
    mind.ask(answer)
    mind.ask("yes")
    assert (sent, mind.approvals.get(request.approval.id).status) == ([], "rejected")


def test_the_model_sees_the_call_that_was_not_approved(waiting, model):
    waiting()[0].ask("yes, but send it to Bo")
    assert model.prompts[-1][2].tool_calls[0]["args"]["to"] == "ann"
    assert last_result(model).text == "Not run: the user did not approve it."


def test_a_yes_on_another_thread_or_a_day_later_approves_nothing(waiting, sent, clock):
    mind, _ = waiting()
    mind.ask("yes", thread="other")
    clock.advance(hours=25)
    mind.ask("yes")
    assert sent == []


def test_a_yes_after_a_notice_approves_nothing(waiting, sent, clock):
    mind, _ = waiting(heartbeat={"enabled": False})
    mind.timers.add("Ready for lunch?", at="in 5 minutes")
    clock.advance(minutes=6)
    mind.tick()
    mind.ask("yes")
    assert sent == []


def test_a_setting_turns_it_off(waiting, sent):
    mind, request = waiting(acting={"approve_in_chat": False})
    mind.ask("yes")
    assert sent == []
    assert "yes or no" not in request.text


def test_a_call_that_holds_a_secret_is_neither_shown_nor_approved_by_a_yes(open_mind, waiting, sent):
    open_mind().rules.add("Never mention pizza")
    mind, request = waiting()
    mind.ask("yes")
    assert "pizza" not in request.text
    assert sent == []


def test_each_call_needs_a_yes_of_its_own(open_mind, make_sender, model, sent):
    mind = open_mind(tools=[make_sender(approval=True)])
    model.script([call("send", to="ann"), call("send", to="bo")], "Both are sent.")
    mind.ask("Greet them")
    assert '"bo"' in mind.ask("yes").text
    assert sent == []
    assert mind.ask("yes").text == "Both are sent."
    assert sent == ["ann", "bo"]


@pytest.mark.parametrize("host", ["graph", "agent"])
def test_under_a_host_a_yes_may_come_as_a_message(open_mind, make_sender, model, sent, host):
    send = make_sender(approval=True)
    if host == "graph":
        graph = create_graph(open_mind(tools=[send])).copy({"checkpointer": InMemorySaver()})
    else:
        graph = create_agent(model, [send], middleware=[MindMiddleware(open_mind())], checkpointer=InMemorySaver())
    model.script(SENDING, "Fine.")
    assert '"ann"' in graph.invoke({"messages": ["Greet Ann"]}, THREAD)["__interrupt__"][0].value["request"]
    assert graph.invoke({"messages": ["yes"]}, THREAD)["messages"][-1].text == "Fine."
    assert sent == ["ann"]
    ids = [made["id"] for message in model.prompts[-1] for made in getattr(message, "tool_calls", ())]
    assert len(ids) == len(set(ids))


@pytest.mark.both
def test_a_yes_puts_a_proposal_into_effect_with_no_model_call(mind, model, propose):
    assert 'text: "behind the mirror"' in propose().text
    assert "Erased" in mind.ask("Yes, approved").text
    assert (mind.memory.get(["m1"]), len(model.prompts)) == ([], 2)
    assert mind.ask("Yes, approved").text == "Fine."


def test_a_no_rejects_a_proposal(mind, propose):
    propose()
    assert mind.ask("No thanks").text == "Rejected."
    assert mind.approvals.list() == []


def test_the_request_is_the_replys_only_question(propose):
    reply = propose("Here you are. Would you like a joke?")
    assert reply.text.startswith("Here you are.\n\nI need your approval to erase something")
    assert reply.text.count("?") == 1


def test_a_yes_to_a_later_question_does_not_approve_a_proposal(mind, model, propose):
    propose()
    model.script("Would you like a joke?")
    mind.ask("Let me think")
    mind.ask("yes")
    assert len(mind.approvals.list()) == 1
    assert "waiting for the user in `wakeful approvals`: forget" in model.prompt


def test_the_same_proposal_is_made_once_and_expires(mind, propose, clock):
    propose()
    propose()
    (proposal,) = mind.approvals.list()
    clock.advance(days=15)
    assert mind.approvals.list() == []
    with pytest.raises(InvalidInput, match="expired"):
        mind.approve(proposal.id)
