"""Routes that run a turn, and that read threads."""

import asyncio
from collections.abc import AsyncIterator

from fastapi import APIRouter
from pydantic import Field
from sse_starlette import EventSourceResponse

from wakeful.app.service.dependencies import Caller, CurrentService, Page, Paging
from wakeful.app.service.live import Event
from wakeful.app.service.sse import STREAM, stream
from wakeful.app.turns import Turn, message_arrival
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.records import Record
from wakeful.cognition.types.replies import Reply
from wakeful.memory.stores.episodes import Thread

router = APIRouter(prefix="/api", tags=["messages"])


class NewMessage(Frozen):
    text: str
    thread: str = "main"
    episode: str | None = Field(None, description="Sending the same id again finishes that turn, or returns its reply.")
    deliberate: bool = False


@router.post("/messages")
async def send_message(message: NewMessage, mind: Caller, service: CurrentService) -> Reply:
    """Take one turn. It is finished and stored even if the client goes away."""
    return await service.run_turn(mind.user, lambda: mind.aask(**dict(message)))


@router.post("/messages/stream", **STREAM)
async def stream_message(
    message: NewMessage, mind: Caller, service: CurrentService, drafts: bool = False
) -> EventSourceResponse:
    """Take one turn, as `token` events and then a `reply` or an `error`.

    With `drafts`, tokens come before they are validated, and a `revised` event discards those sent so far.
    """
    parts = Turn(mind.runtime, mind.user, message_arrival(**dict(message))).astream(drafts=drafts)
    queue: asyncio.Queue[Event | None] = asyncio.Queue()

    async def turn() -> None:
        try:
            async for part in parts:
                queue.put_nowait((type(part).__name__.lower(), part))
        finally:
            queue.put_nowait(None)

    async def events() -> AsyncIterator[Event]:
        while event := await queue.get():
            yield event
        await service.wait_for(running)

    running = service.start_turn(mind.user, turn)
    return stream(events())


@router.get("/messages")
def list_messages(mind: Caller, paging: Paging, thread: str = "main") -> Page[Record]:
    """A thread's messages, replies and notices, newest first."""
    return paging.of(mind.memory.history(thread, paging.needed)[::-1])


@router.get("/threads")
def list_threads(mind: Caller, paging: Paging) -> Page[Thread]:
    return paging.of(mind.episodes.threads())
