"""What a graph server needs besides the graphs: authentication, and the console and API with their heartbeat."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from fastapi import FastAPI
from langgraph_sdk import Auth
from starlette.types import Receive, Scope, Send

from wakeful.app.integrations.subgraph import configured_mind
from wakeful.app.mind import Mind
from wakeful.app.service.application import create_app
from wakeful.graphs.runs import ANY_USER

PATHS = ("/ui", "/ui/{rest:path}", "/api/{rest:path}", "/v1/{rest:path}", "/status")
"""The paths that Wakeful serves. The graph server keeps its own `/health`, `/metrics` and `/docs`."""


def create_auth(mind: Mind | None = None) -> Auth:
    """Custom auth for `langgraph.json`: an API key names the user, and each user has their own threads."""
    auth = Auth()

    @auth.authenticate
    async def authenticate(headers: dict[Any, Any]) -> Auth.types.MinimalUserDict:
        given = {_text(name).lower(): _text(value) for name, value in headers.items()}
        scheme, _, key = given.get("authorization", "").partition(" ")
        key = key if scheme.lower() == "bearer" else given.get("x-api-key", "")
        return await asyncio.to_thread(_caller, mind, key.strip())

    @auth.on
    async def only_their_own(ctx: Auth.types.AuthContext, value: Any) -> Any:
        if isinstance(ctx.user, Auth.types.StudioUser) or ANY_USER in ctx.permissions:
            return True
        if ctx.resource == "assistants":  # all share them, so nobody may change the context that others run with
            return ctx.action in ("read", "search")
        if ctx.resource == "store":  # our graphs keep nothing there
            return False
        mine = {"owner": ctx.user.identity}
        if ctx.action in ("create", "update", "create_run"):
            if value.get("metadata") is None:
                value["metadata"] = {}
            value["metadata"].update(mine)  # in place, since the server may hold this very dictionary
        return mine

    return auth


def create_routes(mind: Mind | None = None) -> FastAPI:
    """The `http.app` for `langgraph.json`: the console, the API and the heartbeat. They check keys themselves."""
    service = _Service()

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        service.app = await asyncio.to_thread(lambda: create_app(mind or configured_mind()))
        async with service.app.router.lifespan_context(service.app):
            yield

    routes = FastAPI(lifespan=lifespan)
    for path in PATHS:
        routes.router.add_route(path, service, include_in_schema=False)  # type: ignore[arg-type]
    return routes


class _Service:
    """Forwards to the app, which is built when the lifespan starts: a graph server allows no disk access at import."""

    app: FastAPI

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self.app(scope, receive, send)


def _caller(mind: Mind | None, key: str) -> Auth.types.MinimalUserDict:
    mind = mind or configured_mind()
    if key and (user := mind.runtime.owner_of("key", key)):
        return {"identity": user}
    # `langgraph dev` lets anyone in as Studio anyway, so it asks for no key until one has been made.
    if os.environ.get("LANGSMITH_LANGGRAPH_API_VARIANT") == "local_dev" and not mind.runtime.has_keys():
        return {"identity": mind.user, "permissions": [ANY_USER]}
    raise Auth.exceptions.HTTPException(401, "The key is missing, wrong or revoked. `wakeful keys create` makes one.")


def _text(value: str | bytes) -> str:
    return value.decode("latin-1") if isinstance(value, bytes) else value
