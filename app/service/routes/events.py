"""Routes for events: posting one to the mind, and the live stream of what it is doing."""

from fastapi import APIRouter, Request
from pydantic import Field
from sse_starlette import EventSourceResponse

from wakeful.app.service.dependencies import Caller, CurrentService
from wakeful.app.service.sse import STREAM, stream
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.trust import Trust

router = APIRouter(prefix="/api", tags=["messages"])


class NewEvent(Frozen):
    text: str
    source: str = "api"
    urgency: float = Field(0, ge=0, le=1)
    trust: Trust = "agent"


@router.post("/events", status_code=204)
def observe(event: NewEvent, mind: Caller) -> None:
    """Store an event, for the next heartbeat to attend to. Mark text from outside as untrusted."""
    mind.observe(**dict(event))


@router.get("/live", **STREAM)
async def listen(request: Request, mind: Caller, service: CurrentService, changes: bool = False) -> EventSourceResponse:
    """The mind at work: `node`, `broadcast` and `end` for each episode, `state` when it changes, and `notice`.

    Notices that have not been marked as seen are sent at the start, so a client that was away misses none. With
    `changes`, an empty `changed` event says that anything of the user's has changed, in whichever process.
    """

    async def may_go_on() -> bool:
        return not service.stopping.is_set() and await service.access.user(request) == mind.user

    def version() -> object:
        stores = mind.runtime.stores(mind.user)
        running = [stores.is_busy(episode.thread) for episode in stores.episodes.unfinished()]
        return mind.runtime.home.agenda.version(mind.user), running, service.uploads.running(mind.user)

    service.live.check_room(mind.user)
    return stream(service.live.listen(mind, may_go_on, version if changes else lambda: None))
