"""The list of episodes, the trace of one episode, and the list of tool calls."""

from fastapi import APIRouter, Response

from wakeful.app.service.console.frame import Frame
from wakeful.app.service.dependencies import Caller, Paging
from wakeful.cognition.types.errors import NotFound

router = APIRouter(prefix="/ui")


@router.get("/episodes")
def episodes(mind: Caller, frame: Frame, paging: Paging) -> Response:
    page = paging.from_offset(mind.episodes.list(limit=paging.limit + 1, offset=paging.offset))
    return frame.show("episodes.html", page=page)


@router.get("/trace")
def trace(mind: Caller, frame: Frame, episode: str) -> Response:
    """An episode outlives its trace, so the page shows what is left, and says why."""
    summary = mind.episodes.get(episode)
    try:
        found, absence = mind.trace(episode), None
    except NotFound as error:
        found, absence = None, str(error)
    return frame.show("trace.html", episode=summary, reply=mind.reply(episode), trace=found, absence=absence)


@router.get("/tools")
def tool_events(mind: Caller, frame: Frame, paging: Paging) -> Response:
    return frame.show("tools.html", page=paging.of(mind.actions.list(paging.needed)))
