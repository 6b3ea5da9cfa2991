"""Asks a server at a base URL how large a context it gives a model. OpenAI's protocol has no field for this."""

import httpx
from pydantic import AliasChoices, AliasPath, BaseModel, Field, ValidationError

from wakeful.graphs.llm.providers import Endpoint

SMALLEST = 512  # a server that has loaded nothing may say 0 or -1
_SIZE_FIELDS = AliasChoices("max_model_len", "loaded_context_length", "context_length", "context_window")


class _Model(BaseModel):
    name: str = Field(validation_alias=AliasChoices("id", "name"))
    size: int | None = Field(None, validation_alias=_SIZE_FIELDS)


class _Page(BaseModel):
    models: list[_Model] = Field([], validation_alias=AliasChoices("data", "models"))
    size: int | None = Field(None, validation_alias=AliasPath("default_generation_settings", "n_ctx"))


def served_context(endpoint: Endpoint) -> int | None:
    """None if the server does not tell. Ollama and LM Studio tell only while the model is loaded."""
    if not endpoint.base_url:
        return None
    base, name = endpoint.base_url.rstrip("/"), endpoint.parts[1]
    root = base.removesuffix("/v1")
    pages = (
        f"{base}/models",  # vLLM, OpenRouter, Groq
        f"{root}/props",  # llama.cpp
        f"{root}/api/ps",  # Ollama
        f"{root}/api/v0/models",  # LM Studio
    )
    key = {b"Authorization": f"Bearer {endpoint.api_key.get_secret_value()}".encode()} if endpoint.api_key else {}
    for address in pages:
        try:
            page = _Page.model_validate_json(httpx.get(address, headers=key, timeout=5).content)
        except (httpx.HTTPError, httpx.InvalidURL):
            return None  # a call to the model says what is wrong with the server
        except ValidationError:
            continue
        own = (model.size for model in page.models if model.name in (name, f"{name}:latest"))
        if (size := page.size or next(own, None)) and size >= SMALLEST:
            return size
    return None
