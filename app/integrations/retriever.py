"""Memory for any LangChain chain or agent: a retriever, and tools."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from warnings import warn

from langchain_core.callbacks import CallbackManagerForRetrieverRun
from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever
from langchain_core.runnables.config import RunnableConfig, ensure_config, run_in_executor
from langchain_core.tools import BaseTool, StructuredTool, ToolException
from langgraph.runtime import Runtime, get_runtime
from pydantic import InstanceOf

from wakeful.app.integrations.toolkit import READ_ONLY, Toolkit, UntrustedText, with_errors_as
from wakeful.app.mind import Mind
from wakeful.cognition.types.errors import InvalidInput, NotFound
from wakeful.cognition.types.metadata import accept_filter
from wakeful.cognition.types.records import Hit
from wakeful.graphs.runs import Run, UserChoice
from wakeful.tools.adapters.langchain import UNTRUSTED


class MindRetriever(BaseRetriever):
    """Recall as documents. `invoke` also takes `k`, `filter`, `min_strength` and the filters of `memory.recall`."""

    mind: InstanceOf[Mind]
    k: int = 10
    user: UserChoice = None
    filter: dict[str, Any] | None = None
    """The `metadata` filter of `memory.recall`. LangChain already uses the name `metadata` for tracing."""
    min_strength: float | None = None
    """Replaces the rule for what matches, which is `Hit.is_a_match`. With 0, every hit is returned."""

    def __init__(self, mind: Mind, **options: Any) -> None:
        super().__init__(mind=mind, **options)
        if unknown := ", ".join(sorted(options.keys() - type(self).model_fields.keys())):
            warn(f"MindRetriever ignores {unknown}. It takes k, filter, min_strength and user.", stacklevel=2)

    def invoke(self, input: str, config: RunnableConfig | None = None, **options: Any) -> list[Document]:  # noqa: A002
        return super().invoke(input, config, **options, caller=_callers_mind(self.mind, self.user, config))

    async def ainvoke(self, input: str, config: RunnableConfig | None = None, **options: Any) -> list[Document]:  # noqa: A002
        return await super().ainvoke(input, config, **options, caller=_callers_mind(self.mind, self.user, config))

    def _get_relevant_documents(
        self, query: str, *, run_manager: CallbackManagerForRetrieverRun, **options: Any
    ) -> list[Document]:
        least = options.pop("min_strength", self.min_strength)
        if least is not None and not (isinstance(least, int | float) and 0 <= least <= 1):
            raise InvalidInput("min_strength must be a number from 0 to 1.")
        filters = self.filter, options.pop("filter", None), options.pop("metadata", None)
        wanted = {key: values for each in filters if each is not None for key, values in accept_filter(each).items()}
        hits = options.pop("caller").memory.recall(query, **{"k": self.k, **options}, metadata=wanted)
        return [_document(hit) for hit in hits if (hit.is_a_match if least is None else hit.strength >= least)]

    async def _aget_relevant_documents(self, query: str, *, run_manager: Any, **options: Any) -> list[Document]:
        return await run_in_executor(None, self._get_relevant_documents, query, run_manager=run_manager, **options)


def memory_tools(mind: Mind, *, user: UserChoice = None) -> list[BaseTool]:
    """Recall, facts and reminders as plain tools. What the model tells them has `agent` trust."""
    return [
        StructuredTool.from_function(
            _with_trust_artifact(with_errors_as(function, (InvalidInput, NotFound), ToolException)),
            response_format="content_and_artifact",
            handle_tool_error=True,
            metadata={"read_only": function.__name__ in READ_ONLY},
        )
        for function in Toolkit(lambda: _callers_mind(mind, user), source="langchain").functions()
    ]


def _document(hit: Hit) -> Document:
    """A hit as a document.

    The record's own metadata, such as `source` or `page`, overrides our fields, except `trust`.
    """
    fields = hit.model_dump(mode="json", exclude={"text", "excerpt"})
    return Document(hit.excerpt, id=hit.id, metadata={**fields, **hit.metadata, "trust": hit.trust})


def _with_trust_artifact(function: Callable[..., str]) -> Callable[..., tuple[str, object]]:
    """The function, with an artifact that tells the middleware when its output quotes outside text."""

    @wraps(function)
    def call(**arguments: Any) -> tuple[str, object]:
        output = function(**arguments)
        return str(output), UNTRUSTED if isinstance(output, UntrustedText) else None

    return call


def _callers_mind(mind: Mind, choice: UserChoice, config: RunnableConfig | None = None) -> Mind:
    """The mind of the user that the run names. A plain chain has a config but no LangGraph runtime."""
    try:
        runtime = get_runtime() or Runtime()
    except (RuntimeError, KeyError):
        runtime = Runtime()
    user = Run(ensure_config(config), runtime, choice).user
    return mind if user is None else mind.for_user(user)
