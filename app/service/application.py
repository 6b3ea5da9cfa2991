"""Puts the service together."""

from importlib.metadata import version
from pathlib import Path

from fastapi import APIRouter, Depends, FastAPI
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline

from wakeful.app.mind import Mind
from wakeful.app.service.console import frame, sign_in
from wakeful.app.service.console.pages import PAGE_ROUTERS
from wakeful.app.service.errors import DOCUMENTED, explain_failures
from wakeful.app.service.guard import Guard
from wakeful.app.service.lifespan import Service
from wakeful.app.service.openai import completions
from wakeful.app.service.routes import API_ROUTERS, operations


def create_app(mind: Mind) -> FastAPI:
    """The service as an ASGI app, for a mind with tools of your own. Its lifespan runs the heartbeat."""
    service = Service(mind)
    app: FastAPI = FastAPIOffline(
        title="Wakeful",
        version=version("wakeful"),
        summary="A lasting, inspectable mind for LLM agents. The key decides the user.",
        static_url="/docs/static",
        redoc_url=None,
        lifespan=service.awake,
        responses=DOCUMENTED,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.service = service
    keyed = APIRouter(dependencies=[Depends(HTTPBearer(auto_error=False))])  # for the docs: the guard does the check
    for router in (*API_ROUTERS, completions.router, operations.router):
        keyed.include_router(router)
    app.include_router(keyed)
    app.include_router(operations.probes)
    app.mount("/ui/static", StaticFiles(directory=Path(__file__).parent / "console" / "static"))
    for router in (sign_in.router, frame.router, *PAGE_ROUTERS):
        app.include_router(router, include_in_schema=False)
    explain_failures(app)
    app.add_middleware(Guard, service=service)
    return app
