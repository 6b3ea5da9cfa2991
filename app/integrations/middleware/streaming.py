"""Streaming under the middleware: collects the model's tokens, and writes the checked text to the agent's stream."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from uuid import UUID

from langchain.agents.middleware import ModelResponse
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage
from langchain_core.messages.tool import tool_call_chunk

from wakeful.graphs.cycle import prompts
from wakeful.graphs.dependencies import Reader
from wakeful.graphs.llm.clients import may_think_unmarked
from wakeful.graphs.llm.gateway import Audience
from wakeful.graphs.llm.streaming import Listener
from wakeful.memory.db.scope import new_id


class TokenCallback(BaseCallbackHandler):
    """Passes on the tokens of calls that have our system message. Other middleware may call models too."""

    run_inline = True

    def __init__(self, audience: Audience) -> None:
        self._audience = audience
        self._listeners: dict[UUID, Listener] = {}

    def on_chat_model_start(
        self, serialized: Any, messages: list[list[BaseMessage]], *, run_id: UUID, metadata: Any = None, **_: Any
    ) -> None:
        if any(message.type == "system" and prompts.SYSTEM in message.text for message in messages[0]):
            self._audience(None)
            about = metadata or {}
            holds = about.get("ls_provider") == "openai" and may_think_unmarked(about.get("ls_model_name") or "")
            self._listeners = {run_id: Listener(self._audience, may_think_unmarked=holds)}

    def on_llm_new_token(self, token: Any, *, run_id: UUID, chunk: Any = None, **_: Any) -> None:
        if run_id in self._listeners and isinstance(message := getattr(chunk, "message", None), AIMessage):
            self._listeners[run_id].hear(message)


class MessageStream:
    """Streams the one message that an agent's step adds.

    Chunks and message share an id, or LangGraph sends it twice.
    """

    def __init__(self, messages: Sequence[BaseMessage], host: Reader | None) -> None:
        self._taken = {message.id for message in messages}
        self._host = host
        self._id: str | None = None
        self._sent = ""

    @property
    def reader(self) -> Reader | None:
        return self._host and self._send

    def with_reply(self, response: ModelResponse[Any]) -> ModelResponse[Any]:
        message, *others = response.result
        return replace(
            response, result=[message.model_copy(update={"id": self._id or self._free(message.id)}), *others]
        )

    def with_calls(self, response: ModelResponse[Any]) -> ModelResponse[Any]:
        """Send the rest of a message that has turned out to call the agent's tools."""
        message = response.result[0]
        if not (self._sent and isinstance(message, AIMessage)):
            return response
        content = message.content if message.text.startswith(self._sent) else self._sent
        message = message.model_copy(update={"id": self._id, "content": content})
        calls = [
            tool_call_chunk(name=call["name"], args=json.dumps(call["args"]), id=call["id"], index=at)
            for at, call in enumerate(message.tool_calls)
        ]
        self._send(
            AIMessageChunk(content=message.text[len(self._sent) :], tool_call_chunks=calls, chunk_position="last")
        )
        return replace(response, result=[message])

    def _send(self, chunk: AIMessageChunk) -> None:
        self._id, self._sent = self._id or self._free(chunk.id), self._sent + chunk.text
        if self._host:
            self._host(chunk.model_copy(update={"id": self._id}))

    def _free(self, id_: str | None) -> str | None:
        """The id, or a new one if an earlier message has it. Reusing an id would replace that message."""
        return new_id() if id_ in self._taken else id_
