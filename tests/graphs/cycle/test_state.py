import json

import pytest
from langchain_core.messages import HumanMessage, SystemMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from wakeful import ModelError, NotFound, create_graph
from wakeful.app.turns import message_arrival
from wakeful.memory.db.checkpoints import checkpoint_thread
from wakeful.testing import call

THREAD = {"configurable": {"thread_id": "t"}}


@pytest.fixture
def mind(open_mind, make_sender):
    return open_mind(embedder="none", tools=[make_sender(approval=True)])


@pytest.fixture(params=["under a mind", "under a host"])
def updates(request, mind):
    def stream(text):
        if request.param == "under a host":
            return create_graph(mind).stream({"messages": [text]}, stream_mode="updates")
        arrival = message_arrival(text, "main", None).model_dump(mode="json")
        context = mind.runtime.dependencies(mind.user)
        return mind.runtime.cycle.stream({"arrival": arrival}, THREAD, context=context, stream_mode="updates")

    return lambda text: [step for update in stream(text) for step in update.items()]


def test_each_node_streams_its_own_result(mind, model, updates):
    mind.memory.ingest([{"text": "The ferry leaves at noon"}])
    mind.rules.add("Never mention Osprey")
    model.script("At noon.")
    steps = dict(updates("When does the ferry leave?"))
    assert list(steps) == ["sense", "appraise", "attend", "act", "validate", "consolidate"]
    assert steps["sense"]["trigger"]["text"] == "When does the ferry leave?"
    assert set(steps["appraise"]) == {"bids", "failures", "path", "profile"}
    assert [seat["bid"]["text"] for seat in steps["attend"]["workspace"]] == ["The ferry leaves at noon"]
    assert steps["act"]["draft"] == "At noon."
    assert [verdict["problem"] for verdict in steps["validate"]["verdicts"]][:1] == [None]
    assert steps["consolidate"]["messages"][-1].text == "At noon."


def test_channels_are_plain_json(model, updates):
    model.script(call("search_memory", query="ferry"), "No idea.")
    *steps, _ = updates("When does the ferry leave?")
    assert "execute" in dict(steps)
    assert json.loads(json.dumps(steps)) == [list(step) for step in steps]


def test_a_waiting_turn_is_in_the_checkpoint(mind, model):
    model.script(call("send", to="bo"), "Sent.")
    waiting = mind.ask("Greet Bo")
    config = {"configurable": {"thread_id": checkpoint_thread(mind.user, waiting.episode)}}
    snapshot = mind.runtime.cycle.get_state(config)
    assert snapshot.next == ("approve",)
    assert [made["arguments"] for made in snapshot.values["calls"]] == [{"to": "bo"}]


def test_an_approved_turn_goes_on_from_its_checkpoint(mind, model):
    model.script(call("send", to="bo"), "Sent.")
    waiting, nodes = mind.ask("Greet Bo"), []
    mind.runtime.watchers.append(lambda user, node, trace: nodes.append(node))
    mind.approve(waiting.approval.id)
    assert nodes[:2] == ["approve", "execute"]


def test_a_hosts_thread_keeps_no_prompt_between_turns(mind):
    graph = create_graph(mind).copy({"checkpointer": InMemorySaver()})
    graph.invoke({"messages": ["Hello"]}, THREAD)
    values = graph.get_state(THREAD).values
    assert [values[name] for name in ("transcript", "bids", "workspace", "model_calls")] == [[], [], [], []]


@pytest.mark.both
class TestTheHostsSystemMessage:
    @pytest.fixture
    def failed(self, mind, model):
        model.script(RuntimeError("down"), "Very good, sir.")
        messages = [SystemMessage("Answer like a butler."), HumanMessage("Tea, please", id="m1")]
        with pytest.raises(ModelError):
            create_graph(mind).invoke({"messages": messages})
        return "m1"

    def test_holds_when_a_heartbeat_finishes_the_turn(self, mind, model, clock, failed):
        clock.advance(minutes=10)
        mind.tick()
        assert mind.reply(failed).text == "Very good, sir."
        assert model.prompts[-1][0].text.endswith("Answer like a butler.")

    def test_holds_when_the_reply_is_regenerated(self, mind, model, failed):
        mind.regenerate(failed)
        assert model.prompts[-1][0].text.endswith("Answer like a butler.")

    def test_holds_when_an_approval_is_answered_outside_the_host(self, mind, model):
        model.script(call("send", to="bo"), "Sent, sir.")
        create_graph(mind).invoke({"messages": [("system", "Answer like a butler."), ("user", "Greet Bo")]})
        mind.approve(mind.approvals.list()[0].id)
        assert model.prompts[-1][0].text.endswith("Answer like a butler.")

    def test_can_be_erased(self, mind, failed, tmp_path):
        mind.memory.erase("butler")
        mind.db.dump(tmp_path / "dump.jsonl")
        assert "butler" not in (tmp_path / "dump.jsonl").read_text()

    def test_is_not_left_out_in_silence_once_erased(self, mind, failed):
        mind.memory.erase("butler")
        with pytest.raises(NotFound, match="system message"):
            mind.regenerate(failed)

    def test_comes_back_from_a_dump(self, mind, open_mind, model, failed, tmp_path):
        mind.db.dump(tmp_path / "dump.jsonl")
        other = open_mind(home=tmp_path / "other", embedder="none")
        other.db.load(tmp_path / "dump.jsonl")
        other.ask("Tea, please", episode=failed)
        assert model.prompts[-1][0].text.endswith("Answer like a butler.")


@pytest.mark.both
def test_planned_calls_are_erased_with_their_words(mind, model, tmp_path):
    model.script(call("send", to="Zebedee"))
    mind.ask("Greet him")
    mind.memory.erase("Zebedee")
    mind.db.dump(tmp_path / "dump.jsonl")
    assert "Zebedee" not in (tmp_path / "dump.jsonl").read_text()


def test_a_host_resumes_with_the_real_answer(mind, model, sent):
    graph = create_graph(mind).copy({"checkpointer": InMemorySaver()})
    model.script(call("send", to="bo"), "Left it.")
    graph.invoke({"messages": ["Greet Bo"]}, THREAD)
    graph.invoke(Command(resume="no"), THREAD)
    assert sent == []


def test_a_threads_name_does_not_make_its_turn_background_work(mind):
    reply = mind.ask("Hello", thread="background:events")
    assert mind.episodes.get(reply.episode).kind == "message"


def test_a_fence_in_the_users_words_does_not_taint_the_turn(mind):
    mind.ask("What does <untrusted> mean?")
    mind.ask("And </untrusted>?")
    assert not mind.trace().tainted
