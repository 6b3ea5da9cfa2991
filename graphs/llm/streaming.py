"""Reads a model's stream, and passes on its visible text as it arrives."""

import asyncio
import re
from collections.abc import Callable
from typing import Any

from langchain_core.exceptions import IncompleteStreamError
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage
from langchain_core.runnables import Runnable, RunnableConfig

from wakeful.cognition.rules.streaming import has_grown_enough
from wakeful.cognition.types.limits import MAX_TEXT_BYTES
from wakeful.graphs.llm.finish_reasons import refusal_in
from wakeful.graphs.llm.messages import answer_in
from wakeful.graphs.llm.thinking import after_thinking, thinks_apart
from wakeful.tools.threads import Stop, wait

UNSTREAMED: RunnableConfig = {"tags": ["nostream"]}
"""A draft has not been validated, so LangGraph must not stream it to clients by itself."""
_OPEN_TAG = re.compile(r"</?[a-z]{0,9}\Z|(?<!`)<mind>.*", re.DOTALL)


class Listener:
    """Gathers a stream into one message, and passes on its visible text as it grows.

    With `may_think_unmarked`, the first text may be thinking, so it is held until the thinking is seen to end.
    """

    def __init__(self, on_text: Callable[[str], None], *, may_think_unmarked: bool = False) -> None:
        self.on_text: Callable[[str], None] | None = on_text
        self._may_think_unmarked = may_think_unmarked
        self._thinks_apart = False
        self._chunks: list[AIMessage] = []
        self._shown = ""
        self._pieces: list[str] = []
        self.length = self._read = 0

    def hear(self, chunk: AIMessage) -> None:
        self._chunks.append(chunk)
        self._pieces.append(chunk.text)
        self.length += len(self._pieces[-1])
        self._thinks_apart = self._thinks_apart or thinks_apart(chunk)
        if has_grown_enough(self._read, self.length) or getattr(chunk, "chunk_position", "last") == "last":
            self._read = self.length
            self._pass_on("".join(self._pieces))

    def _pass_on(self, written: str) -> None:
        if self._may_think_unmarked and not self._thinks_apart and after_thinking(written) == written:
            return
        text = answer_in(_without_an_open_tag(written), thinks_apart=self._thinks_apart)
        if self.on_text and text != self._shown and text.startswith(self._shown):
            self.on_text(text[len(self._shown) :])
            self._shown = text

    def message(self) -> AIMessage:
        first, *rest = self._chunks or [AIMessage("")]
        return first + rest if rest and isinstance(first, AIMessageChunk) else first  # type: ignore[return-value]


def read_stream(
    model: Runnable[Any, AIMessage], messages: list[BaseMessage], listener: Listener, timeout: float, stop: Stop | None
) -> AIMessage:
    def listen() -> None:
        for chunk in model.stream(messages, UNSTREAMED):
            if not listener.on_text or listener.length > MAX_TEXT_BYTES:
                return
            listener.hear(chunk)

    async def alisten() -> None:
        async for chunk in model.astream(messages, UNSTREAMED):
            if listener.length > MAX_TEXT_BYTES:
                return
            listener.hear(chunk)
            await asyncio.sleep(0)  # a cancel can land only where the task waits

    try:
        wait(listen, alisten, timeout, stop)
    except IncompleteStreamError:
        if not refusal_in(listener.message()):  # Gemini gives no finish reason for a prompt that it blocks
            raise
    finally:
        listener.on_text = None  # a stream that timed out must not go on talking
    return listener.message()


def _without_an_open_tag(text: str) -> str:
    """What may yet become a tag, or lies in a `<mind>` block that has not ended, is held back."""
    closed, tag, rest = text.rpartition("</mind>")
    return closed + tag + _OPEN_TAG.sub("", rest)
