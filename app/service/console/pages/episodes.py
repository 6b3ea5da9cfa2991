"""The pages that show what the mind has done: episodes, their traces, tool events and the self-state."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from wakeful.app.service.console.activity import activities
from wakeful.app.service.console.charts.plots import bars, curve
from wakeful.app.service.console.frame import Frame
from wakeful.app.service.console.passages import sources_of
from wakeful.app.service.dependencies import Caller, Paging
from wakeful.cognition.types.approvals import Approval
from wakeful.cognition.types.calls import Action
from wakeful.cognition.types.errors import NotFound

router = APIRouter(prefix="/ui")
PLOTTED_EPISODES = 200
MEASURES = ("uncertainty", "load", "confusion", "prediction_error")


@router.get("/episodes")
def episodes(mind: Caller, frame: Frame, paging: Paging, query: str = "") -> Response:
    found = mind.episodes.list(limit=paging.limit + 1, offset=paging.offset, query=query.strip() or None)
    activity = {episode.id: doing for episode, doing in activities(mind.runtime.stores(mind.user))}
    return frame.show("episodes.html", page=paging.from_offset(found), activity=activity)


@router.get("/trace")
def trace(mind: Caller, frame: Frame, episode: str) -> Response:
    """If the trace has been pruned, the page shows the episode's summary and says why."""
    stores, summary, reply = mind.runtime.stores(mind.user), mind.episodes.get(episode), mind.reply(episode)
    try:
        found, absence = mind.trace(episode), None
    except NotFound as error:
        found, absence = None, str(error) if summary.finished else None
    return frame.show(
        "trace.html",
        episode=summary,
        doing=next((doing for each, doing in activities(stores) if each.id == episode), None),
        sources=sources_of(reply, summary.message or "", found) if reply and reply.outcome != "cancelled" else None,
        takes_feedback=stores.associations.has_learned(episode),
        trace=found,
        absence=absence,
    )


@router.get("/tools")
def tool_events(mind: Caller, frame: Frame, paging: Paging) -> Response:
    """A rejected call never ran, so the journal does not have it."""
    calls: list[Action | Approval] = [*mind.approvals.rejected(paging.needed), *mind.actions.list(paging.needed)]
    return frame.show("tools.html", page=paging.of(sorted(calls, key=lambda call: call.time, reverse=True)))


@router.get("/state")
def self_state(mind: Caller, frame: Frame, days: Annotated[int, Query(ge=1, le=366)] = 30) -> Response:
    spending = mind.spending(days)
    latest = reversed(mind.episodes.list(limit=PLOTTED_EPISODES))
    measured = [(episode.time, episode.self_state) for episode in latest if episode.outcome != "cancelled"]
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
