"""Routes that search and store records."""

from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Query
from pydantic import Field

from wakeful.app.service.dependencies import Caller, Page, Paging, Time
from wakeful.app.service.hits import in_a_fixed_order
from wakeful.cognition.rules.matches import caveat, has_good_match
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.metadata import read_filter
from wakeful.cognition.types.records import INGESTED, Hit
from wakeful.cognition.types.trust import Trust
from wakeful.memory.memory import Ingested

router = APIRouter(prefix="/api", tags=["memory"])


class NewRecord(Frozen):
    text: str
    id: str | None = None
    speaker: str | None = None
    time: str | None = None
    thread: str | None = None
    trust: Trust | None = None
    source: str = INGESTED
    metadata: dict[str, Any] | None = None


class Hits(Page[Hit]):
    matched: bool = Field(description="Whether any hit matches well. If not, the items are only the closest records.")
    caveat: str | None = Field(description="A sentence to show above the items, if none of them matches well.")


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
    metadata: Annotated[str | None, Query(description='A filter in JSON, such as {"year": [2025, 2026]}.')] = None,
) -> Hits:
    """The records that best answer the query, with the score from each signal. It calls no model."""
    search = partial(
        mind.memory.recall,
        query,
        since=since,
        until=until,
        speaker=speaker,
        thread=thread,
        trust=trust,
        metadata=read_filter(metadata),
    )
    hits = in_a_fixed_order(search, paging.needed)
    page = paging.of(hits)
    return Hits(items=page.items, next=page.next, matched=has_good_match(hits), caveat=caveat(hits))


@router.post("/records")
def ingest(records: list[NewRecord], mind: Caller) -> Ingested:
    """Store records. A repeated id is harmless."""
    return mind.memory.ingest(map(dict, records))
