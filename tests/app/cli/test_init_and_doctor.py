import json
import tomllib

import pytest

from support.openai_server import Fail, Handler, Say
from support.processes import wakeful
from support.terminal import Terminal

CALL = Say(tool="get_test_number", arguments='{"test": "setup"}')
PAGES = {
    "vLLM": ("/v1/models", {"data": [{"id": "other", "max_model_len": 999}, {"id": "local", "max_model_len": 12288}]}),
    "llama.cpp": ("/props", {"default_generation_settings": {"n_ctx": 12288}}),
    "Ollama": ("/api/ps", {"models": [{"name": "local:latest", "context_length": 12288}]}),
    "LM Studio": (
        "/api/v0/models",
        {"data": [{"id": "local", "max_context_length": 131072, "loaded_context_length": 12288}]},
    ),
}


def repeat_the_result(request):
    return Say(f"It is {request['messages'][-1]['content']}.")


class WithPages(Handler):
    def do_GET(self):  # noqa: N802
        page = self.server.pages.get(self.path)
        if self.path.startswith("/api/") and not self.server.requests:  # no model is loaded before the first call
            page = page and {"models": []}
        self.send(200 if page else 404, json.dumps(page) if page else "404 page not found")


@pytest.fixture
def server(server):
    server.RequestHandlerClass, server.pages = WithPages, {}
    server.steps = [lambda request: repeat_the_result(request) if request["messages"][-1]["role"] == "tool" else CALL]
    return server


def init(server, model="local"):
    return wakeful("init", "--model", model, "--base-url", server.url)


def config(home):
    return tomllib.loads((home / "config.toml").read_text())


def model_findings(*options):
    found = json.loads(wakeful("doctor", "--json", *options).stdout)
    return [(each["status"], each["detail"]) for each in found if each["part"] == "model"]


def test_init_saves_a_model_only_once_it_has_answered(server, home):
    home.mkdir()
    (home / "config.toml").write_text('# mine\napi_key = "for-the-old-model"\n[rules]\njudge = false\n')
    server.steps = [Fail(401), CALL, repeat_the_result, Say("Hello.")]
    failed = init(server)
    assert failed.returncode == 1
    (line,) = failed.stderr.splitlines()
    assert "Check the key" in line
    assert server.url not in (home / "config.toml").read_text()
    assert "called a tool and read its result" in init(server).stdout
    assert (home / "config.toml").read_text().startswith("# mine")
    assert wakeful("ask", "Hi").stdout == "Hello.\n"
    assert server.keys == ["Bearer none"] * 4


@pytest.mark.parametrize(
    ("steps", "finding"),
    [([Say("1234")], "did not call the tool"), ([CALL, Say("Hello.")], "did not use the tool's result")],
)
def test_a_model_that_fails_at_tools_is_saved_with_the_remedy(server, home, steps, finding):
    server.steps = list(steps)
    said = init(server).stdout
    assert finding in said
    assert "--jinja" in said
    assert config(home)["model"] == "local"
    server.steps = list(steps)
    (_, (status, detail)) = model_findings("--call")
    assert status == "warning"
    assert finding in detail


def test_a_server_that_rejects_a_tools_result_is_not_saved(server, home):
    server.steps = [CALL, Fail(400, "Unknown role")]
    assert "did not take its result" in init(server).stderr
    assert not (home / "config.toml").exists()


@pytest.mark.parametrize("kind", PAGES)
def test_init_saves_the_context_size_that_the_server_tells(server, home, kind):
    server.pages = dict([("/v1/models", {"data": [{"id": "local"}]}), PAGES[kind]])
    assert "12,288 tokens" in init(server).stdout
    assert config(home)["gateway"] == {"context_tokens": 12288}


def test_a_context_size_goes_with_the_model_that_it_was_for(server, home):
    server.pages = dict([PAGES["vLLM"]])
    init(server)
    server.pages = {}
    init(server)
    assert config(home)["gateway"] == {"context_tokens": 12288}
    assert "Removed context_tokens = 12288" in init(server, "another").stdout
    assert not config(home).get("gateway")


def test_doctor_warns_of_a_context_that_is_smaller_than_assumed(server):
    assert "does not tell its context size" in init(server).stdout
    server.pages = {"/props": {"default_generation_settings": {"n_ctx": 4096}}}
    _, mismatch, small = model_findings()
    assert "Set context_tokens = 4096" in mismatch[1]
    assert "OLLAMA_CONTEXT_LENGTH" in small[1]


def test_doctor_calls_no_model_unless_asked(server, monkeypatch):
    monkeypatch.setenv("WAKEFUL_MODEL", "openai:local")
    monkeypatch.setenv("WAKEFUL_BASE_URL", server.url)
    assert {finding["status"] for finding in json.loads(wakeful("doctor", "--json").stdout)} == {"ok"}
    assert server.requests == []
    assert [status for status, _ in model_findings("--call")] == ["ok"]
    server.steps = [Fail(401)]
    assert wakeful("doctor", "--call").returncode == 1


def embedder_finding():
    return next(each["detail"] for each in json.loads(wakeful("doctor", "--json").stdout) if each["part"] == "embedder")


def test_init_offers_the_multilingual_embedder(multilingual, server, home):
    with Terminal("init", "--base-url", server.url) as terminal:
        terminal.answer("Model", "local\n")
        terminal.answer("environment): ", "\n")  # a hidden prompt drops what is typed before its last space
        terminal.answer("Use the multilingual embedder?", "y\n")
        terminal.expect("Now try")
    assert (config(home)["model"], config(home)["embedder"]) == ("local", "multilingual")
    assert embedder_finding().endswith(f"L12-v2 ({multilingual.weights}), 384 dimensions, multilingual")


def test_doctor_says_how_to_get_other_languages():
    assert embedder_finding().endswith("English. For other languages: wakeful init --embedder multilingual")


def test_init_sets_the_embedder_alone(bert_folder, mind, home):
    mind.memory.ingest([{"text": "Our puppy chewed the sofa"}])
    assert "wakeful db reindex" in wakeful("init", "--embedder", bert_folder).stdout
    assert config(home) == {"embedder": str(bert_folder)}


def test_init_does_not_save_an_embedder_that_fails(home, tmp_path):
    assert "it has no tokenizer.json" in wakeful("init", "--embedder", tmp_path).stderr
    assert not (home / "config.toml").exists()
