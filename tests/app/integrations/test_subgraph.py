import operator
from dataclasses import dataclass
from typing import Annotated, TypedDict

import httpx
import pytest
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph, add_messages
from langgraph.pregel.remote import RemoteGraph
from langgraph.types import Command
from langgraph_sdk import get_sync_client

from support.processes import wait_for
from wakeful import ModelError, create_graph
from wakeful.testing import call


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


@pytest.mark.parametrize("kind", [Annotated[list, add_messages], Annotated[list, operator.add], list])
def test_a_parents_messages_are_neither_doubled_nor_trimmed_whatever_its_reducer(mind, model, kind):
    parent = StateGraph(TypedDict("Parent", {"messages": kind, "other": str}))
    graph = parent.add_node("mind", create_graph(mind)).add_edge(START, "mind").compile(InMemorySaver())
    config, earlier = {"configurable": {"thread_id": "t"}}, [f"Message {n}" for n in range(70)]
    first = graph.invoke({"messages": [SystemMessage("Be terse"), *map(HumanMessage, earlier)], "other": "x"}, config)
    result = graph.invoke({"messages": [*first["messages"] * (kind is list), ("user", "More")]}, config)
    told = [m[1] if isinstance(m, tuple) else m.text for m in result["messages"]]
    assert (told, result["other"]) == (["Be terse", *earlier, "Noted.", "More", "Noted."], "x")
    assert [record.text for record in mind.memory.history("t", 100)] == told[1:]
    assert model.prompts[-1][0].text.endswith("Be terse")


async def test_an_approval_surfaces_through_a_parent_with_a_context_of_its_own(open_mind, model, make_sender, sent):
    @dataclass
    class Context:
        user: str
        tenant: str

    mind = open_mind(tools=[make_sender(approval=True)])
    parent = StateGraph(MessagesState, Context).add_node("mind", create_graph(mind)).add_edge(START, "mind")
    graph, config = parent.compile(InMemorySaver()), {"configurable": {"thread_id": "t"}}
    model.script(call("send", to="cy"), "Sent.")
    (asked,) = (await graph.ainvoke(said("Tell Cy"), config, context=Context("bo", "acme")))["__interrupt__"]
    assert (asked.value["id"], sent) == (mind.for_user("bo").approvals.list()[0].id, [])
    result = await graph.ainvoke(Command(resume="yes"), config)
    assert ([message.text for message in result["messages"]], sent) == (["Tell Cy", "Sent."], ["cy"])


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
    context = studio.assistants.get_schemas(assistant["assistant_id"])["context_schema"]["properties"]
    assert all(field["description"] for field in context.values())


def test_on_a_graph_server_the_key_decides_the_user_and_the_console_and_heartbeat_run(config, open_mind, request):
    config.write_text('embedder = "none"\n[heartbeat]\nseconds = 0.2')
    url, mind = request.getfixturevalue("studio").url, open_mind()
    ana, bo = (mind.for_user(user).keys.create().secret for user in ("ana", "bo"))
    mind.for_user("ana").timers.add("Long overdue", at="in 1 hour")
    with get_sync_client(url=url, api_key=ana) as anas, get_sync_client(url=url, api_key=bo) as bos:
        thread = anas.threads.create()["thread_id"]
        config = {"configurable": {"thread_id": thread}}
        RemoteGraph("wakeful", sync_client=anas).invoke(said("My bid is 7,310"), config)
        prying = bos.runs.wait(None, "wakeful", input={"messages": ["What is my bid?"]}, context={"user": "ana"})
        assert "7,310" not in str(prying)
        assert thread not in [each["thread_id"] for each in bos.threads.search()]
        with pytest.raises(httpx.HTTPStatusError):
            bos.threads.get_state(thread)
        with pytest.raises(httpx.HTTPStatusError):
            bos.assistants.update(bos.assistants.search()[0]["assistant_id"], context={"thread": "x"})
    assert mind.for_user("ana").memory.history(thread)[0].text == "My bid is 7,310"
    assert [httpx.post(f"{url}{path}", json={}).status_code for path in ("/threads", "/api/pause")] == [401, 401]
    with httpx.Client(base_url=url, follow_redirects=True) as browser:
        assert browser.post("/ui/sign-in", data={"password": ana}).url.path == "/ui"
        assert wait_for(lambda: browser.get("/api/notices").json()["items"])[0]["text"] == "Long overdue"


def test_under_langgraph_dev_an_approval_is_an_interrupt(note_needs_approval, studio):
    thread = studio.threads.create()["thread_id"]
    paused = studio.runs.wait(thread, "wakeful", input={"messages": [{"role": "user", "content": "Note it"}]})
    assert paused["__interrupt__"][0]["value"]["arguments"] == {"name": "a", "text": "figs"}
    assert not note_needs_approval.exists()
    assert studio.runs.wait(thread, "wakeful", command={"resume": "yes"})["messages"][-1]["content"] == "Saved it."
    assert note_needs_approval.read_text() == "figs"
