"""Routes for goals and their projects."""

from fastapi import APIRouter
from pydantic import Field

from wakeful.app.service.dependencies import Caller, Page, Paging
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.goals import Goal, Project

router = APIRouter(prefix="/api", tags=["between messages"])


class NewGoal(Frozen):
    text: str
    priority: float = Field(0.5, ge=0, le=1)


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
