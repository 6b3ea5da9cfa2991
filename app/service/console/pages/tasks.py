"""The pages for the to-do list and for goals."""

from collections import defaultdict

from fastapi import APIRouter, Response

from wakeful.app.service.console.activity import activities, why_goals_wait
from wakeful.app.service.console.frame import Frame
from wakeful.app.service.dependencies import Caller, Paging

router = APIRouter(prefix="/ui")


@router.get("/tasks")
def tasks(mind: Caller, frame: Frame, paging: Paging, ended: bool = False) -> Response:
    return frame.show("tasks.html", page=paging.of(mind.tasks.list(ended=ended)), ended=ended)


@router.get("/goals")
def goals(mind: Caller, frame: Frame, paging: Paging, ended: bool = False) -> Response:
    projects = defaultdict(list)
    for project in mind.goals.projects():
        projects[project.goal].append(project)
    return frame.show(
        "goals.html",
        page=paging.of(mind.goals.list(ended=ended)),
        projects=projects,
        ended=ended,
        activity={episode.goal: doing for episode, doing in activities(mind.runtime.stores(mind.user))},
        wait=why_goals_wait(mind, frame.status),
    )
