"""Routes for timers: reminders and jobs."""

from fastapi import APIRouter
from pydantic import Field

from wakeful.app.service.dependencies import Caller, Page, Paging
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.timers import Timer

router = APIRouter(prefix="/api", tags=["between messages"])


class Timing(Frozen):
    at: str | None = Field(None, examples=["tomorrow 9am"])
    cron: str | None = None
    every: str | None = None
    rrule: str | None = Field(None, examples=["FREQ=MONTHLY;BYDAY=-1FR"])


class NewTimer(Timing):
    text: str
    unless: str | None = None
    run: bool = Field(False, description="Make it a job: the model carries out the text, and its reply is the notice.")
    thread: str = "main"


class TimerChange(Timing):
    text: str | None = None


@router.get("/timers")
def list_timers(mind: Caller, paging: Paging) -> Page[Timer]:
    """Soonest first."""
    return paging.of(mind.timers.list())


@router.post("/timers", status_code=201)
def add_timer(timer: NewTimer, mind: Caller) -> Timer:
    """If the same timer is set already, that one is returned, and its `warnings` say so."""
    return mind.timers.add(**dict(timer))


@router.get("/timers/{timer}")
def get_timer(timer: str, mind: Caller) -> Timer:
    return mind.timers.get(timer)


@router.patch("/timers/{timer}")
def edit_timer(timer: str, change: TimerChange, mind: Caller) -> Timer:
    """Change its text, its schedule or both."""
    return mind.timers.edit(timer, **dict(change))


@router.post("/timers/{timer}/pause")
def pause_timer(timer: str, mind: Caller) -> Timer:
    return mind.timers.pause(timer)


@router.post("/timers/{timer}/resume")
def resume_timer(timer: str, mind: Caller) -> Timer:
    return mind.timers.resume(timer)


@router.post("/timers/{timer}/run", status_code=202)
def run_timer(timer: str, mind: Caller) -> Timer:
    """Fire it now, without changing its schedule. A job's reply comes as a notice."""
    return mind.timers.run_now(timer)


@router.delete("/timers/{timer}", status_code=204)
def cancel_timer(timer: str, mind: Caller) -> None:
    mind.timers.cancel(timer)
