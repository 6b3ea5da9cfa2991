"""The timers page."""

from fastapi import APIRouter, Response

from wakeful.app.service.console.frame import Frame
from wakeful.app.service.dependencies import Caller, Paging

router = APIRouter(prefix="/ui")


@router.get("/timers")
def timers(mind: Caller, frame: Frame, paging: Paging) -> Response:
    return frame.show("timers.html", page=paging.of(mind.timers.list()))
