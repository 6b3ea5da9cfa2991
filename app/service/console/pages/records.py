"""The pages that search, import and erase records."""

from fastapi import APIRouter, Response

from wakeful.app.service.console.frame import Frame
from wakeful.app.service.dependencies import Caller, Paging
from wakeful.cognition.types.trust import accept_trust
from wakeful.memory.memory import MAX_HITS

router = APIRouter(prefix="/ui")


@router.get("/memory")
def search(
    mind: Caller, frame: Frame, paging: Paging, query: str = "", trust: str = "", since: str = "", until: str = ""
) -> Response:
    """A form sends its blank fields too."""
    if not query.strip():
        return frame.show("search.html", page=None, warning=None)
    hits = mind.memory.recall(
        query,
        min(paging.needed, MAX_HITS),
        since=since or None,
        until=until or None,
        trust=accept_trust(trust) if trust else None,
    )
    return frame.show("search.html", page=paging.of(hits), warning=mind.memory.warning)


@router.get("/imports")
def imports(mind: Caller, frame: Frame, paging: Paging) -> Response:
    return frame.show("imports.html", page=paging.of(mind.imports.list()[::-1]))


@router.get("/erase")
def erase(frame: Frame) -> Response:
    return frame.show("erase.html")
