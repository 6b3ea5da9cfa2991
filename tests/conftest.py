import os
from contextlib import ExitStack

import pytest
from hypothesis import settings
from langchain_core.tools import StructuredTool

from support.openai_server import OpenAIServer, Say
from support.service import Served
from support.website import Site
from wakeful import Mind
from wakeful.memory.recall import local_index
from wakeful.memory.recall.embedders import DEFAULT_EMBEDDER
from wakeful.memory.recall.local_embedder import LocalEmbedder
from wakeful.testing import FakeClock, ScriptedModel

pytest_plugins = ["support.models", "support.servers", "support.studio"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.register_profile("long", derandomize=False, deadline=None, database=None, max_examples=2000)
settings.load_profile("seeded")


def pytest_configure(config):
    """Download the embedder before the tests lose the network."""
    LocalEmbedder(DEFAULT_EMBEDDER)


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def _apart_from_the_machine(monkeypatch, tmp_path, home):
    for name in list(os.environ):
        if name.startswith(("WAKEFUL_", "LANGSMITH_", "LANGCHAIN_", "OPENAI_")) or name.endswith("_API_KEY"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("WAKEFUL_HOME", str(home))
    monkeypatch.setenv("WAKEFUL_TIMEZONE", "UTC")
    # The socket guard does not reach child processes, so no test may have the real address, whatever token it sets.
    monkeypatch.setenv("WAKEFUL_TELEGRAM__BASE_URL", "http://127.0.0.1:0")  # nothing can listen on port 0
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def keywords_only(monkeypatch):
    monkeypatch.setenv("WAKEFUL_EMBEDDER", "none")


@pytest.fixture
def chroma_early(monkeypatch):
    """So that a few hundred records get a Chroma folder."""
    monkeypatch.setattr(local_index, "MIN_INDEXED", 256)


@pytest.fixture
def clock():
    return FakeClock()


@pytest.fixture
def model():
    return ScriptedModel()


@pytest.fixture
def open_mind(model, clock, store_of):
    """Opens minds on the test's home, with its model and clock unless told otherwise."""
    opened = []

    def open_(**options):
        opened.append(Mind(**{"model": model, "clock": clock, **store_of(options.get("home")), **options}))
        return opened[-1]

    yield open_
    for mind in opened:
        mind.close()


@pytest.fixture
def mind(open_mind):
    return open_mind()


@pytest.fixture
def server():
    with OpenAIServer() as running:
        yield running


@pytest.fixture
def site():
    with Site() as running:
        yield running


@pytest.fixture
def config(home):
    home.mkdir(exist_ok=True)
    return home / "config.toml"


@pytest.fixture
def sent():
    return []


@pytest.fixture
def make_sender(sent):
    """Makes a tool with outside effects, marked as the test wants."""

    def make(**metadata):
        def send(to: str, text: str = "") -> str:
            """Send a message."""
            sent.append(to)
            return "sent"

        return StructuredTool.from_function(send, metadata=metadata)

    return make


@pytest.fixture
def note_needs_approval(server, config):
    config.write_text(f'model = "local"\nbase_url = "{server.url}"\n[acting]\napproval = ["write_note"]')
    server.steps = [Say(tool="write_note", arguments='{"name": "a", "text": "figs"}'), Say("Saved it.")]
    return config.parent / "notes/default/a.md"


@pytest.fixture
def serve():
    """Serves a mind over real HTTP, on a thread of this process."""
    with ExitStack() as running:
        yield lambda mind: running.enter_context(Served(mind))
