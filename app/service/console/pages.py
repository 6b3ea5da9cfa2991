"""The console's pages. Each is a function that reads through `Mind` and renders a template."""

from collections import defaultdict
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response

from wakeful.app.mind import Mind
from wakeful.app.service.console.charts.entity_graph import MAX_NODES, lay_out
from wakeful.app.service.console.charts.plots import Period, bars, curve
from wakeful.app.service.console.render import render
from wakeful.app.service.dependencies import Caller, Paging
from wakeful.cognition.language.words import fold
from wakeful.cognition.rules.matches import caveat
from wakeful.cognition.types.errors import NotFound
from wakeful.cognition.types.trace import Trace
from wakeful.cognition.types.trust import ASSISTANT, accept_trust
from wakeful.memory.importers.formats import formats
from wakeful.memory.memory import MAX_HITS

router = APIRouter(prefix="/ui")
SOURCES_SHOWN = 5
PLOTTED_EPISODES = 200
MEASURES = ("uncertainty", "load", "confusion", "prediction_error")


class _Frame:
    """Renders a page with the values that `frame.html` shows around it, such as the user and their status."""

    def __init__(self, request: Request, mind: Caller, paging: Paging) -> None:
        self._request = request
        self.now = mind.runtime.now(mind.user)
        self._values = {
            "user": mind.user,
            "status": mind.status(),
            "has_model": mind.runtime.has_model,
            "now": self.now,
            "parameters": dict(request.query_params),
            "paging": paging,
        }

    def show(self, template: str, **values: object) -> Response:
        return render(self._request, template, self._values | values)


Frame = Annotated[_Frame, Depends(_Frame)]


@router.get("/frame")
def frame_alone(frame: Frame) -> Response:
    """The frame alone. A static page fetches it to refresh its counts without repeating a search or a chart."""
    return frame.show("frame.html")


@router.get("")
@router.get("/")
def chat(mind: Caller, frame: Frame, paging: Paging, thread: str = "main") -> Response:
    page = paging.of(mind.memory.history(thread, paging.needed)[::-1])
    answered = [record.episode for record in page.items if record.episode and record.speaker == ASSISTANT]
    return frame.show(
        "chat.html",
        thread=thread,
        threads=mind.episodes.threads(),
        page=page,
        replies={episode: mind.reply(episode) for episode in answered},
        approvals=[approval for approval in mind.approvals.list() if approval.thread == thread],
        is_busy=mind.runtime.stores(mind.user).is_busy(thread),
        trace=_last_trace(mind, thread),
        # A draft has not been checked yet, so it could show what a rule forbids.
        drafts=not any(rule.withholds for rule in mind.rules.list()),
    )


@router.get("/threads")
def threads(mind: Caller, frame: Frame, paging: Paging) -> Response:
    return frame.show("threads.html", page=paging.of(mind.episodes.threads()))


def _last_trace(mind: Mind, thread: str) -> Trace | None:
    for episode in mind.episodes.list(thread, limit=1):
        with suppress(NotFound):  # it is still running, or has been pruned
            return mind.trace(episode.id)
    return None


@router.get("/inbox")
def inbox(mind: Caller, frame: Frame, paging: Paging) -> Response:
    page = paging.of(mind.notices.list(paging.needed)[::-1])
    return frame.show("inbox.html", page=page, unseen=[notice.id for notice in mind.notices.unseen()])


@router.get("/approvals")
def approvals(mind: Caller, frame: Frame, paging: Paging) -> Response:
    return frame.show("approvals.html", page=paging.of([*mind.actions.unknown(), *mind.approvals.list()]))


@router.get("/memory")
def search(
    mind: Caller, frame: Frame, paging: Paging, query: str = "", trust: str = "", since: str = "", until: str = ""
) -> Response:
    """The filters default to "", since a form sends its empty fields too."""
    if not query.strip():
        return frame.show("search.html", page=None, warning=None)
    hits = mind.memory.recall(
        query,
        min(paging.needed, MAX_HITS),
        since=since or None,
        until=until or None,
        trust=accept_trust(trust) if trust else None,
    )
    return frame.show("search.html", page=paging.of(hits), warning=mind.memory.warning, caveat=caveat(hits))


@router.get("/imports")
def imports(mind: Caller, frame: Frame, paging: Paging) -> Response:
    page, kinds = paging.of(mind.imports.list()[::-1]), {name: name for name in formats()}
    return frame.show("imports.html", page=page, estimate=mind.estimate_distil(), formats=kinds)


@router.get("/erase")
def erase(frame: Frame) -> Response:
    return frame.show("erase.html")


@router.get("/facts")
def facts(mind: Caller, frame: Frame, paging: Paging, query: str = "", past: bool = False) -> Response:
    known, wanted = mind.facts.history() if past else mind.facts.list(), fold(query.strip())
    page = paging.of([fact for fact in known if wanted in fold(str(fact))])
    return frame.show("facts.html", page=page, past=past, profile={fact.id for fact in mind.facts.profile()})


@router.get("/fact")
def timeline(mind: Caller, frame: Frame, paging: Paging, subject: str, attribute: str) -> Response:
    history = mind.facts.history(subject, attribute)
    page = paging.of(history[::-1])
    times = [frame.now, *(time for fact in history for time in (fact.since, fact.until) if time)]
    return frame.show(
        "fact.html",
        subject=subject,
        attribute=attribute,
        page=page,
        period=Period(min(times), max(times)),
        sources={fact.id: mind.memory.get(fact.sources[-SOURCES_SHOWN:]) for fact in page.items},
    )


@router.get("/entities")
def entities(mind: Caller, frame: Frame, name: str = "") -> Response:
    centre = name.strip() or None
    try:
        layout = lay_out(mind.entities.graph(centre, MAX_NODES - 1), centre)
    except NotFound:
        layout = None
    return frame.show("entities.html", centre=centre, layout=layout)


@router.get("/goals")
def goals(mind: Caller, frame: Frame, paging: Paging, ended: bool = False) -> Response:
    projects = defaultdict(list)
    for project in mind.goals.projects():
        projects[project.goal].append(project)
    return frame.show("goals.html", page=paging.of(mind.goals.list(ended=ended)), projects=projects, ended=ended)


@router.get("/timers")
def timers(mind: Caller, frame: Frame, paging: Paging) -> Response:
    return frame.show("timers.html", page=paging.of(mind.timers.list()))


@router.get("/rules")
def rules(mind: Caller, frame: Frame, paging: Paging) -> Response:
    return frame.show("rules.html", page=paging.of(mind.rules.list()))


@router.get("/episodes")
def episodes(mind: Caller, frame: Frame, paging: Paging) -> Response:
    page = paging.from_offset(mind.episodes.list(limit=paging.limit + 1, offset=paging.offset))
    return frame.show("episodes.html", page=page)


@router.get("/trace")
def trace(mind: Caller, frame: Frame, episode: str) -> Response:
    """If the trace has been pruned, the page shows the episode's summary and says why."""
    summary = mind.episodes.get(episode)
    try:
        found, absence = mind.trace(episode), None
    except NotFound as error:
        found, absence = None, str(error)
    return frame.show("trace.html", episode=summary, reply=mind.reply(episode), trace=found, absence=absence)


@router.get("/tools")
def tool_events(mind: Caller, frame: Frame, paging: Paging) -> Response:
    return frame.show("tools.html", page=paging.of(mind.actions.list(paging.needed)))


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
