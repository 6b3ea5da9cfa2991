"""Records, facts and entities, and the ways to bring them in and take them away."""

from fastapi import APIRouter, Response

from wakeful.app.service.auth import Caller
from wakeful.app.service.console.drawing.constellation import MOST_STARS, constellation
from wakeful.app.service.console.drawing.plots import Period
from wakeful.app.service.console.frame import Frame
from wakeful.app.service.routes.paging import Paging
from wakeful.cognition.language.words import fold
from wakeful.cognition.types.errors import NotFound
from wakeful.cognition.types.trust import accept_trust
from wakeful.memory.memory import MAX_HITS

router = APIRouter(prefix="/ui")
SOURCES_SHOWN = 5


@router.get("/memory")
def search(
    mind: Caller, frame: Frame, paging: Paging, query: str = "", trust: str = "", since: str = "", until: str = ""
) -> Response:
    """A form sends its blank fields too."""
    if not query.strip():
        return frame.show("search.html", page=None, warning=None)
    hits = mind.memory.recall(
        query,
        min(paging.reach, MAX_HITS),
        since=since or None,
        until=until or None,
        trust=accept_trust(trust) if trust else None,
    )
    return frame.show("search.html", page=paging.of(hits), warning=mind.memory.warning)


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


@router.get("/entities")
def entities(mind: Caller, frame: Frame, name: str = "") -> Response:
    centre = name.strip() or None
    try:
        sky = constellation(mind.entities.graph(centre, MOST_STARS - 1), centre)
    except NotFound:
        sky = None
    return frame.show("entities.html", centre=centre, sky=sky)


@router.get("/imports")
def imports(mind: Caller, frame: Frame, paging: Paging) -> Response:
    return frame.show("imports.html", page=paging.of(mind.imports.list()[::-1]))


@router.get("/erase")
def erase(frame: Frame) -> Response:
    return frame.show("erase.html")
