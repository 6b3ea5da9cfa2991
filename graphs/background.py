"""A background episode has a thread of its own, whose name says what its errand is: `background:ERRAND:ID`."""

from wakeful.cognition.types.records import BACKGROUND
from wakeful.memory.db.scope import new_id

EVENTS = "events"
"""The errand of looking at the events that wait."""
OTHER = "errand"
"""An errand that is about neither events nor a goal. A goal's errand is its id."""


def thread_for(errand: str) -> str:
    return f"{BACKGROUND}{errand}:{new_id()}"


def errand_of(thread: str) -> str | None:
    return thread.split(":")[1] if thread.startswith(BACKGROUND) else None
