"""Timers, goals, projects, thoughts and notices."""

from fastapi import APIRouter
from pydantic import Field

from wakeful.app.service.auth import Caller
from wakeful.app.service.routes.paging import Page, Paging
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.goals import Goal, Project
from wakeful.cognition.types.thoughts import Thought
from wakeful.cognition.types.timers import Notice, Timer

router = APIRouter(prefix="/api", tags=["between messages"])


class NewTimer(Frozen):
    text: str
    at: str | None = Field(None, examples=["tomorrow 9am"])
    cron: str | None = None
    every: str | None = None
    unless: str | None = None
    thread: str = "main"


class NewGoal(Frozen):
    text: str
    priority: float = Field(0.5, ge=0, le=1)


class Seen(Frozen):
    ids: list[str] = Field(max_length=1000)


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


@router.get("/goals")
def list_goals(mind: Caller, paging: Paging, ended: bool = False) -> Page[Goal]:
    """Most important first. With `ended`, also those that are done or retired."""
    return paging.of(mind.goals.list(ended=ended))


@router.post("/goals", status_code=201)
def add_goal(goal: NewGoal, mind: Caller) -> Goal:
    return mind.goals.add(**dict(goal))


@router.post("/goals/{goal}/retire")
def retire_goal(goal: str, mind: Caller) -> Goal:
    return mind.goals.retire(goal)


@router.post("/goals/{goal}/resume")
def resume_goal(goal: str, mind: Caller) -> Goal:
    return mind.goals.resume(goal)


@router.get("/projects")
def list_projects(mind: Caller, paging: Paging) -> Page[Project]:
    """The tasks of the open goals."""
    return paging.of(mind.goals.projects())


@router.get("/thoughts")
def list_thoughts(mind: Caller, paging: Paging) -> Page[Thought]:
    """Newest first."""
    return paging.of(mind.thoughts(paging.reach)[::-1])


@router.get("/notices")
def list_notices(mind: Caller, paging: Paging, unseen: bool = False) -> Page[Notice]:
    """Newest first."""
    return paging.of((mind.notices.unseen() if unseen else mind.notices.list(paging.reach))[::-1])


@router.post("/notices/seen", status_code=204)
def mark_seen(seen: Seen, mind: Caller) -> None:
    mind.notices.mark_seen(*seen.ids)
