"""Renders the console's templates. Everything that is put into one is escaped."""

from collections.abc import Mapping
from pathlib import Path

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from wakeful.app.plain_words import PLAIN
from wakeful.app.service.auth import COOKIE, csrf
from wakeful.app.service.console.charts.cycle import CYCLE
from wakeful.app.service.console.filters import FILTERS, is_generated
from wakeful.app.service.console.wording import NODES, SIGNALS, TERMS
from wakeful.cognition.types.approvals import what_it_does

THEME_COOKIE = "wakeful_theme"

templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.filters.update(FILTERS)
templates.tests["generated"] = is_generated
templates.globals.update(CYCLE=CYCLE, NODES=NODES, PLAIN=PLAIN, SIGNALS=SIGNALS, TERMS=TERMS, what_it_does=what_it_does)


def render(
    request: Request,
    template: str,
    values: Mapping[str, object],
    status: int = 200,
    headers: Mapping[str, str] | None = None,
) -> HTMLResponse:
    token, theme = csrf(request.cookies.get(COOKIE, "")), request.cookies.get(THEME_COOKIE, "")
    page = templates.get_template(template).render(values, csrf=token, theme=theme, status_code=status)
    return HTMLResponse(page, status, headers)
