"""The list of facts, and the timeline of one fact."""

from fastapi import APIRouter, Response

from wakeful.app.service.console.charts.plots import Period
from wakeful.app.service.console.frame import Frame
from wakeful.app.service.dependencies import Caller, Paging
from wakeful.cognition.language.words import fold

router = APIRouter(prefix="/ui")
SOURCES_SHOWN = 5


@router.get("/facts")
def facts(mind: Caller, frame: Frame, paging: Paging, query: str = "", past: bool = False) -> Response:
    known, wanted = mind.facts.history() if past else mind.facts.list(), fold(query.strip())
    return frame.show("facts.html", page=paging.of([fact for fact in known if wanted in fold(str(fact))]), past=past)


@router.get("/fact")
def timeline(mind: Caller, frame: Frame, paging: Paging, subject: str, attribute: str) -> Response:
    history = mind.facts.history(subject, attribute)
    page = paging.of(history[::-1])
    return frame.show(
        "fact.html",
        subject=subject,
        attribute=attribute,
        page=page,
        period=Period.around([frame.now, *(time for fact in history for time in (fact.since, fact.until) if time)]),
        sources={fact.id: mind.memory.get(fact.sources[-SOURCES_SHOWN:]) for fact in page.items},
    )
