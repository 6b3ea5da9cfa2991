"""The sleep graph's state. Channels hold plain JSON, which LangGraph parses into a `State` for each node."""

from datetime import UTC, datetime
from typing import Any, NotRequired

from pydantic import BaseModel
from typing_extensions import TypedDict

from wakeful.cognition.types.records import Record
from wakeful.cognition.types.sleep import SleepReport
from wakeful.cognition.types.trace import ModelCall
from wakeful.memory.stores.replay import Lane


class Input(TypedDict):
    imports: NotRequired[bool]
    """Also read ingested records."""
    own_words: NotRequired[bool]
    """Read only the user's own ingested words. The user waits for this, so it may use the whole day's tokens."""
    pausable: NotRequired[bool]
    """A heartbeat began it, so it stops before the next batch if background work is paused."""


class Output(TypedDict):
    report: dict[str, Any]


class State(BaseModel):
    imports: bool = False
    own_words: bool = False
    pausable: bool = False
    report: SleepReport = SleepReport()

    # settle
    episode: str = ""
    time: datetime = datetime.fromtimestamp(0, UTC)

    # replay
    batch: dict[int, Record] = {}
    """The records that the model reads next, by `seq`."""
    lane: Lane | None = None
    """Where the batch comes from, if it is for `distil`."""
    thread: str | None = None
    """The thread that the batch comes from, if it is for `summarise`."""
    quoted: list[str] = []
    """The ids of the records of every batch so far."""

    # any node
    path: list[str] = []
    model_calls: list[ModelCall] = []
    warnings: list[str] = []
