"""Routes that search and store records."""

from fastapi import APIRouter

from wakeful.app.service.dependencies import Caller, Page, Paging, Time
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.records import Hit
from wakeful.cognition.types.trust import Trust
from wakeful.memory.memory import MAX_HITS, Ingested

router = APIRouter(prefix="/api", tags=["memory"])


class NewRecord(Frozen):
    text: str
    id: str | None = None
    speaker: str | None = None
    time: str | None = None
    thread: str | None = None
    trust: Trust | None = None
    source: str = "ingest"


@router.get("/recall")
def recall(
    query: str,
    mind: Caller,
    paging: Paging,
    since: Time = None,
    until: Time = None,
    speaker: str | None = None,
    thread: str | None = None,
    trust: Trust | None = None,
) -> Page[Hit]:
    """The records that best answer the query, with the score from each signal. It calls no model."""
    k = min(paging.needed, MAX_HITS)
    return paging.of(
        mind.memory.recall(query, k, since=since, until=until, speaker=speaker, thread=thread, trust=trust)
    )


@router.post("/records")
def ingest(records: list[NewRecord], mind: Caller) -> Ingested:
    """Store records. A repeated id is harmless."""
    return mind.memory.ingest(map(dict, records))
