"""Graphs and agents that a tool runs. They inherit the config and the checkpointer of the turn that called it."""

import sqlite3
from contextlib import closing

import pytest
from langchain.agents import create_agent

from wakeful import MindMiddleware, create_graph
from wakeful.testing import ScriptedModel, call

pytestmark = pytest.mark.usefixtures("keywords_only")


@pytest.fixture
def expert(open_mind, tmp_path):
    return open_mind(home=tmp_path / "expert", model=ScriptedModel("The expert's answer"))


def consulting(graph, **options):
    def consult(question: str) -> str:
        """Ask the expert."""
        return graph.invoke({"messages": [question]}, **options)["messages"][-1].text

    return consult


def test_an_inner_reply_is_not_taken_for_that_of_a_turn_that_pauses(open_mind, model, expert, make_sender):
    mind = open_mind(tools=[consulting(create_graph(expert)), make_sender(approval=True)])
    model.script(call("consult", question="Whom?"), call("consult", question="When?"), call("send", to="bo"), "Sent.")
    reply = mind.ask("Consult, then send")
    assert (reply.outcome, model.prompt.count("The expert's answer")) == ("awaiting_approval", 2)
    assert mind.approve(reply.approval.id).text == "Sent."


def test_an_inner_agent_under_the_middleware_runs_its_tools(open_mind, model, expert, make_sender, sent):
    inner = ScriptedModel(call("send", to="bo"), "Sent.")
    mind = open_mind(tools=[consulting(create_agent(inner, [make_sender()], middleware=[MindMiddleware(expert)]))])
    model.script(call("consult", question="Tell Bo"), "Done.")
    assert (mind.ask("Have Bo told").text, sent) == ("Done.", ["bo"])


def test_no_checkpoint_outlasts_a_turn_that_has_finished(open_mind, model, home):
    mind = open_mind(tools=[consulting(create_agent(ScriptedModel("Figs")), durability="sync")])
    model.script(call("consult", question="What grows?"), "Figs.")
    assert mind.ask("Ask the expert").text == "Figs."
    with closing(sqlite3.connect(home / "checkpoints.db")) as db:
        assert db.execute("SELECT thread_id FROM checkpoints UNION SELECT thread_id FROM writes").fetchall() == []
