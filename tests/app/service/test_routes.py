import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.pictures import encoded, picture, pictures_in
from support.processes import wait_for
from support.service import events
from wakeful.testing import call


def items(api, path, **params):
    return api.get(path, params=params).raise_for_status().json()["items"]


def test_tasks_are_added_dated_and_finished(api):
    for text in ("Pay the rent", "Sort the shed", "Buy milk"):
        api.post("/api/tasks", json={"text": text}).raise_for_status()
    assert api.patch("/api/tasks/t2", json={"due": "2030-01-05"}).json()["due"].startswith("2030-01-05")
    api.post("/api/tasks/t1/done")
    api.delete("/api/tasks/t3")
    assert [task["status"] for task in items(api, "/api/tasks")] == ["open"]
    assert api.post("/api/tasks/t1/reopen").json()["status"] == "open"


def test_a_message_is_answered_recalled_and_traced(api, model):
    reply = api.post("/api/messages", json={"text": "My dog is called Biscuit", "episode": "a/b c"}).json()
    assert (reply["text"], reply["outcome"]) == ("Noted.", "answered")
    (hit,) = items(api, "/api/recall", query="dog", trust="user")
    assert (hit["text"], bool(hit["why"])) == ("My dog is called Biscuit", True)
    assert [record["text"] for record in items(api, "/api/messages")] == ["Noted.", "My dog is called Biscuit"]
    assert [thread["name"] for thread in items(api, "/api/threads")] == ["main"]
    (episode,) = items(api, "/api/episodes")
    assert (episode["id"], episode["reply"], episode["self_state"]["focus"]) == ("a/b c", "Noted.", "perception")
    assert api.get("/api/traces/a%2Fb%20c").json()["tokens"] == episode["tokens"] > 0
    assert api.get("/api/spending", params={"days": 2}).json()[1]["tokens"] == episode["tokens"]
    assert 'wakeful_episodes_total{outcome="answered"} 1.0' in api.get("/metrics").text


def test_a_regenerated_reply_replaces_the_old_one(api, model):
    model.script("Try Porto.", "Try Bergen.")
    api.post("/api/messages", json={"text": "Where shall I go?", "episode": "a/b c"})
    assert api.post("/api/episodes/a%2Fb%20c/regenerate").json()["text"] == "Try Bergen."
    assert [record["text"] for record in items(api, "/api/messages")] == ["Try Bergen.", "Where shall I go?"]


def test_an_unknown_episode_cannot_be_regenerated(api):
    refused = api.post("/api/episodes/nope/regenerate")
    assert refused.status_code == 404
    assert "no episode nope" in refused.json()["error"]["message"]


def test_a_stream_has_only_validated_text_unless_drafts_are_asked_for(api, model):
    api.post("/api/rules", json={"text": "Never use bullet points"})

    def streamed(**params):
        model.script("- figs\n- plums", "Figs\u2028and\n\nplums.")
        with api.stream("POST", "/api/messages/stream", json={"text": "Fruit?"}, params=params) as response:
            return list(events(response))

    *tokens, (last, reply) = streamed()
    assert "".join(data["text"] for _, data in tokens) == reply["text"] == "Figs\u2028and\n\nplums."
    assert last == "reply"
    assert "revised" in [name for name, _ in streamed(drafts=True)]


