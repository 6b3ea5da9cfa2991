import pytest

from wakeful import Mind, SettingsError
from wakeful.app.service.auth import sign_in_link

APP = "https://app.example"
ALLOWED = "Access-Control-Allow-Origin"
PREFLIGHT = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization, x-anything"}


@pytest.fixture
def mind(open_mind):
    return open_mind(embedder="none", service={"origins": ["https://App.example:443/"], "body_megabytes": 1})


def test_a_listed_origins_preflight_passes_without_a_key(service):
    page = service.stranger(headers={"Origin": APP, **PREFLIGHT})
    for path in ("/api/messages", "/v1/chat/completions", "/mcp"):
        answer = page.options(path)
        assert (answer.status_code, answer.headers[ALLOWED]) == (200, APP)
        assert answer.headers["Access-Control-Allow-Headers"] == "authorization, x-anything"


def test_a_listed_origin_can_read_answers_and_errors(service, api, monkeypatch):
    api.headers["Origin"] = APP
    monkeypatch.setattr(Mind, "pause", lambda _: 1 / 0)
    answers = {
        200: api.get("/v1/models"),
        401: service.stranger().post("/api/messages", headers={"Origin": APP}),
        404: api.get("/api/nothing"),
        413: api.post("/api/records", content=b" " * 1_000_001),
        422: api.get("/api/recall"),
        500: api.post("/api/pause"),
    }
    seen = [(answer.status_code, answer.headers.get(ALLOWED)) for answer in answers.values()]
    assert seen == [(status, APP) for status in answers]


def test_another_origin_is_told_of_the_setting_and_can_read_nothing(service, api):
    refused = service.stranger().options("/api/messages", headers={"Origin": "https://other.example", **PREFLIGHT})
    assert "origins under [service]" in refused.text
    assert ALLOWED not in refused.headers
    assert ALLOWED not in api.get("/v1/models", headers={"Origin": "https://other.example"}).headers


def test_the_console_and_its_cookie_are_not_open_to_a_listed_origin(service, mind, api):
    browser = service.stranger()
    browser.get(sign_in_link(mind, service.url))
    assert browser.get("/api/facts").status_code == 200
    from_the_page = browser.get("/api/facts", headers={"Origin": APP})
    assert from_the_page.status_code == 401
    assert "Access-Control-Allow-Credentials" not in from_the_page.headers
    assert ALLOWED not in api.get("/ui", headers={"Origin": APP}).headers


@pytest.mark.parametrize("origin", ["*", "null", "app.example", "https://app.example/chat", "https://*.example"])
def test_what_is_not_an_origin_is_refused(open_mind, origin):
    with pytest.raises(SettingsError, match="is not an origin"):
        open_mind(service={"origins": [origin]})
