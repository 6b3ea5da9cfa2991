"""Puts the service together."""

from importlib.metadata import version

from fastapi import APIRouter, Depends, FastAPI
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline

from wakeful.app.mind import Mind
from wakeful.app.service import console, operations
from wakeful.app.service.errors import DOCUMENTED, explain_failures
from wakeful.app.service.guard import Guard
from wakeful.app.service.openai import routes as completions
from wakeful.app.service.routes import knowing, messages, overseeing, owning, planning
from wakeful.app.service.running import Service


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
    for part in (messages, knowing, planning, overseeing, owning, completions, operations):
        keyed.include_router(part.router)
    app.include_router(keyed)
    app.include_router(operations.probes)
    console.mount(app)
    explain_failures(app)
    app.add_middleware(Guard, service=service)
    return app
