"""A scripted model and a fake clock, for testing a mind with no provider and no waiting."""

import json
import re
import threading
import uuid
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage
from langchain_core.messages.tool import tool_call_chunk
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from langchain_core.runnables import Runnable
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import PrivateAttr

__all__ = ["FakeClock", "ScriptedModel", "call"]

Line = str | AIMessage | Exception | Sequence[str | AIMessage]
Step = Line | Callable[[list[BaseMessage]], Line]


def call(tool: str, /, **arguments: Any) -> AIMessage:
    """A step of a script that calls a tool."""
    return AIMessage("", tool_calls=[{"name": tool, "args": arguments, "id": None}])


class ScriptedModel(BaseChatModel):
    """Gives its steps in order, and then the last one again and again.

    A step is a text, a `call`, a list of those to give at once, an exception to raise, or a function that takes the
    prompt's messages and returns one of these.
    """

    _steps: list[Step] = PrivateAttr()
    _prompts: list[list[BaseMessage]] = PrivateAttr(default_factory=list)
    _tools: list[list[dict[str, Any]]] = PrivateAttr(default_factory=list)
    _lock: threading.Lock = PrivateAttr(default_factory=threading.Lock)

    def __init__(self, *steps: Step) -> None:
        super().__init__()
        self.script(*steps)

    def script(self, *steps: Step) -> None:
        """Replace the steps that are left."""
        self._steps = list(steps or ["Noted."])

    @property
    def prompts(self) -> list[list[BaseMessage]]:
        """The messages of each call so far."""
        return self._prompts

    @property
    def tools(self) -> list[list[dict[str, Any]]]:
        """The tool schemas that each call was offered."""
        return self._tools

    @property
    def prompt(self) -> str:
        """The text of the last call's messages."""
        return "\n\n".join(message.text for message in self._prompts[-1])

    @property
    def _llm_type(self) -> str:
        return "scripted"

    def bind_tools(self, tools: Sequence[Any], **kwargs: Any) -> Runnable[Any, AIMessage]:
        return self.bind(tools=[convert_to_openai_tool(tool) for tool in tools])

    def _generate(self, messages: list[BaseMessage], *args: Any, **kwargs: Any) -> ChatResult:
        return ChatResult(generations=[ChatGeneration(message=self._next(messages, kwargs.get("tools", [])))])

    def _stream(self, messages: list[BaseMessage], *args: Any, **kwargs: Any) -> Iterator[ChatGenerationChunk]:
        message = self._next(messages, kwargs.get("tools", []))
        for word in re.findall(r"\s*\S+|\s+", message.text):
            yield ChatGenerationChunk(message=AIMessageChunk(content=word))
        calls = [
            tool_call_chunk(name=made["name"], args=json.dumps(made["args"]), id=made["id"], index=index)
            for index, made in enumerate(message.tool_calls)
        ]
        details = message.model_dump(include={"response_metadata", "usage_metadata"})
        yield ChatGenerationChunk(message=AIMessageChunk(content="", tool_call_chunks=calls, **details))

    def _next(self, messages: list[BaseMessage], tools: list[dict[str, Any]]) -> AIMessage:
        with self._lock:
            self._prompts.append(messages)
            self._tools.append(tools)
            step = self._steps.pop(0) if len(self._steps) > 1 else self._steps[0]
        line = step(messages) if callable(step) else step
        if isinstance(line, Exception):
            raise line
        parts = [line] if isinstance(line, str | AIMessage) else line
        said = [AIMessage(part) if isinstance(part, str) else part for part in parts]
        calls = [{**made, "id": made["id"] or f"call_{uuid.uuid4().hex[:12]}"} for m in said for made in m.tool_calls]
        return said[0].model_copy(update={"content": "".join(m.text for m in said), "tool_calls": calls})


class FakeClock:
    """A clock that moves only when told to."""

    def __init__(self, now: datetime | None = None) -> None:
        self.now = now or datetime(2026, 1, 5, 9, tzinfo=UTC)

    def __call__(self) -> datetime:
        return self.now

    def advance(self, **duration: float) -> None:
        """Let time pass, given as to `timedelta`: `clock.advance(hours=2)`."""
        self.now = (self.now.astimezone(UTC) + timedelta(**duration)).astimezone(self.now.tzinfo)
