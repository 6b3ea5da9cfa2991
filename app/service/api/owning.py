"""Bringing a past in, and taking it away."""

from fastapi import APIRouter
from pydantic import Field

from wakeful.app.service.access import Caller
from wakeful.cognition.erasure import Receipt
from wakeful.cognition.frozen import Frozen

router = APIRouter(prefix="/api", tags=["import and erasure"])


class Erasure(Frozen):
    """Give one of `text`, `ids`, `thread`, `imported` and `everything`."""

    text: str | None = None
    ids: list[str] | None = None
    thread: str | None = None
    imported: str | None = None
    everything: bool = Field(False, strict=True)
    within_words: bool = False
    dry_run: bool = False


@router.post("/erase")
def erase(erasure: Erasure, mind: Caller) -> Receipt:
    """Erase records for good, with all that rests on them. With `dry_run`, show what would go."""
    return mind.memory.erase(**dict(erasure))
