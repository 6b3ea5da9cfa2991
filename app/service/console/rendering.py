"""Renders the console's templates. Everything that is put into one is escaped."""

from collections.abc import Mapping
from pathlib import Path

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from wakeful.app.service.access import COOKIE, csrf

templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")), autoescape=True, undefined=StrictUndefined
)


def is_page(request: Request) -> bool:
    return request.method == "GET" and request.scope["path"].startswith("/ui")


def render(
    request: Request,
    template: str,
    values: Mapping[str, object],
    status: int = 200,
    headers: Mapping[str, str] | None = None,
) -> HTMLResponse:
    page = templates.get_template(template).render(values, csrf=csrf(request.cookies.get(COOKIE, "")))
    return HTMLResponse(page, status, headers)
