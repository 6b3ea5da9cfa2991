"""The pages about records: search, one record, entities, import and erasure."""

from contextlib import suppress
from functools import partial

from fastapi import APIRouter, Response

from wakeful.app.service.console.charts.entity_graph import MAX_NODES, lay_out
from wakeful.app.service.console.frame import Frame
from wakeful.app.service.console.passages import passage
from wakeful.app.service.dependencies import Caller, CurrentService, Paging
from wakeful.app.service.hits import in_a_fixed_order
from wakeful.cognition.rules.matches import caveat
from wakeful.cognition.types.errors import NotFound
from wakeful.cognition.types.trust import accept_trust
from wakeful.memory.importers.formats import formats
from wakeful.memory.memory import MAX_HITS

router = APIRouter(prefix="/ui")
ENTITY_RECORDS = 300


@router.get("/memory")
def search(
    mind: Caller, frame: Frame, paging: Paging, query: str = "", trust: str = "", since: str = "", until: str = ""
) -> Response:
    """The filters default to "", since a form sends its empty fields too."""
    if not query.strip():
        return frame.show("search.html", page=None, warning=None)
    whose = accept_trust(trust) if trust else None
    recall = partial(mind.memory.recall, query, since=since or None, until=until or None, trust=whose)
    hits = in_a_fixed_order(recall, paging.needed)
    return frame.show(
        "search.html",
        page=paging.of(hits),
        warning=mind.memory.warning,
        caveat=caveat(hits),
        is_cut=len(hits) >= MAX_HITS,
    )


@router.get("/record")
def record(mind: Caller, frame: Frame, record: str) -> Response:
    found = mind.memory.get([record])
    is_a_picture = bool(mind.runtime.stores(mind.user).attachments.with_pictures([record]))
    return frame.show("record.html", record=found[0] if found else None, is_a_picture=is_a_picture)


@router.get("/entities")
def entities(mind: Caller, frame: Frame, paging: Paging, name: str = "", beside: str = "") -> Response:
    centre, layout, found = name.strip() or None, None, []
    with suppress(NotFound):
        layout = lay_out(mind.entities.graph(centre, MAX_NODES - 1, latest=ENTITY_RECORDS), centre)
        found = mind.entities.records(centre, beside=beside or None, latest=ENTITY_RECORDS) if centre else []
    page = paging.of(found)
    passages = [passage(each, f"{centre} {beside}") for each in page.items]
    return frame.show(
        "entities.html", centre=centre, beside=beside, layout=layout, page=page, passages=passages, most=ENTITY_RECORDS
    )


@router.get("/imports")
def imports(mind: Caller, service: CurrentService, frame: Frame, paging: Paging) -> Response:
    """A running upload is listed with its progress, and not among the imports as well."""
    running = service.uploads.running(mind.user)
    past = [each for each in mind.imports.list() if not any(upload.has_made(each) for upload in running)]
    kinds = {name: name for name in formats()}
    return frame.show("imports.html", page=paging.of(past[::-1]), running=running, formats=kinds)


@router.get("/erase")
def erase(frame: Frame) -> Response:
    return frame.show("erase.html")
