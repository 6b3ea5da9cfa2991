"""Routes for what heartbeats produce: notices and thoughts."""

from fastapi import APIRouter
from pydantic import Field

from wakeful.app.service.dependencies import Caller, Page, Paging
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.thoughts import Thought
from wakeful.cognition.types.timers import Notice

router = APIRouter(prefix="/api", tags=["between messages"])


class Seen(Frozen):
    ids: list[str] = Field(max_length=1000)


@router.get("/thoughts")
def list_thoughts(mind: Caller, paging: Paging) -> Page[Thought]:
    """Newest first."""
    return paging.of(mind.thoughts(paging.needed)[::-1])


@router.get("/notices")
def list_notices(mind: Caller, paging: Paging, unseen: bool = False) -> Page[Notice]:
    """Newest first."""
    return paging.of((mind.notices.unseen() if unseen else mind.notices.list(paging.needed))[::-1])


@router.post("/notices/seen", status_code=204)
def mark_seen(seen: Seen, mind: Caller) -> None:
    mind.notices.mark_seen(*seen.ids)
