import pytest
from langchain.agents import create_agent
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import Command

from support.saying import fact, remembering, values
from wakeful import InvalidInput, MindMiddleware, ModelError, NotFound, create_graph
from wakeful.testing import call

THREAD = {"configurable": {"thread_id": "t"}}


@pytest.fixture
def mind(open_mind, make_sender):
    return open_mind(embedder="none", tools=[make_sender()])


def history(mind, thread="main"):
    return [record.text for record in mind.memory.history(thread)]


@pytest.mark.both
class TestRegenerate:
    @pytest.fixture
    def first(self, mind, model):
        model.script("Try Porto.", "Try Bergen.", "Try Ghent.")
        return mind.ask("Where shall I go?")

    def test_the_new_reply_takes_the_old_ones_place(self, mind, first):
        assert mind.regenerate(first.episode).text == "Try Bergen."
        assert history(mind) == ["Where shall I go?", "Try Bergen."]

    def test_the_model_is_not_shown_the_old_reply(self, mind, model, first):
        mind.regenerate(first.episode)
        assert "Porto" not in model.prompt

    def test_the_old_reply_leaves_recall_and_stays_in_its_trace(self, mind, first):
        mind.regenerate(first.episode)
        assert mind.memory.recall("Porto") == []
        assert mind.trace(first.episode).reply == "Try Porto."

    def test_asking_again_with_the_old_id_gives_the_stored_reply(self, mind, first):
        mind.regenerate(first.episode)
        assert mind.ask("Where shall I go?", episode=first.episode).text == "Try Porto."

    @pytest.mark.parametrize("which", ["first", "second"])
    async def test_it_can_be_done_again_from_either_episode(self, mind, first, which):
        second = await mind.aregenerate(first.episode)
        await mind.aregenerate({"first": first, "second": second}[which].episode)
        assert history(mind) == ["Where shall I go?", "Try Ghent."]

    def test_an_earlier_turn_keeps_its_place_and_sees_nothing_later(self, mind, model, first):
        mind.ask("Somewhere colder")
        mind.regenerate(first.episode)
        assert history(mind) == ["Where shall I go?", "Try Ghent.", "Somewhere colder", "Try Bergen."]
        assert "colder" not in model.prompt

    def test_a_failure_leaves_the_old_reply(self, mind, model, first):
        model.script(RuntimeError("down"))
        with pytest.raises(ModelError):
            mind.regenerate(first.episode)
        assert history(mind) == ["Where shall I go?", "Try Porto."]

    def test_the_old_reply_can_still_be_erased(self, mind, first, tmp_path):
        mind.regenerate(first.episode)
        mind.memory.erase("Porto")
        mind.db.dump(tmp_path / "dump.jsonl")
        assert "Porto" not in (tmp_path / "dump.jsonl").read_text()

    def test_an_outside_effect_needs_approval_to_run_again(self, mind, model, sent):
        model.script(call("send", to="bo", text="Hi"), "Sent.", call("send", to="bo", text="Hello"), "Sent again.")
        waiting = mind.regenerate(mind.ask("Greet Bo").episode)
        assert (waiting.outcome, sent) == ("awaiting_approval", ["bo"])
        assert (mind.approve(waiting.approval.id).text, sent) == ("Sent again.", ["bo", "bo"])

    def test_a_reminder_is_not_set_twice(self, mind, model):
        reminding = ["I will.", call("set_timer", text="Call Bo", when="in 2 hours")]
        model.script(reminding)
        mind.regenerate(mind.ask("Remind me to call Bo in 2 hours").episode)
        assert [timer.text for timer in mind.timers.list()] == ["Call Bo"]

    def test_a_fact_is_not_kept_twice(self, mind, model):
        model.script(remembering(fact("user", "cat", "Miso", "My cat is Miso")))
        mind.regenerate(mind.ask("My cat is Miso").episode)
        assert values(mind.facts.history()) == ["Miso"]

    def test_an_unknown_episode_is_named(self, mind):
        with pytest.raises(NotFound, match="nope"):
            mind.regenerate("nope")

    def test_another_users_episode_is_unknown(self, mind, first):
        with pytest.raises(NotFound):
            mind.for_user("bo").regenerate(first.episode)


