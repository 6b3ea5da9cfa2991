"""Error responses: an HTTP status and one message, in the JSON shape that OpenAI's clients also read."""

import logging
from collections.abc import Mapping
from datetime import datetime, timedelta
from http import HTTPStatus
from typing import Any

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from wakeful.app.service.console.render import render
from wakeful.app.service.uploads import Cancelled
from wakeful.cognition.types import errors
from wakeful.cognition.types.limits import storable

log = logging.getLogger("wakeful.service")
_STATUSES: dict[type[Exception], int] = {
    errors.InputTooLarge: 413,
    errors.InvalidInput: 422,
    errors.NotFound: 404,
    errors.ThreadBusy: 409,
    Cancelled: 409,
    errors.BudgetExceeded: 429,
    errors.ModelError: 502,
    errors.WakefulError: 503,
}


class Reason(BaseModel):
    message: str
    type: str
    episode: str | None = None
    """A turn that was stored but not finished. Send the message again with this id to finish it."""


class Problem(BaseModel):
    error: Reason


ERROR_RESPONSES: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Problem, "description": "The request was refused, for the reason given."},
    "5XX": {"model": Problem, "description": "The model failed (502), or the store cannot be used (503)."},
}


def problem_of(error: errors.WakefulError) -> Problem:
    return Problem(error=Reason(message=storable(str(error)), type=type(error).__name__, episode=error.episode))


def error_response(request: Request, error: Exception) -> Response:
    if isinstance(error, errors.WakefulError):
        status = next(status for kind, status in _STATUSES.items() if isinstance(error, kind))
        if status >= 500:  # a provider's error may quote the prompt, so that goes to the trace only
            log.warning("The model failed." if status == 502 else str(error), extra={"episode": error.episode})
        return _response(request, status, problem_of(error), _until_tomorrow(request) if status == 429 else None)
    if isinstance(error, HTTPException):
        status, message, headers = error.status_code, error.detail, error.headers
    else:  # the input is not echoed, since it may be a secret
        found = error.errors()[:5] if isinstance(error, RequestValidationError) else []
        status, headers = 422, None
        message = "; ".join(f"{'.'.join(map(str, each['loc']))[:200]}: {each['msg']}" for each in found)
        if request.method in ("POST", "PUT", "PATCH") and "json" not in request.headers.get("Content-Type", ""):
            message += ". A JSON body needs the header Content-Type: application/json."
    kind = HTTPStatus(status).name.title().replace("_", "")
    return _response(request, status, Problem(error=Reason(message=storable(message), type=kind)), headers)


def _response(request: Request, status: int, problem: Problem, headers: Mapping[str, str] | None) -> Response:
    if request.method == "GET" and request.scope["path"].startswith("/ui"):
        return render(request, "problem.html", {"reason": problem.error.message}, status, headers)
    return JSONResponse(problem.model_dump(), status, headers)


def _until_tomorrow(request: Request) -> dict[str, str]:
    now = request.state.mind.runtime.now(request.state.mind.user)
    midnight = datetime.combine(now + timedelta(days=1), datetime.min.time(), now.tzinfo)
    return {"Retry-After": str(int(midnight.timestamp() - now.timestamp()) + 1), "X-Should-Retry": "false"}
