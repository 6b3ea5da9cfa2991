import json
import re
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from support.openai_server import Fail, Say
from support.processes import BIN, wait_for, wakeful
from support.terminal import Terminal
from wakeful.testing import call


@pytest.fixture
def process(server, config):
    config.write_text(f'model = "local"\nbase_url = "{server.url}"\napi_key = "sk-of-the-model"\nembedder = "none"')
    command = [BIN / "wakeful", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as running:
        yield running
        running.kill()


def test_the_first_start_makes_its_secrets_logs_none_and_stops_cleanly(process, server):
    said = "".join(process.stdout.readline() for _ in range(5))
    link, password, key = (re.search(rf"{word}: (\S+)", said)[1] for word in ("Observatory", "password", "key"))
    url, asked, stopping = link.partition("/ui")[0], threading.Event(), threading.Event()
    server.steps = [
        Fail(401, "sk-of-the-model is wrong"),
        lambda request: asked.set() or (stopping.wait() and Say("Finished first.")),
    ]
    with (
        httpx.Client(base_url=url, headers={"Authorization": f"Bearer {key}"}, timeout=60) as api,
        httpx.Client(follow_redirects=True, timeout=60) as browser,
        ThreadPoolExecutor() as pool,
    ):
        assert browser.get(link).url.path == "/ui"
        assert browser.post(f"{url}/ui/sign-in", data={"password": password}).url.path == "/ui"
        assert json.loads(wakeful("service", "status", "--json").stdout) == {
            "running": True,
            "pid": process.pid,
            "url": url,
        }
        failed = api.post("/api/messages", json={"text": "My private words"}).json()["error"]
        trace = api.get(f"/api/traces/{failed['episode']}").text
        with api.stream("GET", "/api/live"):
            turn = pool.submit(api.post, "/api/messages/stream", json={"text": "Hello"})
            asked.wait()
            process.send_signal(signal.SIGTERM)
            wait_for(lambda: refuses(url))
            stopping.set()
            assert "Finished first." in turn.result().text
            _, log = process.communicate(timeout=60)
    assert process.returncode == 0
    lines = [json.loads(line) for line in log.splitlines()]
    assert (lines[-1]["message"], {line["level"] for line in lines}) == ("stopped", {"INFO", "WARNING"})
    secrets = key, password, link.rpartition("=")[2], "sk-of-the-model"
    assert [secret for secret in secrets if secret in log + trace + failed["message"]] == []
    assert "private words" not in log
    assert wakeful("service", "status").returncode == 3


def refuses(url):
    try:
        httpx.get(f"{url}/health")
    except httpx.TransportError:
        return True
    return False


def test_a_home_is_served_once_and_the_service_can_be_stopped(process):
    process.stdout.readline()
    assert "served already" in wakeful("serve", "--port", "0").stderr
    assert wakeful("service", "stop").stdout == "Stopped.\n"
    assert process.wait(60) == 0


def test_a_public_address_is_refused_without_a_strong_password(monkeypatch):
    assert "has no password" in wakeful("serve", "--host", "0.0.0.0", "--port", "0").stderr
    monkeypatch.setenv("WAKEFUL_SERVICE__PASSWORD", "letmein")
    assert "weak" in wakeful("serve", "--host", "0.0.0.0", "--port", "0").stderr


def test_a_chat_reaches_a_remote_service_with_a_key(service, mind, model, sent, monkeypatch, clock):
    key = wakeful("--user", "bo", "keys", "create", "laptop").stdout.strip()
    assert "wrong or revoked" in wakeful("chat", "--url", service.url, "--key", "wrong", piped="Hi").stderr
    monkeypatch.setenv("WAKEFUL_SERVICE__KEY", key)
    bo = mind.for_user("bo")
    model.script(call("send", to="cy"), "Sent\u2028it.")
    with Terminal("chat", "--url", service.url) as terminal:
        terminal.answer("you> ", "Tell Cy\n")
        terminal.answer("Run it?", "y\n")
        terminal.expect("it.")
        terminal.answer("you> ", "/why\n")
        terminal.expect("consolidate")
        bo.timers.add("Water the figs", at="in 1 hour")
        clock.advance(hours=1)
        bo.tick()
        terminal.expect("Water the figs")
    assert (sent, bo.memory.history()[0].text, mind.memory.history()) == (["cy"], "Tell Cy", [])
