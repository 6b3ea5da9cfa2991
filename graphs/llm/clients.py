"""Sets up each provider's LangChain client, with our timeout and without retries of its own."""

import math
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel


@dataclass(frozen=True)
class Provider:
    extra: str | None
    """The extra of Wakeful's that installs its package."""
    key_name: str
    families: tuple[str, ...] = ()
    """How the names of its models start, for a name that comes without a provider."""


PROVIDERS = {
    "openai": Provider(None, "OPENAI_API_KEY", ("gpt-", "o1", "o3", "o4", "chatgpt")),
    "azure_openai": Provider(None, "AZURE_OPENAI_API_KEY"),
    "anthropic": Provider("anthropic", "ANTHROPIC_API_KEY", ("claude",)),
    "deepseek": Provider("deepseek", "DEEPSEEK_API_KEY", ("deepseek",)),
    "google_genai": Provider("google", "GOOGLE_API_KEY"),
    "mistralai": Provider("mistral", "MISTRAL_API_KEY", ("mistral", "mixtral")),
    "ollama": Provider("ollama", "OLLAMA_API_KEY"),
    "openrouter": Provider("openrouter", "OPENROUTER_API_KEY"),
}
_THINKING = re.compile(r"think|reason|\br1\b|qwq|qwen-?3|deepseek|glm|minimax|nemotron|kimi|exaone|olmo", re.IGNORECASE)


def may_think_unmarked(model_name: str) -> bool:
    """Whether a model of this name may start with thinking that has no opening tag, since its template adds that."""
    return bool(_THINKING.search(model_name))


def provider_of(name: str) -> str | None:
    return next((provider for provider, known in PROVIDERS.items() if name.lower().startswith(known.families)), None)


def connect(
    provider: str | None, name: str, *, base_url: str | None, key: str | None, timeout: float, context: int
) -> "BaseChatModel":
    """The client for a model. Nothing is sent yet. Packages are imported here, as they are slow and optional."""
    from langchain.chat_models import init_chat_model

    options: dict[str, Any] = {"base_url": base_url} if base_url else {}
    if provider == "ollama":
        client = {"timeout": timeout, "headers": {"Authorization": f"Bearer {key}"} if key else {}}
        options |= {"client_kwargs": client, "num_ctx": context}  # or it silently drops what does not fit its default
    else:
        options |= {"timeout": timeout, "max_retries": 0} | ({"api_key": key} if key else {})
    if provider in PROVIDERS and provider != "ollama":  # Ollama's client detects the end in its own way
        options["require_finish_signal"] = True  # or a dropped stream would pass for a whole reply
    match provider:
        case "openai":
            return _openai(name, options)
        case "deepseek":
            from wakeful.graphs.llm.deepseek import DeepSeekChat

            return DeepSeekChat(model=name, stream_usage=True, **options)
        case "openrouter":
            from wakeful.graphs.llm.openrouter import OpenRouterChat

            options["timeout"] = math.ceil(timeout * 1000)  # in milliseconds
            return OpenRouterChat(model=name, **options)
        case "google_genai" | "mistralai":  # these count the first try, and Google reads 0 as its default
            options |= {"timeout": math.ceil(timeout), "max_retries": 1}
    model: BaseChatModel = init_chat_model(name, model_provider=provider, **options)
    return model


def _openai(name: str, options: dict[str, Any]) -> "BaseChatModel":
    from wakeful.graphs.llm.compatible import CompatibleChat

    if "base_url" in options:
        return CompatibleChat(model=name, stream_usage=True, use_responses_api=False, **options)
    model = CompatibleChat(model=name, stream_usage=True, limit_name="max_completion_tokens", **options)
    reasons = (model.profile or {}).get("reasoning_output")  # the newer of these take tools only through Responses
    return model.model_copy(update={"use_responses_api": True}) if reasons else model


def tools_for(model: "BaseChatModel", tools: Any) -> Any:
    """The schemas as the model accepts them. Gemini is sent no `additionalProperties`, but we still enforce that."""
    return _open_ended(tools) if type(model).__name__ == "ChatGoogleGenerativeAI" else tools


def _open_ended(schema: Any) -> Any:
    if isinstance(schema, dict):
        return {
            key: _open_ended(each) for key, each in schema.items() if (key, each) != ("additionalProperties", False)
        }
    return [_open_ended(each) for each in schema] if isinstance(schema, list | tuple) else schema
