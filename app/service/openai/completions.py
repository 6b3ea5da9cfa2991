"""OpenAI's `/v1/models` and `/v1/chat/completions`, so that any OpenAI client can talk to a mind."""

import asyncio
import json
import re
import time
from collections.abc import Iterator
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Header
from fastapi.responses import JSONResponse, Response
from langchain_core.messages import SystemMessage
from pydantic import BaseModel, Field

from wakeful.app.mind import Mind
from wakeful.app.service.dependencies import Caller, CurrentService
from wakeful.app.service.openai.history import Said, place
from wakeful.app.turns import Turn, message_arrival
from wakeful.cognition.types.errors import InvalidInput, NotFound
from wakeful.cognition.types.limits import accept_name, accept_text
from wakeful.cognition.types.replies import Reply

router = APIRouter(prefix="/v1", tags=["OpenAI"])
MODEL = {"id": "wakeful", "object": "model", "created": 0, "owned_by": "wakeful"}


class Part(BaseModel):
    type: str
    text: str = ""


class Message(BaseModel):
    role: Literal["system", "developer", "user", "assistant", "tool", "function"]
    content: str | list[Part] | None = None

    @property
    def text(self) -> str:
        parts = [part.text for part in self.content] if isinstance(self.content, list) else [self.content]
        return "\n".join(filter(None, parts))


class StreamOptions(BaseModel):
    include_usage: bool | None = None


class Chat(BaseModel):
    """Other fields, such as `temperature`, `tools` and `user`, are accepted and have no effect."""

    messages: list[Message] = Field(min_length=1)
    stream: bool | None = None
    stream_options: StreamOptions | None = None
    n: Literal[1] | None = None


@router.get("/models")
async def list_models() -> dict[str, Any]:
    return {"object": "list", "data": [MODEL]}


@router.get("/models/{model}")
async def get_model(model: str) -> dict[str, Any]:
    if model != MODEL["id"]:
        raise NotFound(f"The only model here is {MODEL['id']}.")
    return MODEL


@router.post("/chat/completions", responses={200: {"content": {"text/event-stream": {}}}})
async def complete_chat(
    chat: Chat, mind: Caller, service: CurrentService, x_wakeful_thread: Annotated[str | None, Header()] = None
) -> Response:
    """Take one turn. A stream begins when the reply has been validated, so a failure still has its own status."""
    spoken = [message for message in chat.messages if message.role in ("user", "assistant")]
    if not spoken or spoken[-1].role != "user":
        raise InvalidInput("The last message must be the user's.")
    *earlier, last = spoken
    if isinstance(last.content, list) and (others := {part.type for part in last.content} - {"text"}):
        raise InvalidInput(f"Only text can be read here, not {min(others)[:40]}.")
    text = accept_text(last.text, "message")
    thread = None if x_wakeful_thread is None else accept_name(x_wakeful_thread, "thread")
    told = [SystemMessage(message.text) for message in chat.messages if message.role in ("system", "developer")]

    async def turn() -> dict[str, Any]:
        stores = mind.runtime.stores(mind.user)
        placed = await asyncio.to_thread(place, _exchanges(earlier), text, thread, stores.scope, stores.episodes)
        arrival = message_arrival(text, placed.thread, placed.episode, before=[*told, *placed.unseen])
        reply = await Turn(mind.runtime, mind.user, arrival).aask()
        return await asyncio.to_thread(_completion, text, reply, placed.thread, mind)

    completion = await service.run_turn(mind.user, turn)
    if not chat.stream:
        return JSONResponse(completion)
    chunks = _chunks(completion, with_usage=bool(chat.stream_options and chat.stream_options.include_usage))
    events = "".join(f"data: {data}\n\n" for data in [*map(json.dumps, chunks), "[DONE]"])
    return Response(events, media_type="text/event-stream")


def _exchanges(messages: list[Message]) -> list[Said]:
    found: list[Said] = []
    for message in messages:
        if not (text := message.text.strip()):
            continue
        if message.role == "user" or not found:
            found.append(Said(text if message.role == "user" else ""))
        if message.role == "assistant":
            found[-1].replies.append(text)
    return found


def _completion(message: str, reply: Reply, thread: str, mind: Mind) -> dict[str, Any]:
    text = "(That turn was cancelled.)" if reply.outcome == "cancelled" and not reply.text else reply.text
    if reply.approval:
        text += f"\n\n{reply.approval.call}\n\nAnswer in the console. A new message rejects it."
    mind.runtime.stores(mind.user).exchanges.note(reply.episode, [Said(message, [text]).digest])
    calls = mind.trace(reply.episode).calls if reply.outcome != "cancelled" else []
    read, wrote = sum(call.input_tokens for call in calls), sum(call.output_tokens for call in calls)
    return {
        "id": f"chatcmpl-{reply.episode}",
        "object": "chat.completion",
        "created": int(time.time()),
        "model": MODEL["id"],
        "choices": [{"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": read, "completion_tokens": wrote, "total_tokens": read + wrote},
        "wakeful": {"thread": thread, **reply.model_dump(mode="json", exclude={"text", "sources"})},
    }


def _chunks(completion: dict[str, Any], *, with_usage: bool) -> Iterator[dict[str, Any]]:
    head = {name: completion[name] for name in ("id", "created", "model")} | {"object": "chat.completion.chunk"}
    lines = re.findall(r".*\n|.+", completion["choices"][0]["message"]["content"])
    for delta in [{"role": "assistant", "content": ""}, *({"content": line} for line in lines)]:
        yield {**head, "choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
    yield {**head, "choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}], "wakeful": completion["wakeful"]}
    if with_usage:
        yield {**head, "choices": [], "usage": completion["usage"]}
