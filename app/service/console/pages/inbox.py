"""The inbox of notices, and the approvals page: what is waiting for the user."""

from fastapi import APIRouter, Response

from wakeful.app.service.console.frame import Frame
from wakeful.app.service.dependencies import Caller, Paging

router = APIRouter(prefix="/ui")


@router.get("/inbox")
def inbox(mind: Caller, frame: Frame, paging: Paging) -> Response:
    page = paging.of(mind.notices.list(paging.needed)[::-1])
    return frame.show("inbox.html", page=page, unseen=[notice.id for notice in mind.notices.unseen()])


@router.get("/approvals")
def approvals(mind: Caller, frame: Frame, paging: Paging) -> Response:
    return frame.show("approvals.html", page=paging.of([*mind.actions.unknown(), *mind.approvals.list()]))
