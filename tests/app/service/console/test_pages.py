"""The Observatory's pages as the server sends them."""

import html
import re
from itertools import combinations
from math import dist

import networkx as nx

from support.browser import PAGES
from support.lives import live
from wakeful import create_graph
from wakeful.app.plain_words import PLAIN
from wakeful.app.service.console.charts.cycle import CYCLE
from wakeful.app.service.console.charts.entity_graph import MAX_NODES, lay_out
from wakeful.app.service.console.wording import NODES, SIGNALS
from wakeful.cognition.ranking import coverage, scores
from wakeful.graphs.specialists.registry import builtin_specialists
from wakeful.testing import call

ODD = ["", "\x00", "-1", "9" * 30, "99999999", "0001-01-01", '"*( OR %_', "窑" * 300]


def words(response):
    assert response.status_code == 200, response.text
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", response.text)).split())


def test_the_diagram_has_the_nodes_and_edges_of_the_cycle(mind):
    edges = {(edge.source, edge.target) for edge in create_graph(mind).get_graph().edges}
    drawn = {(start, end) for start, end in edges if start != end and "__" not in start + end}
    assert (set(CYCLE.arrows), set(CYCLE.boxes)) == (drawn, {node for edge in drawn for node in edge})


def test_no_query_string_breaks_a_page(serve, open_mind, make_sender, model, clock):
    options = {"heartbeat": {"seconds": 3600}, "service": {"requests_per_minute": 10_000}}
    mind = live(open_mind(embedder="none", tools=[make_sender(approval=True)], **options), model, clock)
    api = serve(mind).client()
    sound = {
        "query": "kiln",
        "subject": "stand-up",
        "attribute": "room",
        "episode": mind.trace().episode,
        "record": "m1",
    }
    read = {
        "/ui": "thread offset limit",
        "/ui/trace": "episode",
        "/ui/state": "days",
        "/ui/memory": "query trust since until offset",
        "/ui/facts": "query past",
        "/ui/fact": "subject attribute offset",
        "/ui/entities": "name beside",
        "/ui/episodes": "query offset",
        "/ui/record": "record",
    }
    for page in PAGES:
        assert api.get(page, params=sound).status_code == 200, page
        for name in read.get(page, "offset").split():
            for value in ODD:
                response = api.get(page, params={**sound, name: value})
                assert response.status_code in (200, 404, 422), (page, name, value)
                assert response.headers["Content-Type"].startswith("text/html")


def test_no_page_shows_another_users_data(mind, model, clock, serve):
    live(mind, model, clock).pause()
    service = serve(mind)
    asked = {"query": "accounts", "subject": "kiln", "attribute": "fires on", "episode": mind.trace().episode}
    own, others = (
        " ".join(api.get(page, params=asked).text for page in PAGES) for api in map(service.client, (None, "bo"))
    )
    secrets = ["Priya", "Tuesdays", "25 words", "ferns", "Move house", "Greet Bo", "a.md", "may clash", "Two days were"]
    assert [secret for secret in secrets if secret not in own or secret in others] == []


def test_a_long_list_is_paged_and_keeps_its_filter(mind, api):
    for number in range(60):
        mind.facts.set(f"pot {number}", "glaze", "celadon")
    mind.facts.set("kiln", "colour", "red")
    first = api.get("/ui/facts", params={"query": "CELADON"})
    second = api.get("/ui/facts" + html.unescape(re.search(r'href="(\?[^"]*)">Next', first.text)[1]))
    assert [words(page).count("glaze: celadon") for page in (first, second)] == [50, 10]
    assert ("kiln" in words(second), "Next" in words(second), "Previous" in words(second)) == (False, False, True)


def test_a_hit_shows_what_each_signal_gave(mind, api):
    mind.memory.ingest([{"text": "The kiln fires on Tuesdays"}, {"text": "Omar drives the van"}])
    hit = mind.memory.recall("kiln")[0]
    shown = words(api.get("/ui/memory", params={"query": "kiln", "since": "", "trust": ""}))
    assert f"Score {hit.score:.2f}" in shown
    assert [name for name, part in hit.why.items() if part and f"{SIGNALS[name]} {part:+.2f}" not in shown] == []


