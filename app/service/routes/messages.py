"""Messages and events in; replies and the live stream out."""

import asyncio
from collections.abc import AsyncIterator

from fastapi import APIRouter, Request
from pydantic import Field
from sse_starlette import EventSourceResponse

from wakeful.app.service.auth import Caller
from wakeful.app.service.live import Event
from wakeful.app.service.routes.paging import Page, Paging
from wakeful.app.service.running import Running
from wakeful.app.service.streaming import STREAM, stream
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.records import Record
from wakeful.cognition.types.replies import Reply
from wakeful.cognition.types.trust import Trust
from wakeful.memory.stores.episodes import Thread

router = APIRouter(prefix="/api", tags=["messages"])


class NewMessage(Frozen):
    text: str
    thread: str = "main"
    episode: str | None = Field(None, description="Sending the same id again finishes that turn, or returns its reply.")
    deliberate: bool = False


class NewEvent(Frozen):
    text: str
    source: str = "api"
    urgency: float = Field(0, ge=0, le=1)
    trust: Trust = "agent"


@router.post("/messages")
async def send_message(message: NewMessage, mind: Caller, service: Running) -> Reply:
    """Take one turn. It is finished and stored even if the client goes away."""
    return await service.finish(mind.user, lambda: mind.aask(**dict(message)))


@router.post("/messages/stream", **STREAM)
async def stream_message(
    message: NewMessage, mind: Caller, service: Running, drafts: bool = False
) -> EventSourceResponse:
    """Take one turn, as `token` events and then a `reply` or an `error`.

    With `drafts`, tokens come before they are validated, and `revised` takes them back.
    """
    parts = mind._turn(**dict(message), drafts=drafts).astream()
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
        await service.outcome(running)

    running = service.begin(mind.user, turn)
    return stream(events())


@router.get("/messages")
def list_messages(mind: Caller, paging: Paging, thread: str = "main") -> Page[Record]:
    """A thread's messages, replies and notices, newest first."""
    return paging.of(mind.memory.history(thread, paging.reach)[::-1])


@router.get("/threads")
def list_threads(mind: Caller, paging: Paging) -> Page[Thread]:
    return paging.of(mind.episodes.threads())


@router.post("/events", status_code=204)
def observe(event: NewEvent, mind: Caller) -> None:
    """Store an event, for the next heartbeat to attend to. Mark text from outside as untrusted."""
    mind.observe(**dict(event))


@router.get("/live", **STREAM)
async def listen(request: Request, mind: Caller, service: Running) -> EventSourceResponse:
    """The mind at work: `node`, `broadcast` and `end` for each episode, `state` when it changes, and `notice`.

    Notices that have not been marked as seen are sent at the start, so a client that was away misses none.
    """

    async def may_go_on() -> bool:
        return not service.stopping.is_set() and await service.access.user(request) == mind.user

    service.live.check_room(mind.user)
    return stream(service.live.listen(mind, may_go_on))
