"""`create_app`: builds the FastAPI app from the routers, the error handlers and the guard."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

from fastapi import APIRouter, Depends, FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from starlette.routing import Route

from wakeful.app.mind import Mind
from wakeful.app.service.auth import MCP
from wakeful.app.service.console import actions, sign_in
from wakeful.app.service.console.pages import PAGE_ROUTERS
from wakeful.app.service.errors import ERROR_RESPONSES, error_response
from wakeful.app.service.guard import MEGABYTE, Guard
from wakeful.app.service.lifespan import Service
from wakeful.app.service.mcp import Endpoint
from wakeful.app.service.openai import completions
from wakeful.app.service.routes import API_ROUTERS, operations
from wakeful.cognition.types.errors import WakefulError


def create_app(mind: Mind) -> FastAPI:
    """The service as an ASGI app, for a mind with tools of your own. Its lifespan runs the heartbeat."""
    service = Service(mind)
    mcp = Endpoint(service.settings.body_megabytes * MEGABYTE)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with service.lifespan(), mcp.running():
            yield

    app: FastAPI = FastAPIOffline(
        title="Wakeful",
        version=version("wakeful"),
        summary="A lasting, inspectable mind for LLM agents. The key decides the user.",
        static_url="/docs/static",
        redoc_url=None,
        lifespan=lifespan,
        responses=ERROR_RESPONSES,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.service = service
    keyed = APIRouter(dependencies=[Depends(HTTPBearer(auto_error=False))])  # for the docs: the guard does the check
    for router in (*API_ROUTERS, completions.router, operations.router):
        keyed.include_router(router)
    app.include_router(keyed)
    app.include_router(operations.probes)
    app.router.routes.append(Route(MCP, mcp, methods=["POST"]))
    app.mount("/ui/static", StaticFiles(directory=Path(__file__).parent / "console" / "static"))
    for router in (sign_in.router, actions.router, *PAGE_ROUTERS):
        app.include_router(router, include_in_schema=False)
    for kind in (WakefulError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, error_response)
    app.add_middleware(Guard, service=service)
    return app