class TestFork:
    @pytest.fixture
    def graph(self, mind):
        return create_graph(mind).copy({"checkpointer": InMemorySaver()})

    def before(self, graph, node):
        """The first checkpoint from which the node would run."""
        return [each.config for each in graph.get_state_history(THREAD) if each.next == (node,)][-1]

    @pytest.mark.parametrize("node", ["sense", "appraise", "attend", "act"])
    def test_a_run_from_before_act_gives_a_new_reply(self, mind, model, graph, node):
        model.script("Try Porto.", "Try Bergen.")
        graph.invoke({"messages": ["Where shall I go?"]}, THREAD)
        messages = graph.invoke(None, self.before(graph, node))["messages"]
        assert [message.text for message in messages] == ["Where shall I go?", "Try Bergen."]
        assert history(mind, "t") == ["Where shall I go?", "Try Bergen."]

    async def test_an_edited_workspace_is_what_the_model_sees(self, mind, model, graph):
        mind.memory.ingest([{"text": "The ferry leaves at noon"}])
        await graph.ainvoke({"messages": ["When does the ferry leave?"]}, THREAD)
        assert "noon" in model.prompt
        await graph.ainvoke(None, await graph.aupdate_state(self.before(graph, "act"), {"workspace": []}))
        assert "noon" not in model.prompt

    def test_an_outside_effect_needs_approval_to_run_again(self, model, graph, sent):
        model.script(call("send", to="bo"), "Sent.", call("send", to="bo"), "Sent again.")
        graph.invoke({"messages": ["Greet Bo"]}, THREAD)
        assert graph.invoke(None, self.before(graph, "act"))["__interrupt__"]
        assert sent == ["bo"]
        assert graph.invoke(Command(resume="yes"), THREAD)["messages"][-1].text == "Sent again."

    def test_a_run_from_before_execute_repeats_nothing(self, model, graph, sent):
        model.script(call("send", to="bo"), "Sent.")
        graph.invoke({"messages": ["Greet Bo"]}, THREAD)
        assert graph.invoke(None, self.before(graph, "execute"))["messages"][-1].text == "Sent."
        assert sent == ["bo"]

    def test_a_checkpoint_cannot_bring_back_what_was_erased(self, mind, graph):
        mind.memory.ingest([{"text": "The safe opens with 4471"}])
        graph.invoke({"messages": ["How does the safe open?"]}, THREAD)
        mind.memory.erase("4471")
        with pytest.raises(InvalidInput, match="erased"):
            graph.invoke(None, self.before(graph, "act"))

    def test_a_parent_graph_can_go_back(self, mind, model):
        parent = StateGraph(MessagesState).add_node("mind", create_graph(mind)).add_edge(START, "mind")
        graph = parent.compile(InMemorySaver())
        model.script("Try Porto.", "Try Bergen.")
        graph.invoke({"messages": ["Where shall I go?"]}, THREAD)
        assert graph.invoke(None, self.before(graph, "mind"))["messages"][-1].text == "Try Bergen."

    def test_an_agent_with_the_middleware_can_go_back(self, mind, model):
        agent = create_agent(model, middleware=[MindMiddleware(mind)], checkpointer=InMemorySaver())
        model.script("Try Porto.", "Try Bergen.")
        agent.invoke({"messages": ["Where shall I go?"]}, THREAD)
        assert agent.invoke(None, self.before(agent, "model"))["messages"][-1].text == "Try Bergen."
        assert history(mind, "t") == ["Where shall I go?", "Try Bergen."]


def test_erasing_an_attachment_takes_the_regenerated_replies_to_it(mind, model, tmp_path):
    (note := tmp_path / "note.txt").write_text("Ottoline has asthma.")
    model.script("She is ill.", "She has a lung condition.")
    mind.regenerate(mind.ask("Summarise this", attachments=[note]).episode)
    mind.memory.erase("Ottoline")
    assert "She has a lung condition." not in [hit.text for hit in mind.memory.recall("lung condition")]


def test_erasing_the_first_reply_leaves_the_latest_in_the_history(mind, model):
    model.script("Try Porto.", "Try Bergen.", "Try Ghent.", "Try Riga.")
    third = mind.regenerate(mind.regenerate(mind.ask("Where shall I go?").episode).episode)
    mind.memory.erase("Porto")
    assert [record.text for record in mind.memory.history()] == ["Where shall I go?", "Try Ghent."]
    mind.regenerate(third.episode)
    assert [record.text for record in mind.memory.history()] == ["Where shall I go?", "Try Riga."]