def test_every_kind_of_episode_has_a_page(mind, model, clock, serve):
    live(mind, model, clock)
    mind.memory.ingest([{"text": f"Pot {number} has cracked"} for number in range(5)])
    model.script("SILENT")
    mind.ask("Three of the pots have cracked")
    for _ in range(4):
        clock.advance(hours=5)
        mind.tick()
    api = serve(mind).client()
    links = re.findall(r'href="(/ui/trace[^"]*)"', api.get("/ui/episodes").text)
    titles = {re.search("<h1>(.*)</h1>", api.get(link).text)[1] for link in links}
    assert titles == {"Why this answer", "Trace of background work", "Trace of a sleep", "Trace of a thought"}


def test_a_turn_is_shown_as_a_turn_whatever_its_thread_is_called(mind, api):
    episode = mind.ask("I slept badly", "sleep:diary").episode
    assert "Why this answer" in words(api.get("/ui/trace", params={"episode": episode}))


def test_an_erased_trace_says_so_and_shows_none_of_the_words(mind, api):
    episode = mind.ask("The code is heron-5521", episode="a/b?c").episode
    mind.memory.erase("heron-5521")
    shown = words(api.get("/ui/trace", params={"episode": episode}))
    assert ("This prompt has been erased" in shown, "heron" in shown) == (True, False)


def test_a_pruned_trace_still_shows_what_was_said(mind, model, clock, serve):
    model.script("On Tuesdays.")
    episode = mind.ask("When does the kiln fire?").episode
    clock.advance(days=400)
    mind.db.prune()
    api = serve(mind).client()
    shown = words(api.get("/ui/trace", params={"episode": episode}))
    assert ("was pruned" in shown, "When does the kiln fire? On Tuesdays." in shown) == (True, True)
    assert "On Tuesdays. Copy Regenerate Why this answer" in words(api.get("/ui"))


def test_spending_and_self_state_are_plotted(mind, clock, api):
    for day in range(3):
        mind.ask(f"Day {day} went well")
        clock.advance(days=1)
    page = api.get("/ui/state", params={"days": 3})
    assert re.findall(r"<title>(\d) Jan 2026: ([\d,]+) tokens", page.text) == [
        (str(spent.day.day), f"{spent.tokens:,}") for spent in mind.spending(3)[:2]
    ]
    assert "each of the last 2 episodes" in words(page)


def test_a_crowded_graph_is_cut_down_and_its_names_kept_apart():
    graph = nx.complete_graph([f"name {number}" for number in range(80)])
    for number, (*_, link) in enumerate(graph.edges(data=True)):
        link.update(weight=number % 10 / 10, records=1, learned=0, label="")
    layout = lay_out(graph, "name 79")
    assert (len(layout.nodes), layout.left_out) == (MAX_NODES, 80 - MAX_NODES)
    assert sum("name 79" in link.ends for link in layout.links) == MAX_NODES - 1
    assert min(dist(one[:2], other[:2]) for one, other in combinations(layout.nodes.values(), 2)) > 8


def test_no_draft_is_streamed_that_a_rule_forbids(mind, model, api):
    mind.rules.add('Never say "heron"')
    model.script("It is a heron.", "It is a bird.")
    streamed = api.post("/ui/turn", json={"text": "What is that?"}).text
    assert ("heron" in streamed, "It is a bird." in streamed) == (False, True)


def test_a_notice_names_the_page_where_it_would_name_a_command(mind, model, api):
    model.script(call("send", to="bo"))
    mind.goals.add("Greet Bo")
    mind.tick()
    assert "see `wakeful approvals`" in mind.notices.list()[0].text
    assert ["see the Approvals page" in words(api.get(page)) for page in ("/ui", "/ui/inbox")] == [True, True]


def test_every_signal_specialist_and_node_has_plain_words(mind):
    specialists = {each.__name__ for each in builtin_specialists(mind.runtime.settings)}
    assert {*scores.SIGNALS, *scores.THEMES, *coverage.WEIGHTS} <= SIGNALS.keys()
    assert specialists <= PLAIN.keys()
    assert CYCLE.boxes.keys() == NODES.keys()


def test_with_no_model_the_chat_says_how_to_set_one(serve, open_mind, api):
    offline = serve(open_mind(model=None, embedder="none", user="bo")).client()
    assert ["wakeful init" in words(client.get("/ui")) for client in (offline, api)] == [True, False]
