"""Authentication, and the Host, Origin and CSRF checks. Only an API key or a session cookie decides the user."""

import asyncio
import hashlib
import hmac
import ipaddress

from fastapi import HTTPException, Request

from wakeful.app.mind import Mind
from wakeful.app.service.throttle import Throttle
from wakeful.memory.stores.credentials import Kind

COOKIE = "wakeful_session"
CSRF_HEADER = "X-CSRF-Token"
SIGN_IN = "/ui/sign-in"
OPEN = ("/", "/health", "/ready", "/docs", "/openapi.json", "/favicon.ico", SIGN_IN, "/ui/enter")
OPEN_FOLDERS = ("/ui/static/", "/docs/static/")
"""These paths serve no user's data. Every other path needs a key or a session, even one with no route."""
MCP = "/mcp"
_CROSS_ORIGIN = ("/api/", "/v1/", MCP, "/status")
"""The paths that a page from an origin in `service.origins` may call, with a key."""
_READING = ("GET", "HEAD", "OPTIONS")


class Access:
    def __init__(self, mind: Mind) -> None:
        settings = mind.runtime.settings.service
        self._mind = mind
        self.hosts = {"localhost", *(host.lower() for host in settings.hosts)}
        self._origins = settings.origins
        self._users = Throttle(settings.requests_per_minute, "requests")
        self._anonymous = Throttle(120, "requests without a valid key")
        self.sign_ins = Throttle(10, "tries to sign in")

    async def admit(self, request: Request) -> None:
        """Put the caller's mind in `request.state`, or raise `HTTPException` if the request is refused."""
        self._check_origin(request)
        path = request.scope["path"]
        if path in OPEN or path.startswith(OPEN_FOLDERS):
            return
        user, (kind, secret) = await self.user(request), _secret(request)
        if user and kind == "session" and request.method not in _READING:
            given = request.headers.get(CSRF_HEADER, "").encode()
            if not hmac.compare_digest(given, csrf(secret).encode()):
                raise HTTPException(403, f"The {CSRF_HEADER} header is missing or stale. Load the page again.")
        if user is None:
            self._anonymous.count(address(request))
            if request.method == "GET" and path.startswith("/ui"):
                raise HTTPException(303, "Sign in first.", {"Location": SIGN_IN})
            advice = "Send a key from `wakeful keys create`, as the header Authorization: Bearer KEY."
            raise HTTPException(401, f"The key is missing, wrong or revoked. {advice}", {"WWW-Authenticate": "Bearer"})
        self._users.count(user)
        request.state.mind = self._mind.for_user(user)

    async def user(self, request: Request) -> str | None:
        kind, secret = _secret(request)
        return await asyncio.to_thread(self._mind.runtime.owner_of, kind, secret) if secret else None

    def is_listed(self, request: Request) -> bool:
        """Whether the request comes from a page of a listed origin, to a route that such a page may call."""
        return request.headers.get("Origin") in self._origins and request.scope["path"].startswith(_CROSS_ORIGIN)

    def _check_origin(self, request: Request) -> None:
        """Refuse an unknown Host (DNS rebinding), and a write that another site's page sends through a browser."""
        host = request.headers.get("Host", "").lower()
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        if name not in self.hosts and not is_address(name):
            raise HTTPException(400, "The Host header is not a name of this service. Add it to hosts under [service].")
        if not _is_foreign(request) or self.is_listed(request):
            return
        path = request.scope["path"]
        if path == MCP or (request.method == "OPTIONS" and path.startswith(_CROSS_ORIGIN)):  # MCP's spec asks for it
            raise HTTPException(403, "The Origin header is not a listed origin. Add it to origins under [service].")
        if request.method not in _READING and "Authorization" not in request.headers:
            raise HTTPException(403, "A page of another site may not post here.")


def _is_foreign(request: Request) -> bool:
    origin = request.headers.get("Origin")
    return origin is not None and origin.lower().partition("://")[2] != request.headers.get("Host", "").lower()


def _secret(request: Request) -> tuple[Kind, str]:
    """The request's API key, or else its session cookie. The cookie is ignored in a cross-origin request."""
    scheme, _, key = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return "key", key.strip()
    return "session", "" if _is_foreign(request) else request.cookies.get(COOKIE, "")


def sign_in_link(mind: Mind, url: str) -> str:
    """A link to the service at `url` that signs the mind's user in. It works once, within 15 minutes."""
    return f"{url}/ui/enter?token={mind.runtime.credentials(mind.user).issue('link').secret}"


def csrf(session: str) -> str:
    """The session's CSRF token. It is derived from the cookie, which other sites cannot read."""
    return hmac.new(session.encode(errors="replace"), b"csrf", hashlib.sha256).hexdigest()


def address(request: Request) -> str:
    return request.client.host if request.client else ""


def is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
