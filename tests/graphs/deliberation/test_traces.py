import pytest
from langgraph.checkpoint.memory import InMemorySaver

from wakeful import ModelError
from wakeful.graphs.deliberation.graph import build_deliberation

THREAD = {"configurable": {"thread_id": "t"}}


@pytest.fixture
def mind(open_mind):
    return open_mind(embedder="none")


@pytest.fixture
def graph(mind):
    return build_deliberation(mind.runtime.dependencies).compile(InMemorySaver())


def test_a_turn_whose_deliberation_fails_has_the_calls_in_its_trace(mind, model):
    model.script("A plan.", "Rent.", "Rent.", "Buy.", RuntimeError("down"))
    with pytest.raises(ModelError) as raised:
        mind.ask("Rent or buy?", deliberate=True)
    trace = mind.trace(raised.value.episode)
    assert trace.stop_reason == "model_error"
    assert len(trace.calls) == 5


def test_a_failed_run_of_the_graph_has_a_trace(mind, model, graph):
    model.script("A plan.", "Rent.", "Rent.", "Buy.", RuntimeError("down"))
    with pytest.raises(ModelError) as raised:
        graph.invoke({"question": "Rent or buy?"}, THREAD)
    trace = mind.trace(raised.value.episode)
    assert trace.stop_reason == "model_error"
    assert trace.path == ["plan", "fork", "fork", "fork", "critique"]


def test_a_second_question_on_a_thread_starts_afresh(graph):
    graph.invoke({"question": "Rent or buy?"}, THREAD)
    assert len(graph.invoke({"question": "Tea or coffee?"}, THREAD)["calls"]) == 6


def test_the_trace_of_a_run_can_be_erased(mind, graph, tmp_path):
    graph.invoke({"question": "Shall I marry Zebedee?"}, THREAD)
    mind.memory.erase("Zebedee")
    mind.db.dump(tmp_path / "dump.jsonl")
    assert "Zebedee" not in (tmp_path / "dump.jsonl").read_text()
