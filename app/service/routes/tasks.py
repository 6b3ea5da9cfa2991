"""Routes for the user's to-do list."""

from fastapi import APIRouter
from pydantic import Field

from wakeful.app.service.dependencies import Caller, Page, Paging
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.tasks import Task

router = APIRouter(prefix="/api", tags=["between messages"])


class NewTask(Frozen):
    text: str
    due: str | None = Field(None, examples=["Friday", "2027-03-01"])


class DueDate(Frozen):
    due: str | None = Field(description="Null removes the due date.")


@router.get("/tasks")
def list_tasks(mind: Caller, paging: Paging, ended: bool = False) -> Page[Task]:
    """Soonest due first. With `ended`, then those that are done or dropped."""
    return paging.of(mind.tasks.list(ended=ended))


@router.post("/tasks", status_code=201)
def add_task(task: NewTask, mind: Caller) -> Task:
    return mind.tasks.add(task.text, task.due or None)


@router.patch("/tasks/{task}")
def set_due_date(task: str, change: DueDate, mind: Caller) -> Task:
    return mind.tasks.set_due(task, change.due)


@router.post("/tasks/{task}/done")
def finish_task(task: str, mind: Caller) -> Task:
    return mind.tasks.done(task)


@router.post("/tasks/{task}/reopen")
def reopen_task(task: str, mind: Caller) -> Task:
    return mind.tasks.reopen(task)


@router.delete("/tasks/{task}", status_code=204)
def drop_task(task: str, mind: Caller) -> None:
    mind.tasks.drop(task)
