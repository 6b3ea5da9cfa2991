"""The goals page."""

from collections import defaultdict

from fastapi import APIRouter, Response

from wakeful.app.service.console.frame import Frame
from wakeful.app.service.dependencies import Caller, Paging

router = APIRouter(prefix="/ui")


@router.get("/goals")
def goals(mind: Caller, frame: Frame, paging: Paging, ended: bool = False) -> Response:
    projects = defaultdict(list)
    for project in mind.goals.projects():
        projects[project.goal].append(project)
    return frame.show("goals.html", page=paging.of(mind.goals.list(ended=ended)), projects=projects, ended=ended)
