"""The entity graph page."""

from fastapi import APIRouter, Response

from wakeful.app.service.console.charts.entity_graph import MOST_STARS, constellation
from wakeful.app.service.console.frame import Frame
from wakeful.app.service.dependencies import Caller
from wakeful.cognition.types.errors import NotFound

router = APIRouter(prefix="/ui")


@router.get("/entities")
def entities(mind: Caller, frame: Frame, name: str = "") -> Response:
    centre = name.strip() or None
    try:
        sky = constellation(mind.entities.graph(centre, MOST_STARS - 1), centre)
    except NotFound:
        sky = None
    return frame.show("entities.html", centre=centre, sky=sky)
