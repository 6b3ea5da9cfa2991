"""Routes that sign in to the console (by password, API key or link), and sign out."""

from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from wakeful.app.mind import Mind
from wakeful.app.service.auth import COOKIE, SIGN_IN, address
from wakeful.app.service.console.render import render
from wakeful.app.service.dependencies import CurrentService
from wakeful.memory.stores.credentials import LIFETIMES

router = APIRouter()


@router.get("/")
async def root() -> Response:
    return RedirectResponse("/ui")


@router.get(SIGN_IN)
def sign_in_page(request: Request) -> Response:
    return render(request, "sign_in.html", {"problem": None})


@router.post(SIGN_IN)
def sign_in(request: Request, service: CurrentService, password: Annotated[str, Form()] = "") -> Response:
    """The password is the configured user's. Anyone else signs in with an API key."""
    try:
        service.access.sign_ins.count(address(request))
    except HTTPException as flood:
        return render(request, "sign_in.html", {"problem": flood.detail}, flood.status_code, flood.headers)
    mind = service.mind
    user = mind.runtime.owner_of("key", password.strip())
    if user is None and not mind.runtime.credentials(mind.user).is_password(password):
        return render(request, "sign_in.html", {"problem": "That is neither the password nor an API key."}, 401)
    return _signed_in(request, mind.for_user(user or mind.user))


@router.get("/ui/enter")
def enter(request: Request, service: CurrentService, token: str = "") -> Response:
    service.access.sign_ins.count(address(request))
    runtime = service.mind.runtime
    if user := runtime.owner_of("link", token):
        return _signed_in(request, service.mind.for_user(user))
    if runtime.owner_of("session", request.cookies.get(COOKIE, "")):
        return RedirectResponse("/ui", 303)
    problem = "That link has been used, or has expired. `wakeful service link` prints a new one."
    return render(request, "sign_in.html", {"problem": problem}, 401)


@router.post("/ui/sign-out")
def sign_out(request: Request, service: CurrentService) -> Response:
    service.mind.runtime.end_session(request.cookies.get(COOKIE, ""))
    response = Response(status_code=204)
    response.delete_cookie(COOKIE)
    return response


def _signed_in(request: Request, mind: Mind) -> Response:
    response = RedirectResponse("/ui", 303)
    response.set_cookie(
        COOKIE,
        mind.runtime.credentials(mind.user).issue("session").secret,
        max_age=int(LIFETIMES["session"].total_seconds()),
        secure=request.scope["scheme"] == "https",
        httponly=True,
        samesite="lax",
    )
    return response
