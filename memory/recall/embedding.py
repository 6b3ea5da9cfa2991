"""Builds the embedder that the settings name, loads it on first use, and backs off when it fails."""

import logging
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from pydantic import SecretStr

from wakeful.cognition.ranking.calibration import SAMPLES, Calibration, calibrate
from wakeful.cognition.types.errors import explain
from wakeful.memory.recall.embedders import (
    MULTILINGUAL,
    MULTILINGUAL_EMBEDDER,
    Chunk,
    Embedder,
    EmbedderUnavailable,
    Vector,
)
from wakeful.memory.recall.langchain_embedder import LangChainEmbedder
from wakeful.memory.recall.local_embedder import WEIGHTS, local_embedder
from wakeful.memory.recall.model_files import has_any

if TYPE_CHECKING:
    from langchain_core.embeddings import Embeddings

TIMEOUT_SECONDS = 30
RETRY_SECONDS = 300
_KEY_NAMES = {"google_genai": "GOOGLE_API_KEY", "mistralai": "MISTRAL_API_KEY"}

T = TypeVar("T")
log = logging.getLogger("wakeful")


class Embedding:
    """Loads the embedder on first use. After a failure, recall goes without it for a while."""

    PROBE = "The quick brown fox files its tax return in March."

    def __init__(self, name: str, load: Callable[[], Embedder] | None, *, is_local: bool = False) -> None:
        self.name = name
        self._is_local = is_local
        self.problem = None if load else "no embedder is set"
        self.wanted = load is not None
        self._load = load
        self._loaded: tuple[Embedder, Vector] | None = None
        self._calibration: Calibration | None = None
        self._retry_at = 0.0
        self._lock = threading.Lock()
        self._queries = lru_cache(maxsize=16)(self._embed_query)  # several specialists ask for one turn's cue

    @property
    def must_download(self) -> bool:
        return self._is_local and not has_any(self.name, WEIGHTS)

    def loaded(self) -> tuple[Embedder, Vector]:
        """The embedder, and its vector for `PROBE`, which tells it from a different model of the same name."""
        with self._lock:
            if self._load is None or time.monotonic() < self._retry_at:
                raise EmbedderUnavailable(self.problem)
            if self._loaded is None:
                embedder = self._guarded(self._load)
                self._loaded = embedder, self._guarded(lambda: embedder.query(self.PROBE).vector)
            self.problem = None
            return self._loaded

    def calibration(self) -> Calibration:
        if self._calibration is None:
            samples = self.passages([("", text) for text in SAMPLES])
            self._calibration = calibrate(np.array([chunks[0].vector for chunks in samples]))
        return self._calibration

    def passages(self, texts: Sequence[tuple[str, str]]) -> list[list[Chunk]]:
        embedder, _ = self.loaded()
        return self._guarded(lambda: embedder.passages(texts))

    def query(self, text: str) -> Chunk:
        """A message is embedded twice: here, and with its speaker as a record. One vector for both recalls less."""
        return self._queries(text)

    def _embed_query(self, text: str) -> Chunk:
        embedder, _ = self.loaded()
        return self._guarded(lambda: embedder.query(text))

    def _guarded(self, work: Callable[[], T]) -> T:
        try:
            return work()
        except Exception as error:  # a boundary: hubs, runtimes and endpoints each fail in their own way
            self.problem = f"the embedder {self.name} is unavailable ({explain(error, 160)})"
            self._retry_at = time.monotonic() + RETRY_SECONDS
            log.warning("Recall runs on keywords only: %s.", self.problem)
            raise EmbedderUnavailable(self.problem) from error


def choose_embedding(
    choice: "str | Embeddings", url: str | None, key: SecretStr | None, environment: Mapping[str, str]
) -> Embedding:
    """Nothing is loaded or called until the first text is embedded."""
    if not isinstance(choice, str):
        model = getattr(choice, "model", None) or getattr(choice, "model_name", None)
        name = f"{type(choice).__name__}:{model}" if isinstance(model, str) else type(choice).__name__
        return Embedding(name, lambda: LangChainEmbedder(name, choice))
    if choice.lower() == "none":
        return Embedding(choice, None)
    if choice.lower() == MULTILINGUAL and not url:
        return Embedding(MULTILINGUAL_EMBEDDER, lambda: local_embedder(MULTILINGUAL_EMBEDDER), is_local=True)
    provider, colon, model = choice.partition(":")
    if url and not (colon and provider in ("openai", "ollama")):
        provider, model = "openai", choice  # with a URL, "nomic-embed-text:v1.5" has no provider
    elif not url and not (colon and provider.isidentifier() and not Path(choice).is_absolute()):
        return Embedding(choice, lambda: local_embedder(choice), is_local=True)
    options = _options(provider, url, key, environment)
    return Embedding(choice, lambda: LangChainEmbedder(choice, _connect(provider, model, options)))


def _options(provider: str, url: str | None, key: SecretStr | None, environment: Mapping[str, str]) -> dict[str, Any]:
    options: dict[str, Any] = {"base_url": url} if url else {}
    secret = key.get_secret_value() if key else None
    if url:
        secret = secret or "none"  # or the client would send the provider's own key to another server
    secret = secret or environment.get(_KEY_NAMES.get(provider, f"{provider.upper()}_API_KEY"))
    if provider == "ollama":
        headers = {"authorization": f"Bearer {secret}"} if secret else {}
        options["client_kwargs"] = {"timeout": TIMEOUT_SECONDS, "headers": headers}
    elif secret:
        options["api_key"] = secret
    if provider in ("openai", "azure_openai"):
        # Left to itself, the client sends token ids and asks for base64, which other servers do not understand.
        options.update(check_embedding_ctx_length=False, model_kwargs={"encoding_format": "float"})
        options.update(timeout=TIMEOUT_SECONDS, max_retries=1)
    return options


def _connect(provider: str, model: str, options: Mapping[str, Any]) -> "Embeddings":
    from langchain.embeddings import init_embeddings

    return init_embeddings(model, provider=provider, **options)
