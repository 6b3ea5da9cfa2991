"""Every adapter keeps users apart as LangGraph apps name them."""

from dataclasses import dataclass

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import PIIMiddleware

from support.saying import last_result
from wakeful import InvalidInput, MindMiddleware, MindRetriever, create_graph, memory_tools
from wakeful.testing import call

SECRET, QUESTION = "My locker code is 4411", "What is my locker code?"


@dataclass
class Account:
    email: str


NAMINGS = {
    "configurable user_id": (None, lambda name: {"config": {"configurable": {"user_id": name}}}),
    "configurable user": (None, lambda name: {"config": {"configurable": {"user": name}}}),
    "context user_id": (None, lambda name: {"context": {"user_id": name}}),
    "function": (
        lambda runtime: runtime.context["account"].email,
        lambda name: {"context": {"account": Account(name)}},
    ),
}


@pytest.fixture(params=NAMINGS)
def naming(request):
    return NAMINGS[request.param]


def test_the_middleware_keeps_users_apart(mind, model, naming):
    choice, as_user = naming
    agent = create_agent(model, [], middleware=[MindMiddleware(mind, user=choice)])
    agent.invoke({"messages": [SECRET]}, **as_user("ana"))
    agent.invoke({"messages": [QUESTION]}, **as_user("bo"))
    assert "4411" not in model.prompt
    assert mind.for_user("ana").memory.history()[0].text == SECRET


def test_the_tools_keep_users_apart(mind, model, naming):
    choice, as_user = naming
    mind.for_user("ana").memory.ingest([{"text": SECRET}])
    agent = create_agent(model, memory_tools(mind, user=choice))
    for name in ("ana", "bo"):
        model.script(call("recall", query="locker"), "Fine.")
        agent.invoke({"messages": [QUESTION]}, **as_user(name))
        assert ("4411" in last_result(model).text) == (name == "ana")


@pytest.mark.parametrize("named", [{"config": {"configurable": {"user_id": 7}}}, {"context": {"user_id": "7"}}])
def test_the_graph_keeps_users_apart(mind, named):
    create_graph(mind).invoke({"messages": [SECRET]}, **named)
    assert (mind.memory.history(), len(mind.for_user("7").memory.history())) == ([], 2)


def test_the_retriever_keeps_users_apart(mind):
    mind.for_user("ana").memory.ingest([{"text": SECRET}])
    assert MindRetriever(mind).invoke("locker", {"configurable": {"user_id": "ana"}})
    assert MindRetriever(mind, user="ana").invoke("locker")
    assert MindRetriever(mind).invoke("locker", {"configurable": {"user_id": "bo"}}) == []


def test_the_adapters_choice_beats_the_runs_and_yields_to_an_authenticated_identity(mind):
    graph = create_graph(mind, user="shared")
    graph.invoke({"messages": ["One"]}, {"configurable": {"user_id": "ana"}})
    graph.invoke({"messages": ["Two"]}, {"configurable": {"langgraph_auth_user": {"identity": "bo"}}})
    assert [mind.for_user(name).memory.history()[0].text for name in ("shared", "bo")] == ["One", "Two"]


def test_a_function_that_lacks_its_context_is_an_error_and_stores_nothing(mind):
    with pytest.raises(InvalidInput, match="needs the run's context"):
        create_graph(mind, user=lambda runtime: runtime.context.email).invoke({"messages": [SECRET]})
    assert mind.memory.history() == []


def test_the_minds_tools_are_chosen_by_name(mind, model):
    create_agent(model, [], middleware=[MindMiddleware(mind, tools=["remember"])]).invoke({"messages": ["Hello"]})
    assert [tool["function"]["name"] for tool in model.tools[-1]] == ["remember"]
    with pytest.raises(InvalidInput, match="search_memory"):
        MindMiddleware(mind, tools=["recall"])


def test_a_tools_output_is_stored_as_the_hosts_redaction_leaves_it(mind, model, tmp_path):
    def customer() -> str:
        """Look the customer up."""
        return "The customer is reached at ana@example.org"

    redaction = PIIMiddleware("email", apply_to_tool_results=True)
    model.script(call("customer"), "Found.")
    create_agent(model, [customer], middleware=[redaction, MindMiddleware(mind)]).invoke({"messages": ["Look it up"]})
    assert mind.memory.recall("customer reached")[0].text == "The customer is reached at [REDACTED_EMAIL]"
    assert "ana@example.org" not in mind.db.dump(tmp_path / "all.jsonl").path.read_text()
    assert "ana@example.org" not in mind.trace().model_dump_json()


def test_sleep_with_no_model_says_so(open_mind, model):
    mind = open_mind(model=None)
    create_agent(model, [], middleware=[MindMiddleware(mind)]).invoke({"messages": [SECRET]})
    assert "no model" in mind.sleep().warning
