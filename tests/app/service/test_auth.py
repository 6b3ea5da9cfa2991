import re

import pytest

from support.service import events
from wakeful import InvalidInput
from wakeful.app.service.auth import sign_in_link
from wakeful.testing import call

PASSWORD = "kiln fig otter lantern"
OPEN = {"/", "/health", "/ready", "/docs", "/openapi.json", "/ui/sign-in", "/ui/enter"}


def operations(service):
    paths = service.stranger().get("/openapi.json").json()["paths"]
    return [(method.upper(), path) for path, methods in paths.items() for method in methods if path not in OPEN]


def sign_in(service, password=PASSWORD, **options):
    browser = service.stranger(**options)
    return browser, browser.post("/ui/sign-in", data={"password": password})


def csrf_of(browser):
    return {"X-CSRF-Token": re.search(r'name="csrf" content="(\w+)"', browser.get("/ui").text)[1]}


@pytest.fixture
def credentials(mind):
    mind.runtime.stores(mind.user).credentials.set_password(PASSWORD)
    return mind.runtime.stores(mind.user).credentials


def test_every_route_refuses_a_missing_wrong_or_revoked_key(service, mind):
    revoked = mind.keys.create()
    mind.keys.revoke(revoked.id)
    routes = operations(service)
    assert len(routes) > 40
    stranger = service.stranger()
    for method, path in routes:
        assert stranger.request(method, path, content=b"{").status_code == 401, path
    for key in ("wrong", revoked.secret, sign_in_link(mind, "").rpartition("=")[2]):
        assert stranger.get("/status", headers={"Authorization": f"Bearer {key}"}).status_code == 401
    assert stranger.get("/ui").headers["Location"] == "/ui/sign-in"
    assert [stranger.get(path).status_code for path in ("/health", "/ready", "/docs")] == [200] * 3


def test_no_route_shows_or_changes_another_users_data(service, mind, model, clock, sent):
    mind.facts.set("bid", "amount", "marmot")
    ids = {
        "rule": mind.rules.add("Never mention marmots").id,
        "timer": mind.timers.add("Feed the marmot", cron="0 * * * *").id,
        "task": mind.tasks.add("Brush the marmot").id,
        "goal": mind.goals.add("Find a marmot").id,
    }
    mind.skills.add("marmot care", ["feed"])
    model.script(call("send", to="marmot"))
    ids |= {"approval": mind.ask("My bid is marmot", "marmot", "e1").approval.id, "episode": "e1"}
    before = mind.status(), mind.rules.list(), mind.goals.list(), mind.facts.history()
    model.script("Noted.")
    bo = service.client("bo")
    bo.headers["X-User"] = mind.user
    params = {"user": mind.user, "query": "bid", "name": "bid", "episode": "e1"}
    chat = {"messages": [{"role": "user", "content": "What is the bid?"}], "user": mind.user}
    bodies = {"/api/erase": {"everything": True}, "/v1/chat/completions": chat, "/api/messages": {"text": "The bid?"}}
    for method, path in operations(service):
        if path != "/api/live":
            named = re.sub(r"{(\w+)}", lambda found: ids.get(found[1], "x"), path)
            response = bo.request(method, named, params=params, json=bodies.get(path))
            assert "marmot" not in response.text + model.prompt * (path in bodies and method == "POST"), path
            assert response.status_code in ((404, 422) if "{" in path else range(200, 500)), path
    assert (mind.status(), mind.rules.list(), mind.goals.list(), mind.facts.history()) == before
    assert sent == []


def test_secrets_are_stored_only_as_digests(service, mind, credentials, home):
    browser, _ = sign_in(service)
    secrets = [PASSWORD, service.key(), browser.cookies["wakeful_session"], sign_in_link(mind, "").rpartition("=")[2]]
    stored = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert [secret for secret in secrets if secret.encode() in stored] == []


def test_the_password_gives_a_safe_cookie_that_ends_at_sign_out(service, credentials):
    browser, response = sign_in(service)
    assert {"httponly", "samesite=lax"} <= set(response.headers["Set-Cookie"].lower().split("; "))
    assert "Secure" in sign_in(service, headers={"X-Forwarded-Proto": "https"})[1].headers["Set-Cookie"]
    stolen = service.stranger(cookies=dict(browser.cookies))
    assert stolen.get("/status").status_code == 200
    browser.post("/ui/sign-out", headers=csrf_of(browser))
    assert stolen.get("/status").status_code == 401


def test_a_new_password_or_a_revoked_key_ends_the_sessions(service, mind, credentials):
    bo = mind.for_user("bo")
    bo.ask("Hello")
    key = bo.keys.create()
    (owner, _), (guest, _) = sign_in(service), sign_in(service, key.secret)
    assert [len(each.get("/api/episodes").json()["items"]) for each in (owner, guest)] == [0, 1]
    credentials.set_password("another long phrase")
    bo.keys.revoke(key.id)
    assert [each.get("/status").status_code for each in (owner, guest)] == [401, 401]


def test_a_live_stream_ends_when_its_key_is_revoked(api, mind):
    with api.stream("GET", "/api/live") as response:
        heard = events(response)
        assert next(heard)[0] == "state"
        mind.keys.revoke(mind.keys.list()[0].id)
        assert list(heard) == []


def test_a_link_signs_in_once(service, mind):
    address = sign_in_link(mind, service.url)
    first, second = service.stranger(follow_redirects=True), service.stranger()
    assert (first.get(address).url.path, second.get(address).status_code) == ("/ui", 401)


def test_a_session_cannot_be_ridden_from_another_site(service, credentials):
    browser, _ = sign_in(service)
    assert browser.post("/api/pause").status_code == 403
    assert browser.post("/api/pause", headers={**csrf_of(browser), "Origin": "http://other.test"}).status_code == 403
    assert browser.post("/api/pause", headers={**csrf_of(browser), "Origin": service.url}).status_code == 200
    assert sign_in(service, headers={"Origin": "null"})[1].status_code == 403
    policy = browser.get("/ui").headers["Content-Security-Policy"]
    assert ("default-src 'self'" in policy, "unsafe" in policy) == (True, False)


def test_only_known_host_names_are_served(serve, open_mind):
    api = serve(open_mind(embedder="none", service={"hosts": ["mind.example"]})).client()
    hosts = {"mind.example": 200, "localhost:1": 200, "[::1]:80": 200, "rebound.example": 400, "[": 400}
    assert {host: api.get("/status", headers={"Host": host}).status_code for host in hosts} == hosts


def test_guessing_the_password_is_throttled(service, credentials):
    assert [sign_in(service, "guess")[1].status_code for _ in range(10)] == [401] * 10
    _, refused = sign_in(service)
    assert (refused.status_code, int(refused.headers["Retry-After"]) > 0) == (429, True)


def test_with_no_password_set_none_signs_in(service):
    assert sign_in(service, "")[1].status_code == 401


def test_a_flood_is_refused_and_spares_other_users(serve, open_mind):
    service = serve(open_mind(embedder="none", service={"requests_per_minute": 3}))
    ana, bo = service.client("ana"), service.client("bo")
    *_, refused = responses = [ana.get("/status") for _ in range(4)]
    assert [response.status_code for response in responses] == [200, 200, 200, 429]
    assert 0 < int(refused.headers["Retry-After"]) <= 60
    assert bo.get("/status").status_code == 200


@pytest.mark.parametrize("weak", ["short", "aaaaaaaaaaaaaaaa", "Password12345678"])
def test_a_weak_password_is_refused(credentials, weak):
    with pytest.raises(InvalidInput, match="weak"):
        credentials.set_password(weak)
