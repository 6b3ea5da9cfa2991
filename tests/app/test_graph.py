import os
import shutil
import signal
import subprocess

import pytest
from langchain_core.messages import AIMessage, HumanMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph_sdk import get_sync_client

from support.processes import BIN, ROOT, free_port, wait_for
from wakeful import ModelError, create_graph


def said(text, **options):
    return {"messages": [HumanMessage(text, **options)]}


def test_the_graph_takes_and_returns_messages_for_the_user_in_its_context(mind):
    result = create_graph(mind).invoke(said("My bike is red", id="m1"), context={"user": "bo"})
    assert list(result) == ["messages"]
    assert [message.text for message in result["messages"]] == ["My bike is red", "Noted."]
    assert mind.for_user("bo").trace("m1").outcome == "answered"
    assert mind.memory.recall("bike") == []


def test_messages_that_a_host_sends_again_are_stored_once(mind, model):
    parent = StateGraph(MessagesState).add_node("mind", create_graph(mind)).add_edge(START, "mind")
    graph, config = parent.compile(InMemorySaver()), {"configurable": {"thread_id": "t"}}
    graph.invoke({"messages": [HumanMessage("Earlier"), AIMessage("Before you"), HumanMessage("One")]}, config)
    model.script(RuntimeError("down"), "Noted.")
    with pytest.raises(ModelError):
        graph.invoke(said("Two"), config)
    graph.invoke(said("Three"), config)
    assert [r.text for r in mind.memory.history("t")] == [
        "Earlier",
        "Before you",
        "One",
        "Noted.",
        "Two",
        "Three",
        "Noted.",
    ]


def test_an_edited_message_with_the_same_id_is_a_new_turn(mind, model):
    model.script("First.", "Second.")
    graph = create_graph(mind)
    replies = [graph.invoke(said(text, id="m1"))["messages"][-1].text for text in ("Typo", "Mended", "Mended")]
    assert replies == ["First.", "Second.", "Second."]
    assert len(model.prompts) == 2


def test_a_draft_is_not_in_the_message_stream(mind, model):
    mind.rules.add("Never mention Osprey")
    model.script("Osprey.", "A bird.")
    assert [m.text for m, _ in create_graph(mind).stream(said("Which?"), stream_mode="messages")] == ["A bird."]


@pytest.fixture
def studio(tmp_path):
    """`langgraph dev` on the project's own langgraph.json, in a folder where it may write."""
    (tmp_path / "app").mkdir()
    for file in ("langgraph.json", "app/hosted.py"):
        shutil.copy(ROOT / file, tmp_path / file)
    port, log = free_port(), tmp_path / "server.log"
    quiet = {"LANGGRAPH_CLI_NO_ANALYTICS": "1", "LANGGRAPH_NO_VERSION_CHECK": "true", "LANGSMITH_TRACING": "false"}
    command = [BIN / "langgraph", "dev", "--host", "127.0.0.1", "--port", str(port), "--no-browser", "--no-reload"]
    with log.open("w") as output:
        process = subprocess.Popen(
            command, env=os.environ | quiet, stdout=output, stderr=output, start_new_session=True
        )
    with get_sync_client(url=f"http://127.0.0.1:{port}", api_key=None) as client:

        def is_up():
            assert process.poll() is None, log.read_text()
            try:
                return client.assistants.search()
            except Exception:  # noqa: BLE001
                return None

        try:
            wait_for(is_up)
            yield client
        finally:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def test_under_langgraph_dev_a_second_thread_recalls_the_first(studio, open_mind):
    def ask(text):
        thread = studio.threads.create()["thread_id"]
        return studio.runs.wait(thread, "wakeful", input={"messages": [{"role": "user", "content": text}]})

    ask("My dog is called Biscuit")
    assert "My dog is called Biscuit" in ask("What is my dog called?")["messages"][-1]["content"]
    (assistant,) = studio.assistants.search(graph_id="wakeful")
    nodes = {node["id"] for node in studio.assistants.get_graph(assistant["assistant_id"])["nodes"]}
    assert nodes >= {"sense", "appraise", "attend", "act", "execute", "validate", "reflect", "refuse", "consolidate"}
    assert list(studio.assistants.get_schemas(assistant["assistant_id"])["input_schema"]["properties"]) == ["messages"]
    assert studio.runs.wait(None, "sleep", input={"imports": False})["report"]["unread"] == 4
    assert open_mind().memory.recall("dog")


def test_under_langgraph_dev_an_approval_is_an_interrupt(note_needs_approval, studio):
    thread = studio.threads.create()["thread_id"]
    paused = studio.runs.wait(thread, "wakeful", input={"messages": [{"role": "user", "content": "Note it"}]})
    assert paused["__interrupt__"][0]["value"]["arguments"] == {"name": "a", "text": "figs"}
    assert not note_needs_approval.exists()
    assert studio.runs.wait(thread, "wakeful", command={"resume": "yes"})["messages"][-1]["content"] == "Saved it."
    assert note_needs_approval.read_text() == "figs"
