"""What waits for the user, and what they can set the mind to do."""

from collections import defaultdict

from fastapi import APIRouter, Response

from wakeful.app.service.auth import Caller
from wakeful.app.service.console.frame import Frame
from wakeful.app.service.routes.paging import Paging

router = APIRouter(prefix="/ui")


@router.get("/inbox")
def inbox(mind: Caller, frame: Frame, paging: Paging) -> Response:
    page = paging.of(mind.notices.list(paging.reach)[::-1])
    return frame.show("inbox.html", page=page, unseen=[notice.id for notice in mind.notices.unseen()])


@router.get("/approvals")
def approvals(mind: Caller, frame: Frame, paging: Paging) -> Response:
    return frame.show("approvals.html", page=paging.of([*mind.actions.unknown(), *mind.approvals.list()]))


@router.get("/goals")
def goals(mind: Caller, frame: Frame, paging: Paging, ended: bool = False) -> Response:
    projects = defaultdict(list)
    for project in mind.goals.projects():
        projects[project.goal].append(project)
    return frame.show("goals.html", page=paging.of(mind.goals.list(ended=ended)), projects=projects, ended=ended)


@router.get("/timers")
def timers(mind: Caller, frame: Frame, paging: Paging) -> Response:
    return frame.show("timers.html", page=paging.of(mind.timers.list()))


@router.get("/rules")
def rules(mind: Caller, frame: Frame, paging: Paging) -> Response:
    return frame.show("rules.html", page=paging.of(mind.rules.list()))
