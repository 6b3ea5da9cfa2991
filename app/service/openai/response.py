"""A chat completion, whole or as a stream of chunks."""

import json
import time
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from wakeful.app.service.errors import problem_of
from wakeful.cognition.types.calls import ToolCall
from wakeful.cognition.types.errors import WakefulError
from wakeful.cognition.types.trace import ModelCall
from wakeful.graphs.llm.messages import CUT_OFF
from wakeful.memory.db.scope import new_id


@dataclass(frozen=True)
class Ending:
    """The final result of a request."""

    text: str
    """The whole text, including any part that has been streamed."""
    model_calls: Sequence[ModelCall]
    account: dict[str, Any]
    """The `wakeful` field of the response."""
    calls: Sequence[ToolCall] = ()
    filtered: bool = False

    @property
    def finish_reason(self) -> str:
        if self.calls or self.filtered:
            return "tool_calls" if self.calls else "content_filter"
        return "length" if CUT_OFF in self.account.get("warnings", ()) else "stop"

    @property
    def usage(self) -> dict[str, int]:
        read = sum(call.input_tokens for call in self.model_calls)
        wrote = sum(call.output_tokens for call in self.model_calls)
        return {"prompt_tokens": read, "completion_tokens": wrote, "total_tokens": read + wrote}

    @property
    def tool_calls(self) -> list[dict[str, Any]]:
        return [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": json.dumps(call.arguments)},
            }
            for call in self.calls
        ]


Parts = AsyncIterator[str | Ending]
"""Pieces of text, if the request is streamed, and then the ending."""


@dataclass(frozen=True)
class Completion:
    model: str
    id: str = field(default_factory=lambda: f"chatcmpl-{new_id()}")
    created: int = field(default_factory=lambda: int(time.time()))

    def whole(self, ending: Ending) -> dict[str, Any]:
        message: dict[str, Any] = {"role": "assistant", "content": ending.text}
        if ending.calls:
            message |= {"content": ending.text or None, "tool_calls": ending.tool_calls}
        choices = [{"index": 0, "message": message, "finish_reason": ending.finish_reason}]
        whole = {"object": "chat.completion", "choices": choices, "usage": ending.usage, "wakeful": ending.account}
        return vars(self) | whole

    async def chunks(self, first: str | Ending, rest: Parts, *, with_usage: bool) -> AsyncIterator[str]:
        """The stream's events. After the first one the status has been sent, so an error is an event, as at OpenAI."""
        yield self._delta({"role": "assistant", "content": ""})
        part, sent = first, 0
        try:
            while isinstance(part, str):
                yield self._delta({"content": part})
                sent += len(part)
                part = await anext(rest)
        except WakefulError as error:
            yield problem_of(error).model_dump_json()
            return
        if part.text[sent:]:
            yield self._delta({"content": part.text[sent:]})
        for index, call in enumerate(part.tool_calls):
            yield self._delta({"tool_calls": [{"index": index, **call}]})
        yield self._delta({}, part.finish_reason, wakeful=part.account)
        if with_usage:
            yield self._chunk(choices=[], usage=part.usage)
        yield "[DONE]"

    def _delta(self, delta: dict[str, Any], finish_reason: str | None = None, **fields: object) -> str:
        return self._chunk(choices=[{"index": 0, "delta": delta, "finish_reason": finish_reason}], **fields)

    def _chunk(self, **fields: object) -> str:
        return json.dumps({**vars(self), "object": "chat.completion.chunk", **fields})
