"""Routes that run a turn, and that read threads."""

import asyncio

from fastapi import APIRouter
from pydantic import Field
from sse_starlette import EventSourceResponse

from wakeful.app.mind import Mind
from wakeful.app.service.dependencies import Caller, CurrentService, Page, Paging
from wakeful.app.service.sse import STREAM, run_detached, stream
from wakeful.app.turns import Turn, message_arrival
from wakeful.cognition.types.attachments import MAX_ATTACHMENTS
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.records import Record
from wakeful.cognition.types.replies import Reply
from wakeful.memory.importers.attachments import read_base64
from wakeful.memory.stores.threads import Thread

router = APIRouter(prefix="/api", tags=["messages"])


class NewAttachment(Frozen):
    name: str = Field(description="The file's name. Its suffix tells the kind of a document.")
    data: str = Field(description="The file, as base64 or as a data URL.")


class NewMessage(Frozen):
    text: str
    thread: str = "main"
    episode: str | None = Field(None, description="Sending the same id again finishes that turn, or returns its reply.")
    attachments: list[NewAttachment] = Field([], max_length=MAX_ATTACHMENTS)
    deliberate: bool = False

    def turn(self, mind: Mind) -> Turn:
        attachments = [read_base64(each.data, each.name) for each in self.attachments]
        arrival = message_arrival(self.text, self.thread, self.episode, attachments, deliberate=self.deliberate)
        return Turn(mind.runtime, mind.user, arrival)


class NewTitle(Frozen):
    thread: str
    title: str | None = Field(None, description="With none, the thread's first message is its title again.")


@router.post("/messages")
async def send_message(message: NewMessage, mind: Caller, service: CurrentService) -> Reply:
    """Take one turn. It is finished and stored even if the client goes away."""
    turn = await asyncio.to_thread(message.turn, mind)
    return await service.run_turn(mind.user, turn.aask)


@router.post("/messages/stream", **STREAM)
async def stream_message(
    message: NewMessage, mind: Caller, service: CurrentService, drafts: bool = False
) -> EventSourceResponse:
    """Take one turn, as `token` events of checked text, and then a `reply` or an `error`.

    With `drafts`, tokens come before they are validated, and a `revised` event discards those sent so far.
    """
    turn = await asyncio.to_thread(message.turn, mind)
    parts = run_detached(turn.astream(drafts=drafts), mind.user, service)
    return stream((type(part).__name__.lower(), part) async for part in parts)


@router.get("/messages")
def list_messages(mind: Caller, paging: Paging, thread: str = "main") -> Page[Record]:
    """A thread's messages, replies and notices, newest first."""
    return paging.of(mind.memory.history(thread, paging.needed)[::-1])


@router.get("/threads")
def list_threads(mind: Caller, paging: Paging) -> Page[Thread]:
    return paging.of(mind.episodes.threads(paging.needed))


@router.post("/threads/rename")
def rename_thread(new: NewTitle, mind: Caller) -> Thread:
    """Give a thread a title. Its name stays as it is."""
    return mind.episodes.rename(new.thread, new.title)
