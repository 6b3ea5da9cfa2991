"""Routes for timers."""

from fastapi import APIRouter
from pydantic import Field

from wakeful.app.service.dependencies import Caller, Page, Paging
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.timers import Timer

router = APIRouter(prefix="/api", tags=["between messages"])


class NewTimer(Frozen):
    text: str
    at: str | None = Field(None, examples=["tomorrow 9am"])
    cron: str | None = None
    every: str | None = None
    unless: str | None = None
    thread: str = "main"


@router.get("/timers")
def list_timers(mind: Caller, paging: Paging) -> Page[Timer]:
    """Soonest first."""
    return paging.of(mind.timers.list())


@router.post("/timers", status_code=201)
def add_timer(timer: NewTimer, mind: Caller) -> Timer:
    return mind.timers.add(**dict(timer))


@router.delete("/timers/{timer}", status_code=204)
def cancel_timer(timer: str, mind: Caller) -> None:
    mind.timers.cancel(timer)
