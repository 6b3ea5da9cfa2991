"""The Observatory: the console at `/ui`. Pages are rendered here, and act through the API."""

from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles


def mount(app: FastAPI) -> None:
    from wakeful.app.service.console import frame, signing_in
    from wakeful.app.service.console.pages import remembering, steering, talking, watching

    app.mount("/ui/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for part in (signing_in, frame, talking, watching, remembering, steering):
        app.include_router(part.router, include_in_schema=False)
