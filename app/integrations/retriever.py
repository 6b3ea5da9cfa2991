"""Memory for any LangChain chain or agent: a retriever, and tools."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from langchain_core.callbacks import CallbackManagerForRetrieverRun
from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever
from langchain_core.runnables.config import run_in_executor
from langchain_core.tools import BaseTool, StructuredTool, ToolException
from langgraph.config import get_config
from langgraph.runtime import get_runtime
from pydantic import InstanceOf

from wakeful.app.integrations.toolkit import READ_ONLY, Toolkit, UntrustedText, explaining
from wakeful.app.mind import Mind
from wakeful.cognition.types.errors import InvalidInput, NotFound
from wakeful.graphs.runs import Run
from wakeful.tools.adapters.langchain import UNTRUSTED


class MindRetriever(BaseRetriever):
    """Recall as documents. `k`, and the filters of `memory.recall`, may also be given to `invoke`."""

    mind: InstanceOf[Mind]
    k: int = 10

    def __init__(self, mind: Mind, **options: Any) -> None:
        super().__init__(mind=mind, **options)

    def _get_relevant_documents(
        self, query: str, *, run_manager: CallbackManagerForRetrieverRun, **options: Any
    ) -> list[Document]:
        hits = _callers(self.mind).memory.recall(query, **{"k": self.k, **options})
        return [
            Document(hit.excerpt, id=hit.id, metadata=hit.model_dump(mode="json", exclude={"text", "excerpt"}))
            for hit in hits
        ]

    async def _aget_relevant_documents(self, query: str, *, run_manager: Any, **options: Any) -> list[Document]:
        return await run_in_executor(None, self._get_relevant_documents, query, run_manager=run_manager, **options)


def memory_tools(mind: Mind) -> list[BaseTool]:
    """Recall, facts and reminders as plain tools. What the model tells them has `agent` trust."""
    return [
        StructuredTool.from_function(
            _marking(explaining(function, (InvalidInput, NotFound), ToolException)),
            response_format="content_and_artifact",
            handle_tool_error=True,
            metadata={"read_only": function.__name__ in READ_ONLY},
        )
        for function in Toolkit(lambda: _callers(mind), source="langchain").functions()
    ]


def _marking(function: Callable[..., str]) -> Callable[..., tuple[str, object]]:
    """The function, with an artifact that tells the middleware when its output quotes outside text."""

    @wraps(function)
    def call(**arguments: Any) -> tuple[str, object]:
        output = function(**arguments)
        return str(output), UNTRUSTED if isinstance(output, UntrustedText) else None

    return call


def _callers(mind: Mind) -> Mind:
    """Inside a graph's run, the mind of that run's user."""
    try:
        config, runtime = get_config(), get_runtime()
    except (RuntimeError, KeyError):
        return mind
    user = Run(config, runtime).user if runtime else None
    return mind if user is None else mind.for_user(user)
