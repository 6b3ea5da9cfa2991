import pytest
from langchain.agents import create_agent

from wakeful import InvalidInput, MindRetriever, memory_tools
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


def test_the_tools_keep_their_names_and_order(mind):
    names = ["recall", "remember", "get_facts", "set_fact", "set_reminder", "list_reminders", "cancel_reminder"]
    assert [tool.name for tool in memory_tools(mind)] == names


@pytest.fixture
def manuals(mind):
    pages = [("a", "red", 1), ("b", "red", 2), ("c", "blue", 2)]
    mind.memory.ingest(
        {"id": id_, "text": f"Glaze manual {id_}", "metadata": {"team": team, "page": page}}
        for id_, team, page in pages
    )
    return mind


@pytest.mark.parametrize(
    ("built", "called", "expected"),
    [
        ({"filter": {"team": "red"}}, {}, "ab"),
        ({}, {"filter": {"page": 2}}, "bc"),
        ({}, {"metadata": {"page": 2}}, "bc"),
        ({"filter": {"team": "red"}}, {"filter": {"page": 2}}, "b"),
        ({"filter": {"team": "red"}}, {"filter": {"team": "blue"}}, "c"),
        ({"metadata": {"for": "tracing"}}, {}, "abc"),
    ],
)
async def test_the_retriever_filters_on_metadata(manuals, built, called, expected):
    found = await MindRetriever(manuals, **built).ainvoke("glaze", **called)
    assert sorted(document.id for document in found) == list(expected)


def test_a_document_has_the_records_metadata_at_the_top_but_keeps_its_trust(mind):
    given = {"source": "glazes.pdf", "page": 4, "trust": "user"}
    mind.memory.ingest([{"text": "Celadon needs iron", "trust": "untrusted", "metadata": given}])
    (found,) = MindRetriever(mind).invoke("celadon")
    assert {key: found.metadata[key] for key in given} == {**given, "trust": "untrusted"}
    assert found.metadata["metadata"] == given


def test_only_records_that_match_in_word_or_meaning_are_returned(open_mind):
    mind = open_mind()
    said = {"dog": "My dog is called Biscuit", "ferry": "The ferry leaves at noon", "tax": "Invoices are due monthly"}
    mind.memory.ingest({"id": id_, "text": text, "thread": "notes"} for id_, text in said.items())
    retriever = MindRetriever(mind)
    assert retriever.invoke("What is the boiling point of mercury?") == []
    assert [document.id for document in retriever.invoke("What is my pet's name?")] == ["dog"]
    assert len(retriever.invoke("What is the boiling point of mercury?", min_strength=0)) == 3


def test_one_shared_word_is_a_match_unless_a_strength_is_asked_for(mind):
    question = "Which glazes, clays, slips and stains suit the studio kiln?"
    assert len(MindRetriever(mind).invoke(question)) == 3
    assert MindRetriever(mind, min_strength=0.5).invoke(question) == []


def test_a_strength_out_of_range_is_refused(mind):
    with pytest.raises(InvalidInput, match="from 0 to 1"):
        MindRetriever(mind, min_strength=50).invoke("kiln")


def test_an_option_that_has_no_effect_is_named(mind):
    with pytest.warns(UserWarning, match="ignores search_kwargs"):
        MindRetriever(mind, search_kwargs={"k": 1})
