"""The ASGI middleware around every request: authentication, CORS, a size limit, security headers, logs, metrics."""

import logging
import time

from fastapi import HTTPException, Request
from starlette.datastructures import MutableHeaders
from starlette.middleware.cors import CORSMiddleware
from starlette.middleware.errors import ServerErrorMiddleware
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wakeful.app.service.auth import OPEN_FOLDERS
from wakeful.app.service.errors import error_response
from wakeful.app.service.lifespan import Service
from wakeful.cognition.types.errors import WakefulError

log = logging.getLogger("wakeful.service")
MEGABYTE = 1_000_000
_POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
_HEADERS = {"X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin", "Cache-Control": "no-store"}


class Guard:
    """Runs before routing, so an unauthenticated body is never read, and no route can be left open by mistake."""

    def __init__(self, app: ASGIApp, service: Service) -> None:
        self._app = app
        self._service = service
        self._with_cors = CORSMiddleware(
            ServerErrorMiddleware(self._serve),  # so that a page can read a 500 too
            allow_origins=service.settings.origins,
            allow_methods=["*"],
            allow_headers=["*"],
            allow_private_network=True,
            expose_headers=["*"],
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request, started, status = Request(scope), time.perf_counter(), 500

        async def send_safely(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                headers = MutableHeaders(scope=message)
                for name, value in {**_HEADERS, "Content-Security-Policy": _policy(scope["path"])}.items():
                    headers.setdefault(name, value)
                if scope["path"].startswith(OPEN_FOLDERS):
                    headers["Cache-Control"] = "no-cache"  # kept, and checked by its ETag
            await send(message)

        try:
            serve = self._with_cors if self._service.access.is_listed(request) else self._serve
            await serve(scope, receive, send_safely)
        except ClientDisconnect:
            status = 499
        finally:
            self._report(request, status, time.perf_counter() - started)

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        try:
            await self._service.access.admit(request)
            receive = self._bounded(request, receive)
        except (HTTPException, WakefulError) as refusal:
            await error_response(request, refusal)(scope, receive, send)
        else:
            await self._app(scope, receive, send)

    def _bounded(self, request: Request, receive: Receive) -> Receive:
        settings, read = self._service.settings, 0
        megabytes = settings.import_megabytes if request.scope["path"] == "/api/imports" else settings.body_megabytes
        too_large = HTTPException(413, f"The body is over the limit of {megabytes:,} MB.")
        if int(request.headers.get("Content-Length", 0)) > megabytes * MEGABYTE:
            raise too_large

        async def counting() -> Message:
            nonlocal read
            message = await receive()
            read += len(message.get("body", b""))
            if read > megabytes * MEGABYTE:
                raise too_large
            return message

        return counting

    def _report(self, request: Request, status: int, seconds: float) -> None:
        """Log and count the request by its route's pattern: a path or query may hold a secret or a user's words."""
        route, mind = getattr(request.scope.get("route"), "path", "other"), getattr(request.state, "mind", None)
        self._service.metrics.requests.labels(route, status).observe(seconds)
        fields = {"method": request.method, "route": route, "status": status, "ms": round(seconds * 1000)}
        quiet = route in ("/health", "/ready") and status == 200
        log.log(logging.DEBUG if quiet else logging.INFO, "request", extra={**fields, "user": mind and mind.user})


def _policy(path: str) -> str:
    """The Content-Security-Policy. Only Swagger's page, which shows no user's data, may have inline scripts."""
    inline = "; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'"
    return _POLICY + inline if path == "/docs" else _POLICY