@pytest.mark.parametrize("path", ["/api/messages", "/api/messages/stream", "/v1/chat/completions"])
def test_a_client_that_goes_away_loses_nothing(service, mind, model, path):
    asked, gone = threading.Event(), threading.Event()
    model.script(lambda prompt: asked.set() or (gone.wait() and "Still here."))
    body = '{"messages": [{"role": "user", "content": "Hi"}]}' if "v1" in path else '{"text": "Hi"}'
    head = f"Host: localhost\r\nAuthorization: Bearer {service.key()}\r\nContent-Type: application/json"
    with socket.create_connection(("127.0.0.1", int(service.url.rpartition(":")[2]))) as client:
        client.sendall(f"POST {path} HTTP/1.1\r\n{head}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
        asked.wait()
    service.stranger().get("/health")
    gone.set()
    assert wait_for(lambda: mind.episodes.list()[0].reply) == "Still here."


def test_a_turn_that_a_stop_cuts_short_is_reported_and_finished_later(service, api, mind, model, monkeypatch):
    monkeypatch.setattr("wakeful.app.service.lifespan.GRACE_SECONDS", 0)
    asked, over = threading.Event(), threading.Event()
    model.script(lambda prompt: asked.set() or (over.wait() and "Too late."), "Finished.")
    with ThreadPoolExecutor() as pool:
        turn = pool.submit(api.post, "/api/messages", json={"text": "Hi"})
        asked.wait()
        service.drain()
        over.set()
    assert (turn.result().status_code, api.get("/ready").status_code) == (503, 503)
    assert [notice.text for notice in mind.tick()] == ["Finished."]


def test_a_failed_turn_names_its_episode_and_can_be_finished(api, model):
    model.script(RuntimeError("down"), RuntimeError("down"), "Back.")
    failed = api.post("/api/messages", json={"text": "Hi"})
    again = {"text": "Hi", "episode": failed.json()["error"]["episode"]}
    with api.stream("POST", "/api/messages/stream", json=again) as response:
        assert [(name, data["error"]["type"]) for name, data in events(response)] == [("error", "ModelError")]
    assert (failed.status_code, api.post("/api/messages", json=again).json()["text"]) == (502, "Back.")
    assert len(items(api, "/api/messages")) == 2


def test_the_live_stream_shows_the_cycle_the_broadcast_and_notices(service, api, mind, clock):
    mind.memory.ingest([{"text": "The kiln fires on Tuesdays"}])
    mind.timers.add("Call Bo", at="in 1 hour")
    with service.client().stream("GET", "/api/live") as response:
        heard = events(response)
        assert next(heard)[0] == "state"
        service.client("bo").post("/api/messages", json={"text": "Bo's own"})
        api.post("/api/messages", json={"text": "When does the kiln fire?", "episode": "e1"})
        clock.advance(hours=2)
        assert api.post("/api/tick").json()[0]["text"] == "Call Bo"
        seen = []
        while not seen or seen[-1][0] != "notice":
            seen.append(next(heard))
    nodes = [(data["episode"], data["node"]) for name, data in seen if name == "node"]
    assert nodes == [("e1", node) for node in mind.trace("e1").path]
    assert "Tuesdays" in str(dict(seen)["broadcast"]["entries"])
    assert dict(seen)["end"]["outcome"] == "answered"


def test_facts_are_corrected_and_keep_their_history(api):
    for value, since in [("A", "2025-01-01"), ("B", "2025-03-01")]:
        api.post("/api/facts", json={"subject": "stand-up", "attribute": "room", "value": value, "since": since})
    assert [fact["value"] for fact in items(api, "/api/facts")] == ["B"]
    assert items(api, "/api/facts", subject="stand-up", attribute="room", as_of="2025-02-01")[0]["value"] == "A"
    assert len(items(api, "/api/facts/history", subject="stand-up")) == 2
    assert api.post("/api/facts", json={"subject": "stand-up", "attribute": "room", "change": "end"}).json() == []


@pytest.mark.parametrize(
    ("kind", "body"), [("rules", {"text": "Never use bullet points"}), ("timers", {"text": "Go", "at": "in 2 hours"})]
)
def test_rules_and_timers_are_added_listed_and_removed(api, kind, body):
    made = api.post(f"/api/{kind}", json=body).json()
    assert items(api, f"/api/{kind}") == [made]
    assert [api.delete(f"/api/{kind}/{made['id']}").status_code for _ in range(2)] == [204, 404]


def test_a_call_waits_for_approval_and_then_runs_once(api, model, sent):
    model.script(call("send", to="bo"), "Sent.")
    waiting = api.post("/api/messages", json={"text": "Tell Bo"}).json()
    assert items(api, "/api/approvals") == [waiting["approval"]]
    for _ in range(2):
        assert api.post(f"/api/approvals/{waiting['approval']['id']}/approve").json()["text"] == "Sent."
    assert sent == ["bo"]
    assert [action["status"] for action in items(api, "/api/actions")] == ["ok"]


def test_metrics_count_the_cost_of_an_approved_turn_once(api, model):
    model.script(call("send", to="bo"), "Sent.")
    waiting = api.post("/api/messages", json={"text": "Tell Bo"}).json()
    api.post(f"/api/approvals/{waiting['approval']['id']}/approve")
    (episode,) = items(api, "/api/episodes")
    metrics = api.get("/metrics").text.splitlines()
    assert "wakeful_model_calls_total 2.0" in metrics
    assert f"wakeful_tokens_total {episode['tokens']:.1f}" in metrics


def test_background_work_is_paused_resumed_and_cancelled(api, model):
    assert api.post("/api/pause").json()["paused"]
    goal = api.post("/api/goals", json={"text": "Keep the notes current"}).json()
    api.post("/api/events", json={"text": "The build failed", "source": "ci"})
    assert (api.post("/api/tick").json(), api.get("/status").json()["events"], model.prompts) == ([], 1, [])
    model.script(call("add_task", text="Read the log"), call("send", to="bo"))
    api.post("/api/resume")
    api.post("/api/tick")
    assert items(api, "/api/projects")[0]["tasks"][0]["text"] == "Read the log"
    assert api.post("/api/cancel").json()
    notices = items(api, "/api/notices", unseen=True)
    api.post("/api/notices/seen", json={"ids": [notice["id"] for notice in notices]})
    assert (bool(notices), items(api, "/api/notices", unseen=True)) == (True, [])
    assert api.post(f"/api/goals/{goal['id']}/retire").json()["status"] == "retired"


def test_pages_cover_a_list_once(api, mind):
    for number in range(5):
        mind.ask(f"Message {number}")
    for path, field in [("/api/episodes", "id"), ("/api/messages", "id")]:
        found, offset = [], 0
        while offset is not None:
            page = api.get(path, params={"limit": 2, "offset": offset}).json()
            found, offset = found + page["items"], page["next"]
        assert found == items(api, path)
        assert len({item[field] for item in found}) == len(found) >= 5


def test_records_are_ingested_and_erased(api):
    api.post("/api/records", json=[{"id": "m1", "text": "The code is heron-5521"}])
    assert api.post("/api/erase", json={"text": "heron-5521", "dry_run": True}).json()["preview"][0]["id"] == "m1"
    assert api.post("/api/erase", json={"ids": ["m1"]}).json()["counts"] == {"record": 1}
    assert items(api, "/api/recall", query="code") == []


def test_an_uploaded_file_is_imported_once_and_can_be_taken_back(api):
    def upload(name):
        body = b"speaker;text\nAna;The kiln fires on Tuesdays\n"
        return api.post("/api/imports", params={"name": name, "me": "Ana"}, content=body)

    first, second = upload("log.csv").json(), upload("log.csv").json()
    assert (first["added"], second["already_there"], upload("../log.csv").status_code) == (1, 1, 422)
    assert [hit["trust"] for hit in items(api, "/api/recall", query="kiln")] == ["user"]
    assert api.post("/api/imports?name=a.md", files={"file": b"a"}).status_code == 422
    assert api.delete(f"/api/imports/{first['id']}").json()["counts"] == {"record": 1}
    assert items(api, "/api/imports") == []


def test_an_upload_in_an_unknown_format_is_told_the_known_ones(api):
    refusal = api.post("/api/imports?name=a.dat&format=wordperfect", content=b"text\nHot")
    assert refusal.status_code == 422
    assert "whatsapp" in refusal.text
    assert api.post("/api/imports?name=a.dat&format=csv", content=b"text\nHot").json()["added"] == 1


@pytest.mark.parametrize(
    ("body", "status", "reason"),
    [
        (b"{", 422, "JSON"),
        (b"\xff\xfe\x00", 400, "body"),
        (b"[" * 100_000, 400, "body"),
        (b'{"text": " "}', 422, "empty"),
        (b'{"text": "a", "user": "bo"}', 422, "user"),
        (b'{"text": "a", "\\ud800": 1}', 422, "body"),
        (b'{"text": "' + b"a" * 1_000_001 + b'"}', 413, "1 MB"),
        (b" " * 32_000_001, 413, "32 MB"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_body_gets_a_reason(api, body, status, reason):
    response = api.post("/api/messages", content=body, headers={"Content-Type": "application/json"})
    assert (response.status_code, reason in response.json()["error"]["message"]) == (status, True)


def test_a_message_takes_attachments_and_names_one_that_it_cannot_read(api, model):
    cat = picture("cat.png")
    files = [{"name": "cat.png", "data": encoded(cat)}, {"name": "vet.txt", "data": "data:text/plain;base64,TWF5IDM="}]
    assert api.post("/api/messages", json={"text": "Who?", "attachments": files}).status_code == 200
    assert pictures_in(model.prompts[-1]) == [cat.read_bytes()]
    assert "[vet.txt (attached)]\nMay 3" in model.prompt
    refused = api.post("/api/messages", json={"text": "Who?", "attachments": [{"name": "a.png", "data": "?"}]})
    assert refused.status_code == 422
    assert "a.png" in refused.json()["error"]["message"]


def test_a_body_of_unstated_length_is_bounded_too(api):
    body = (b" " * 1_000_000 for _ in range(33))
    assert api.post("/api/messages", content=body, headers={"Content-Type": "application/json"}).status_code == 413


def test_a_spent_budget_says_when_to_come_back(serve, open_mind):
    response = serve(open_mind(embedder="none", daily_tokens=10)).client().post("/api/messages", json={"text": "Hi"})
    assert (response.status_code, response.headers["Retry-After"]) == (429, str(15 * 3600 + 1))


def test_a_fact_is_pinned_to_the_profile_and_unpinned(api):
    topic = {"subject": "router", "attribute": "password"}
    assert api.post("/api/profile/pin", json=topic).status_code == 404
    api.post("/api/facts", json={**topic, "value": "fern"})
    api.post("/api/profile/pin", json=topic)
    assert [fact["value"] for fact in items(api, "/api/profile")] == ["fern"]
    api.post("/api/profile/unpin", json=topic)
    assert items(api, "/api/profile") == []


def test_with_nothing_imported_distilling_costs_nothing(api):
    assert api.get("/api/distil").json()["tokens"] == 0
    assert api.post("/api/distil").json()["calls"] == 0
