"""The guard is tested with a transport that opens no socket, and with a server that the test starts."""

import gzip
import itertools
import json
import time

import httpx
import pytest

from support.saying import last_result
from wakeful.testing import call
from wakeful.tools.base import ToolFailure
from wakeful.tools.fetcher import Fetcher
from wakeful.tools.settings import WebSettings

PUBLIC = "93.184.215.14"


class Network(httpx.MockTransport):
    """Answers every request itself, and notes where it would have gone."""

    def __init__(self, redirect=None):
        self.requests = []
        super().__init__(lambda request: self.answer(request, redirect))

    def answer(self, request, redirect):
        self.requests.append(request)
        if redirect and request.url.path == "/start":
            return httpx.Response(302, headers={"Location": redirect})
        return httpx.Response(200, text="hello")


def fetcher(network, *answers, **settings):
    """Names resolve to each list of addresses in turn."""
    queue = itertools.chain(answers, itertools.repeat(answers[-1]))
    return Fetcher(WebSettings(**settings), lambda host: next(queue), network)


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1",
        "10.0.0.5",
        "172.16.0.1",
        "192.168.1.1",
        "169.254.0.7",
        "100.64.0.1",
        "0.0.0.0",
        "224.0.0.1",
        "::1",
        "fe80::1",
        "fd00::1",
        "::ffff:10.0.0.5",
        "64:ff9b::a00:5",
        "2002:a00:5::1",
    ],
)
def test_an_address_that_is_not_public_is_refused_however_it_is_reached(address):
    literal = f"http://[{address}]/" if ":" in address else f"http://{address}/"
    for url, redirect, answers in [
        (literal, None, [[PUBLIC]]),
        ("http://site.test/", None, [[PUBLIC, address]]),
        ("http://site.test/start", literal, [[PUBLIC]]),
        ("http://site.test/start", "/again", [[PUBLIC], [address]]),
    ]:
        network = Network(redirect)
        with pytest.raises(ToolFailure, match="not a public address"):
            fetcher(network, *answers).get(url)
        assert [request.url.host for request in network.requests] == [PUBLIC] * bool(redirect)


def test_the_connection_goes_to_the_address_that_was_checked():
    network = Network()
    assert fetcher(network, [PUBLIC], ["127.0.0.1"]).get("https://site.test:8443/a?b=c").body == b"hello"
    (request,) = network.requests
    assert (str(request.url), request.headers["Host"]) == (f"https://{PUBLIC}:8443/a?b=c", "site.test:8443")
    assert request.extensions["sni_hostname"] == "site.test"


@pytest.mark.parametrize("url", ["file:///etc/hostname", "ftp://site.test/", "site.test", "http://", "http://a:b:c/"])
def test_only_http_and_https_are_fetched(url):
    network = Network()
    with pytest.raises(ToolFailure):
        fetcher(network, [PUBLIC]).get(url)
    assert network.requests == []


@pytest.mark.parametrize(
    ("redirect", "reason"), [("file:///etc/hostname", "only full http"), ("/start", "more than 5 times")]
)
def test_a_redirect_is_held_to_the_same_rules(redirect, reason):
    with pytest.raises(ToolFailure, match=reason):
        fetcher(Network(redirect), [PUBLIC]).get("http://site.test/start")


@pytest.mark.parametrize("listed", ["Wiki.test", "127.0.0.1", "127.0.0.0/8"])
def test_the_settings_can_list_a_private_host(site, listed, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", site.url)
    site.pages["/page"] = "Hello"
    host = f"wiki.test:{site.server_port}"
    assert b"Hello" in fetcher(None, ["127.0.0.1"], private=[listed]).get(f"http://{host}/page").body
    assert (site.hosts, site.visits) == ([host], ["/page"])


def dripping():
    for _ in range(200):
        time.sleep(0.05)
        yield b"."


@pytest.mark.parametrize(
    ("headers", "chunks", "reason"),
    [
        ({}, itertools.repeat(b"x" * 10_000, 1000), "larger than"),
        ({"Content-Encoding": "gzip"}, [gzip.compress(b"x" * 10_000_000)], "larger than"),
        ({"Content-Encoding": "gzip, gzip"}, [b""], "compressed"),
        ({}, dripping(), "took more than"),
    ],
    ids=["endless", "bomb", "layers", "slow"],
)
def test_size_and_time_are_capped(site, headers, chunks, reason):
    site.pages["/page"] = 200, headers, chunks
    with pytest.raises(ToolFailure, match=reason):
        Fetcher(WebSettings(private=["127.0.0.1"], max_bytes=100_000, timeout=3)).get(f"{site.url}/page")


@pytest.fixture
def fetch(open_mind, model, site):
    def fetch(page, private=("127.0.0.1",), **arguments):
        site.pages["/page"] = page
        model.script(call("web_fetch", url=f"{site.url}/page", **arguments), "Done.")
        open_mind(web={"private": private}, recall={"enabled": False}).ask(f"Read {site.url}/page")
        return last_result(model).text

    return fetch


def test_by_default_the_model_cannot_reach_this_machine(fetch, site):
    assert "not a public address" in fetch("Secret", private=())
    assert site.visits == []


@pytest.mark.parametrize(
    ("kind", "body", "told"),
    [
        (
            "text/html",
            '<html><meta charset="iso-8859-1"><body><p>Le café est fermé à côté</p></body></html>'.encode("latin-1"),
            "café est fermé",
        ),
        ("text/plain; charset=utf-16", "Café".encode("utf-16"), "Café"),
        ("application/json", b'{"a": 1}', '{"a": 1}'),
        ("image/png", b"\x89PNG", "not text"),
    ],
    ids=["html", "plain", "json", "image"],
)
def test_a_page_is_read_as_text(fetch, kind, body, told):
    assert told in fetch((200, {"Content-Type": kind}, [body]))


def test_a_long_page_is_read_in_parts(fetch):
    page = 200, {"Content-Type": "text/plain"}, [b"word " * 2000 + b"THE END"]
    assert "[part 1 of 2]" in fetch(page)
    assert "THE END" in fetch(page, part=2)
    assert "The last is part 2" in fetch(page, part=9)


def test_search_asks_searxng_and_its_results_may_be_fetched(open_mind, model, site):
    results = {"results": [{"title": "Pears", "url": f"{site.url}/pears", "content": "All about pears"}]}
    site.pages["/search"] = 200, {"Content-Type": "application/json"}, [json.dumps(results).encode()]
    model.script(call("web_search", query="pears & figs #1"), call("web_fetch", url=f"{site.url}/pears"), "Done.")
    mind = open_mind(web={"searxng_url": site.url})
    assert mind.ask("Look it up").outcome == "answered"
    assert site.visits == ["/search?q=pears+%26+figs+%231&format=json"]
    assert mind.trace().tools[0].result.text.startswith("<untrusted>\nPears\n")
