"""Turns the name of a model into a chat model, on first use."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from langchain_core.language_models import BaseChatModel
from pydantic import Field, SecretStr

from wakeful.cognition.types.errors import ModelError, explain
from wakeful.cognition.types.frozen import Frozen

UNKNOWN_CONTEXT = 16_384
_EXTRAS = {"anthropic": "anthropic", "google_genai": "google", "ollama": "ollama"}
_KEY_NAMES = {"google_genai": "GOOGLE_API_KEY"}
_OUTPUT_FIELDS = ("max_tokens", "max_output_tokens", "num_predict")


class Endpoint(Frozen):
    model: str = Field(min_length=1)
    base_url: str | None = Field(None, pattern=r"^https?://")
    api_key: SecretStr | None = None
    context_tokens: int | None = Field(None, ge=512)

    @property
    def parts(self) -> tuple[str | None, str]:
        """The provider and the model's own name. At a base URL, "llama3:8b" is all name, spoken to as OpenAI."""
        prefix, colon, name = self.model.partition(":")
        if colon and (not self.base_url or prefix in ("openai", "azure_openai", *_EXTRAS)):
            return prefix, name
        return "openai" if self.base_url else None, self.model


class Route:
    """One model that a role may use, and what has been learned about it."""

    def __init__(
        self, given: BaseChatModel | Endpoint, environment: Mapping[str, str], timeout: float, context: int | None
    ) -> None:
        self._given = given
        self._environment = environment
        self._timeout = timeout
        self._context = (given.context_tokens if isinstance(given, Endpoint) else None) or context
        self.retries_itself = not isinstance(given, Endpoint)
        self.takes_tools = True

    @property
    def name(self) -> str:
        given = self._given
        return str(getattr(given, "model_name", None) or getattr(given, "model", None) or type(given).__name__)

    @property
    def context(self) -> int:
        return self._context or (self.model.profile or {}).get("max_input_tokens") or UNKNOWN_CONTEXT

    @cached_property
    def model(self) -> BaseChatModel:
        model = self._build(self._given) if isinstance(self._given, Endpoint) else self._given
        if not hasattr(model, "openai_api_base"):
            return model
        # Without these, a dropped stream would pass for a whole reply, and its tokens would go uncounted.
        unset = [name for name in ("require_finish_signal", "stream_usage") if getattr(model, name, False) is None]
        return model.model_copy(update=dict.fromkeys(unset, True)) if unset else model

    def redacted(self, text: str) -> str:
        """A server may quote the key in its error, which goes on to traces and logs."""
        for value in vars(self.model).values():
            if isinstance(value, SecretStr) and len(secret := value.get_secret_value()) > len("none"):
                text = text.replace(secret, "[key]")
        return text

    def limited(self, output: int) -> BaseChatModel:
        """The model, allowed to write no more than `output` tokens."""
        for name in _OUTPUT_FIELDS:
            if name in type(self.model).model_fields:
                own = getattr(self.model, name) or 0
                return self.model if 0 < own <= output else self.model.model_copy(update={name: output})
        return self.model

    def _build(self, endpoint: Endpoint) -> BaseChatModel:
        from langchain.chat_models import init_chat_model

        provider, name = endpoint.parts
        options: dict[str, Any] = {"timeout": self._timeout, "max_retries": 0}
        if provider == "ollama":
            options = {"num_ctx": self._context or UNKNOWN_CONTEXT}  # or it silently drops what does not fit
        elif key := self._key(endpoint):
            options["api_key"] = key
        if endpoint.base_url:
            options["base_url"] = endpoint.base_url
            if provider == "openai":
                options.update(use_responses_api=False, stream_usage=True)
        try:
            model: BaseChatModel = init_chat_model(name, model_provider=provider, **options)
        except ImportError as error:
            remedy = f'install Wakeful with its "{_EXTRAS[provider]}" extra' if provider in _EXTRAS else explain(error)
            raise ModelError(f"The package for {endpoint.model} is missing: {remedy}.") from error
        except Exception as error:  # a boundary: each provider rejects its settings in its own way
            raise ModelError(f"Cannot set up {endpoint.model}: {explain(error, 200)} Run `wakeful init`.") from error
        return model

    def _key(self, endpoint: Endpoint) -> str | None:
        if endpoint.api_key:
            return endpoint.api_key.get_secret_value()
        if endpoint.base_url:
            return "none"  # a provider's key is never sent to another server
        provider = endpoint.parts[0] or ""
        return self._environment.get(_KEY_NAMES.get(provider, f"{provider.upper()}_API_KEY"))
