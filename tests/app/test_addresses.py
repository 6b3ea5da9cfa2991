"""Names are resolved by a stand-in, and only servers that the tests start are reached."""

import json
import logging
import socket

import pytest

from wakeful import InvalidInput, NotFound, restore
from wakeful.app.health import examine

pytestmark = pytest.mark.usefixtures("keywords_only")
LOOPBACK = {"private": ["127.0.0.1"]}


@pytest.fixture
def names(monkeypatch):
    known, real = {"127.0.0.1": "127.0.0.1"}, socket.getaddrinfo

    def resolve(host, *arguments, **options):
        if host not in known:
            raise socket.gaierror("no such name")
        return real(known[host], *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    return known


@pytest.fixture
def hook(site):
    site.pages |= {"/ada-s3cret": "Thanks", "/bo-s3cret": "Thanks"}
    return site.url.replace("http", "json")


def tell(mind, text):
    mind.observe(text, urgency=1)
    mind.tick()


@pytest.fixture
def open_mind(open_mind):
    return lambda **options: open_mind(**{"model": None, **options})


@pytest.mark.both
def test_each_users_notices_go_to_their_own_webhook(open_mind, site, hook):
    ada = open_mind(notices={"urls": [f"{hook}/ada-s3cret"]})
    bo = ada.for_user("bo")
    tell(bo, "Old news")
    added = bo.addresses.add(f"{hook}/bo-s3cret")
    tell(ada, "For Ada")
    tell(bo, "For Bo")
    bo.addresses.remove(added.id)
    tell(bo, "For nobody")
    sent = [(path, json.loads(body)["message"].rpartition(": ")[2]) for path, body, _ in site.posts]
    assert sent == [("/ada-s3cret", "For Ada"), ("/bo-s3cret", "For Bo")]


def test_a_guarded_webhook_gets_what_apprise_would_send(open_mind, site, hook):
    mind = open_mind(web=LOOPBACK)
    for guarded in (False, True):
        mind.addresses.add(f"{hook.replace('//', '//bo:pass@')}/{'bo' if guarded else 'ada'}-s3cret", guarded=guarded)
    tell(mind, "The <b>pump</b> has failed")
    one, other = ((json.loads(body), credentials) for _, body, credentials in site.posts)
    assert one == other


def test_a_guarded_ntfy_address_publishes_to_its_topic(open_mind, site, hook):
    mind = open_mind(web=LOOPBACK)
    mind.addresses.add(f"ntfy://tk_abc@127.0.0.1:{site.server_port}/bo-s3cret", guarded=True)
    tell(mind, "Grüße")
    assert site.posts == [("/bo-s3cret", str(mind.notices.list()[0]), "Bearer tk_abc")]


def test_the_api_refuses_what_it_cannot_guard(mind, serve, site, names):
    names["inside.test"] = "127.0.0.1"
    bo, port = serve(mind).client("bo"), site.server_port
    for url, reason in {
        f"json://127.0.0.1:{port}/s3cret": "not a public address",
        f"ntfy://inside.test:{port}/s3cret": "not a public address",
        "jsons://unknown.test/s3cret": "no such name",
        "syslog://s3cret": "must begin with",
        f"mailto://bo:s3cret@inside.test:{port}": "must begin with",
        "discord://1/s3cret?template=config.toml": "no options",
        "s3cret": "must begin with",
        "json://": "cannot use",
    }.items():
        refusal = bo.post("/api/addresses", json={"url": url})
        assert (refusal.status_code, reason in refusal.text, "s3cret" in refusal.text) == (422, True, False), url
    assert bo.get("/api/addresses").json()["items"] == []


def test_an_address_is_guarded_again_when_it_is_used(open_mind, site, hook):
    open_mind(web=LOOPBACK).addresses.add(f"{hook}/bo-s3cret", guarded=True)
    tell(open_mind(), "The pump has failed")
    assert site.posts == []


def test_a_guarded_address_is_not_followed_through_a_redirect(open_mind, site, hook):
    site.pages["/moved"] = 307, {"Location": "/bo-s3cret"}, []
    mind = open_mind(web=LOOPBACK, notices={"tries": 1})
    mind.addresses.add(f"{hook}/moved", guarded=True)
    tell(mind, "The pump has failed")
    assert set(site.visits) == {"/moved"}
    assert "could not be sent" in mind.notices.list()[-1].text


def test_an_address_is_in_a_backup_and_in_no_listing_log_or_dump(open_mind, hook, tmp_path, home, caplog):
    caplog.set_level(logging.DEBUG)
    mind = open_mind(web=LOOPBACK)
    mind.addresses.add(f"{hook}/ada-s3cret")
    mind.addresses.add(f"{hook}/bo-s3cret", guarded=True)
    tell(mind, "The pump has failed")
    mind.db.dump(tmp_path / "dump.jsonl")
    assert "s3cret" not in caplog.text + repr(mind.addresses.list()) + (tmp_path / "dump.jsonl").read_text()
    restore(mind.db.backup(tmp_path / "backup.zip").path, tmp_path / "restored")
    assert open_mind(home=tmp_path / "restored").addresses.list() == mind.addresses.list()
    mind.memory.erase(everything=True)
    assert not any(b"s3cret" in file.read_bytes() for file in home.glob("mind.db*"))


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("ntfy://s3cret", "ntfy://..."),
        ("tgram://123456789:s3cret/42", "tgram://..."),
        ("jsons://bo:s3cret@example.org:8443/s3cret?-key=s3cret", "jsons://example.org:8443/..."),
    ],
)
def test_a_listing_shows_no_more_than_the_host(mind, url, shown):
    assert mind.addresses.add(url).url == shown


def test_a_bad_address_is_refused_and_another_users_cannot_be_removed(mind):
    with pytest.raises(InvalidInput, match="cannot use the address nosuch://"):
        mind.addresses.add("nosuch://s3cret")
    with pytest.raises(NotFound):
        mind.for_user("bo").addresses.remove(mind.addresses.add("ntfy://s3cret").id)


def test_doctor_finds_a_bad_address_in_the_settings(open_mind):
    mind = open_mind(notices={"urls": ["ntfy://s3cret", "ntfi://s3cret"]})
    (failed,) = (finding.detail for finding in examine(mind, call=False) if finding.status == "failed")
    assert failed.startswith("Entry 2 of the setting notices.urls is wrong. Apprise cannot use the address ntfi://...")
