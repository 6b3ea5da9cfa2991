"""What the mind has done, why, and how it has fared."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from wakeful.app.service.auth import Caller
from wakeful.app.service.console.drawing.plots import bars, curve
from wakeful.app.service.console.frame import Frame
from wakeful.app.service.routes.paging import Paging
from wakeful.cognition.types.errors import NotFound

router = APIRouter(prefix="/ui")
PLOTTED_EPISODES = 200
MEASURES = ("uncertainty", "load", "confusion", "prediction_error")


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
    return frame.show("tools.html", page=paging.of(mind.actions.list(paging.reach)))


@router.get("/state")
def self_state(mind: Caller, frame: Frame, days: Annotated[int, Query(ge=1, le=366)] = 30) -> Response:
    spending = mind.spending(days)
    latest = reversed(mind.episodes.list(limit=PLOTTED_EPISODES))
    measured = [(episode.time, episode.self_state) for episode in latest]
    states = [(time, state) for time, state in measured if time and state and time.date() >= spending[0].day]
    return frame.show(
        "state.html",
        days=days,
        spending=spending,
        bars=bars(spending),
        daily_tokens=mind.runtime.settings.daily_tokens,
        plotted=len(states),
        curves={name: curve([(time, getattr(state, name)) for time, state in states]) for name in MEASURES},
        thoughts=mind.thoughts(10)[::-1],
    )
