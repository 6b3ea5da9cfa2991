"""The console's pages."""

from fastapi import APIRouter, Request, Response

from wakeful.app.service.access import Caller
from wakeful.app.service.console.rendering import render

router = APIRouter(prefix="/ui")


@router.get("")
def chat(request: Request, mind: Caller) -> Response:
    return render(request, "chat.html", {"user": mind.user})
