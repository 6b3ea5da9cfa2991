"""Chooses the embedder that the settings name."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from langchain_core.embeddings import Embeddings
from pydantic import SecretStr

from wakeful.memory.search.embedders import Embedding, local_embedder
from wakeful.memory.search.foreign import LangChainEmbedder

TIMEOUT_SECONDS = 30
_KEY_NAMES = {"google_genai": "GOOGLE_API_KEY", "mistralai": "MISTRAL_API_KEY"}


def choose_embedding(
    choice: str | Embeddings, url: str | None, key: SecretStr | None, environment: Mapping[str, str]
) -> Embedding:
    """Nothing is loaded or called until the first text is embedded."""
    if isinstance(choice, Embeddings):
        model = getattr(choice, "model", None) or getattr(choice, "model_name", None)
        name = f"{type(choice).__name__}:{model}" if isinstance(model, str) else type(choice).__name__
        return Embedding(name, lambda: LangChainEmbedder(name, choice))
    if choice.lower() == "none":
        return Embedding(choice, None)
    provider, colon, model = choice.partition(":")
    if url and not (colon and provider in ("openai", "ollama")):
        provider, model = "openai", choice  # at an address, "nomic-embed-text:v1.5" is all name
    elif not url and not (colon and provider.isidentifier() and not Path(choice).is_absolute()):
        return Embedding(choice, lambda: local_embedder(choice))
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


def _connect(provider: str, model: str, options: Mapping[str, Any]) -> Embeddings:
    from langchain.embeddings import init_embeddings

    return init_embeddings(model, provider=provider, **options)
