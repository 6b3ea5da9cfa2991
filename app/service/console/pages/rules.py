"""The page for standing rules."""

from fastapi import APIRouter, Response

from wakeful.app.service.console.frame import Frame
from wakeful.app.service.dependencies import Caller, Paging

router = APIRouter(prefix="/ui")


@router.get("/rules")
def rules(mind: Caller, frame: Frame, paging: Paging) -> Response:
    return frame.show("rules.html", page=paging.of(mind.rules.list()))
