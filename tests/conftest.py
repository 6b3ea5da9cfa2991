import os

import pytest
from hypothesis import settings

from wakeful import Mind
from wakeful.memory.search.embedders import DEFAULT_EMBEDDER, OnnxEmbedder
from wakeful.testing import FakeClock, ScriptedModel

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    """Download the embedder before the tests lose the network."""
    OnnxEmbedder(DEFAULT_EMBEDDER)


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
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def clock():
    return FakeClock()


@pytest.fixture
def model():
    return ScriptedModel()


@pytest.fixture
def open_mind(model, clock):
    """Opens minds on the test's home, with its model and clock unless told otherwise."""
    opened = []

    def open_(**options):
        opened.append(Mind(**{"model": model, "clock": clock, **options}))
        return opened[-1]

    yield open_
    for mind in opened:
        mind.close()


@pytest.fixture
def mind(open_mind):
    return open_mind()


@pytest.fixture
def server():
    from support.openai_server import OpenAIServer

    with OpenAIServer() as running:
        yield running
