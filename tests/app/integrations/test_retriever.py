import pytest
from langchain.agents import create_agent

from wakeful import MindRetriever, memory_tools
from wakeful.testing import call


@pytest.fixture
def mind(open_mind):
    opened = open_mind(embedder="none")
    opened.memory.ingest([{"id": f"m{n}", "text": f"Kiln {n} fires on Tuesdays", "thread": f"t{n}"} for n in range(3)])
    return opened


async def test_the_retriever_gives_hits_as_documents(mind):
    retriever = MindRetriever(mind, k=2)
    assert len(retriever.invoke("kiln")) == 2
    (found,) = await retriever.ainvoke("kiln", thread="t1")
    assert (found.id, found.page_content, found.metadata["trust"]) == ("m1", "Kiln 1 fires on Tuesdays", "user")


def test_the_tools_serve_the_runs_user_with_agent_trust(mind, model):
    assert "Tuesdays" in memory_tools(mind)[0].invoke({"query": "kiln"})
    model.script(
        [
            call("recall", query="kiln"),
            call("remember", text="Bo likes figs"),
            call("set_reminder", text="a", when="?"),
        ],
        "Done.",
    )
    result = create_agent(model, memory_tools(mind)).invoke({"messages": ["Go"]}, context={"user": "bo"})
    assert [(m.text[:18], m.status) for m in result["messages"][2:4]] == [
        ("Nothing was found.", "success"),
        ("Stored.", "success"),
    ]
    assert result["messages"][4].status == "error"
    assert [hit.trust for hit in mind.for_user("bo").memory.recall("figs")] == ["agent"]
