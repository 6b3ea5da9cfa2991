"""Every place that shows the hits of a search says so when none of them matches well."""

import json

import pytest

from support.processes import wakeful
from support.saying import last_result
from wakeful import memory_tools
from wakeful.cognition.rules.matches import NO_GOOD_MATCH, has_good_match
from wakeful.testing import call

RECORDS = [
    {"text": "Our puppy chewed the couch"},
    {"text": "The electricity bill is overdue"},
    {"text": "We fly to Lisbon for the holidays"},
    {"text": "My sister is allergic to peanuts"},
]
ON_TOPIC, OFF_TOPIC = "What did the dog destroy?", "Who won the 1998 World Cup?"


@pytest.fixture
def mind(mind):
    mind.memory.ingest(RECORDS)
    return mind


@pytest.mark.parametrize("embedder", [None, "multilingual"])
def test_paraphrases_match_and_other_subjects_do_not(multilingual, open_mind, embedder):
    memory = open_mind(embedder=embedder).memory
    memory.ingest(RECORDS)
    matching = [ON_TOPIC, "unpaid utilities", "Who can't eat nuts?", *(["Куда мы летим?"] if embedder else [])]
    others = [OFF_TOPIC, "xqzzy plorf", "quantum chromodynamics", "Wie hoch ist der Mount Everest?"]
    assert [query for query in [*matching, *others] if has_good_match(memory.recall(query))] == matching


def test_one_word_shared_by_chance_is_not_a_good_match(mind):
    hits = mind.memory.recall("How many chromosomes does a fruit fly have in each cell?")
    assert hits[0].is_a_match
    assert not has_good_match(hits)


def test_the_command_says_so_and_its_json_stays_a_list(mind):
    assert wakeful("recall", OFF_TOPIC).stdout.startswith(NO_GOOD_MATCH)
    done = wakeful("recall", OFF_TOPIC, "--json")
    assert isinstance(json.loads(done.stdout), list)
    assert NO_GOOD_MATCH in done.stderr


@pytest.mark.parametrize(("query", "heading"), [(OFF_TOPIC, NO_GOOD_MATCH), (ON_TOPIC, "Found"), ("", "Found")])
def test_the_models_own_search_says_so(mind, model, query, heading):
    model.script(call("search_memory", query=query), "Noted.")
    mind.ask("Look it up")
    assert last_result(model).text.startswith(heading)


def test_the_tool_for_other_agents_says_so(mind):
    recall = next(tool for tool in memory_tools(mind) if tool.name == "recall")
    assert recall.invoke({"query": OFF_TOPIC}).startswith(NO_GOOD_MATCH)
    assert NO_GOOD_MATCH not in recall.invoke({"query": ON_TOPIC})


def test_the_api_and_the_console_say_so(mind, serve):
    api = serve(mind).client()
    for query, caveat in [(OFF_TOPIC, NO_GOOD_MATCH), (ON_TOPIC, None)]:
        found = api.get("/api/recall", params={"query": query}).json()
        assert found["items"]
        assert (found["matched"], found["caveat"]) == (not caveat, caveat)
        assert (NO_GOOD_MATCH in api.get("/ui/memory", params={"query": query}).text) == bool(caveat)
