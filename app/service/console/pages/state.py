"""The page that plots token spending and self-state, and shows the latest thoughts."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from wakeful.app.service.console.charts.plots import bars, curve
from wakeful.app.service.console.frame import Frame
from wakeful.app.service.dependencies import Caller

router = APIRouter(prefix="/ui")
PLOTTED_EPISODES = 200
MEASURES = ("uncertainty", "load", "confusion", "prediction_error")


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
