"""The gateway's settings. Reading them loads no part of LangChain."""

import sys
from typing import TYPE_CHECKING, Annotated

from pydantic import AfterValidator, Field

from wakeful.cognition.types.frozen import Frozen
from wakeful.graphs.llm.providers import Endpoint


def instance_of(package: str, kind: str) -> AfterValidator:
    """Like pydantic's `InstanceOf`, but imports nothing: if the package is not loaded, the value is no instance."""

    def check(value: object) -> object:
        if package not in sys.modules or not isinstance(value, getattr(sys.modules[package], kind)):
            raise ValueError(f"it is no {kind}")
        return value

    return AfterValidator(check)


if TYPE_CHECKING:
    from langchain_core.embeddings import Embeddings
    from langchain_core.language_models import BaseChatModel
else:
    Embeddings = Annotated[object, instance_of("langchain_core.embeddings", "Embeddings")]
    BaseChatModel = Annotated[object, instance_of("langchain_core.language_models", "BaseChatModel")]

EmbedderChoice = str | Embeddings
MainModelChoice = str | BaseChatModel
ModelChoice = str | Endpoint | BaseChatModel


class GatewaySettings(Frozen):
    think: ModelChoice | None = Field(None, description="The model for background thinking, if not the main one.")
    judge: ModelChoice | None = Field(None, description="The model that judges rules, if not the main one.")
    fallbacks: tuple[ModelChoice, ...] = Field((), description="Models to try, in order, when a role's own fails.")
    timeout: float = Field(120, gt=0, description="Seconds that one call may take.")
    retries: int = Field(2, ge=0, le=5, description="Further tries after a 429, a 5xx or a lost connection.")
    context_tokens: int | None = Field(
        None, ge=512, description="The model's context size. Unset, it is LangChain's figure, or else 16,384."
    )
    output_tokens: int = Field(4096, ge=16, description="The most tokens one call may write, thinking included.")
    history_tokens: int = Field(16_000, ge=0, description="The most history shown, up to a quarter of the context.")
