"""Turns the name of a model into a chat model, on first use."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from pydantic import Field, SecretStr

from wakeful.cognition.types.errors import ModelError, explain
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.trace import Role
from wakeful.graphs.llm.clients import PROVIDERS, connect, may_think_unmarked, provider_of
from wakeful.memory.stores.outages import Outage, Outages

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

UNKNOWN_CONTEXT = 16_384
_OUTPUT_FIELDS = ("max_tokens", "max_output_tokens", "num_predict")


class Endpoint(Frozen):
    model: str = Field(min_length=1)
    base_url: str | None = Field(None, pattern=r"^https?://")
    api_key: SecretStr | None = None
    context_tokens: int | None = Field(None, ge=512)

    @property
    def parts(self) -> tuple[str | None, str]:
        """The provider and the model's own name.

        With a base URL, "llama3:8b" is one name, and the provider is openai.
        """
        prefix, colon, name = self.model.partition(":")
        if colon and (not self.base_url or prefix in PROVIDERS):
            return prefix, name
        return "openai" if self.base_url else provider_of(self.model), self.model


class Route:
    """One model that a role may use, with what its earlier calls have shown about its server."""

    def __init__(
        self, given: "BaseChatModel | Endpoint", environment: Mapping[str, str], timeout: float, context: int | None
    ) -> None:
        self._given = given
        self._environment = environment
        self._timeout = timeout
        self._context = (given.context_tokens if isinstance(given, Endpoint) else None) or context
        self.retries_itself = not isinstance(given, Endpoint)
        self.no_tools: str | None = None
        """The remedy, once the model has turned out to take no tools."""
        self.thinks_unmarked: bool | None = None
        """Whether its replies start with thinking that has no opening tag, once a reply has shown it."""

    @property
    def name(self) -> str:
        given = self._given
        return str(getattr(given, "model_name", None) or getattr(given, "model", None) or type(given).__name__)

    @property
    def context(self) -> int:
        return self._stated_context or UNKNOWN_CONTEXT

    @property
    def knows_context(self) -> bool:
        """False if `context` is a guess. Ollama's own API is told what size to use."""
        return bool(self._stated_context or getattr(self.model, "num_ctx", None))

    @property
    def _stated_context(self) -> int | None:
        return self._context or (self.model.profile or {}).get("max_input_tokens")

    @property
    def may_think_unmarked(self) -> bool:
        if self.thinks_unmarked is not None:
            return self.thinks_unmarked
        return bool(getattr(self.model, "openai_api_base", None)) and may_think_unmarked(self.name)

    @property
    def key_name(self) -> str:
        """Where the user puts this model's key."""
        if not isinstance(self._given, Endpoint):
            return "the one that the model object was given"
        if self._given.base_url or self._given.api_key:
            return "WAKEFUL_API_KEY, or api_key in the model's table"
        return _key_variable(self._given)

    @cached_property
    def model(self) -> "BaseChatModel":
        model = self._build(self._given) if isinstance(self._given, Endpoint) else self._given
        if not hasattr(model, "openai_api_base"):
            return model
        # Without these, a dropped stream would pass for a whole reply, and its tokens would go uncounted.
        unset = [name for name in ("require_finish_signal", "stream_usage") if getattr(model, name, False) is None]
        return model.model_copy(update=dict.fromkeys(unset, True)) if unset else model

    def apply_client_changes(self, used: "BaseChatModel", changes: Mapping[str, Any]) -> bool:
        """Apply client settings that the server asked for.

        False if the client `used` has them already, or cannot take them.
        """
        is_ours = isinstance(self._given, Endpoint) and all(name in type(used).model_fields for name in changes)
        if not is_ours or all(getattr(used, name) == value for name, value in changes.items()):
            return False
        self.model = self.model.model_copy(update=changes)
        return True

    def redacted(self, text: str) -> str:
        """The text without API keys. A server may quote the key in an error, which then goes to traces and logs."""
        for value in (getattr(self._given, "api_key", None), *vars(self.model).values()):
            if isinstance(value, SecretStr) and len(secret := value.get_secret_value()) > len("none"):
                text = text.replace(secret, "[key]")
        return text

    def limited(self, output: int) -> "BaseChatModel":
        """The model, allowed to write no more than `output` tokens. A model object keeps a lower limit of its own."""
        for name in _OUTPUT_FIELDS:
            if name in type(self.model).model_fields:
                own = 0 if isinstance(self._given, Endpoint) else getattr(self.model, name) or 0
                return self.model if 0 < own <= output else self.model.model_copy(update={name: output})
        return self.model

    def _build(self, endpoint: Endpoint) -> "BaseChatModel":
        (provider, name), key = endpoint.parts, self._key(endpoint)
        known, context = PROVIDERS.get(provider or ""), self._context or UNKNOWN_CONTEXT
        try:
            return connect(provider, name, base_url=endpoint.base_url, key=key, timeout=self._timeout, context=context)
        except ImportError as error:
            extra = known and known.extra
            install = f"""install Wakeful with its "{extra}" extra. In its folder, run: pip install '.[{extra}]'"""
            remedy = install if extra else explain(error)
            raise ModelError(f"The package for {endpoint.model} is missing: {remedy}") from error
        except Exception as error:  # a boundary: each provider rejects its settings in its own way
            remedy = f"Set {known.key_name}, or run" if known and not key else "Run"
            said = explain(error, 200).rstrip(".")
            raise ModelError(f"Cannot set up {endpoint.model}: {said}. {remedy} `wakeful init`.") from error

    def _key(self, endpoint: Endpoint) -> str | None:
        if endpoint.api_key:
            return endpoint.api_key.get_secret_value()
        if endpoint.base_url:
            return "none"  # a provider's key is never sent to another server
        return self._environment.get(_key_variable(endpoint)) if endpoint.parts[0] else None


def failing(routes: Mapping[Role, Sequence[Route]], outages: Outages) -> dict[Role, Outage]:
    """The outage of each role whose last call failed, fallbacks included. Roles that share a model are listed once."""
    roles = {own[0].name: role for role, own in reversed([*routes.items()]) if own}
    return {role: outage for name, role in roles.items() if (outage := outages.of(name))}


def _key_variable(endpoint: Endpoint) -> str:
    provider = endpoint.parts[0] or "wakeful"
    return PROVIDERS[provider].key_name if provider in PROVIDERS else f"{provider.upper()}_API_KEY"
