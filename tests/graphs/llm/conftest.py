import gc
import os
from contextlib import ExitStack

import pytest

from support.providers.base import KEY


@pytest.fixture(autouse=True)
def _no_providers_settings(monkeypatch):
    """The clients read addresses and credentials of their own."""
    for name in list(os.environ):
        if name.startswith(("ANTHROPIC_", "DEEPSEEK_", "GEMINI_", "GOOGLE_", "MISTRAL_", "OLLAMA_", "OPENROUTER_")):
            monkeypatch.delenv(name)


@pytest.fixture(autouse=True, scope="module")
def _collect_clients():
    """Providers' clients leave sockets open. These modules ignore the warnings, which would fail a later test."""
    yield
    gc.collect()


@pytest.fixture
def waits(monkeypatch):
    """The pauses between tries, which are noted and not taken."""
    noted = []
    monkeypatch.setattr("wakeful.graphs.llm.attempts.pause", lambda seconds, stop: noted.append(seconds))
    return noted


@pytest.fixture
def start():
    """Starts a provider's stand-in."""
    with ExitStack() as running:
        yield lambda kind: running.enter_context(kind())


@pytest.fixture
def mind_at(open_mind, keywords_only, waits):
    def open_(provider, **options):
        return open_mind(**{"model": provider.model, "base_url": provider.url, "api_key": KEY, **options})

    return open_
