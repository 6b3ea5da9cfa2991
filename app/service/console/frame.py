"""What stands around every page: who is signed in, and how their mind stands."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response

from wakeful.app.service.console.render import render
from wakeful.app.service.dependencies import Caller, Paging

router = APIRouter(prefix="/ui")


class _Frame:
    def __init__(self, request: Request, mind: Caller, paging: Paging) -> None:
        self._request = request
        self.now = mind.runtime.now()
        self._values = {
            "user": mind.user,
            "status": mind.status(),
            "has_model": mind.runtime.has_model,
            "now": self.now,
            "parameters": dict(request.query_params),
            "paging": paging,
        }

    def show(self, template: str, **values: object) -> Response:
        return render(self._request, template, self._values | values)


Frame = Annotated[_Frame, Depends(_Frame)]


@router.get("/frame")
def frame_alone(frame: Frame) -> Response:
    """A page with nothing live of its own keeps its counts current from this, which costs no search or drawing."""
    return frame.show("frame.html")
