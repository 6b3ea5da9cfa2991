"""Sleep's settings and its report."""

from pydantic import BaseModel, Field

from wakeful.cognition.types.facts import Fact
from wakeful.cognition.types.frozen import Frozen


class SleepSettings(Frozen):
    enabled: bool = Field(True, description="Let sleep call the model. When off, it still fades and archives.")
    calls: int = Field(8, ge=2, le=1000, description="The most model calls that one sleep makes.")


class SleepReport(BaseModel):
    episode: str | None = None
    """The id of its trace, if it called a model."""
    read: int = 0
    """How many records it went through."""
    unread: int = 0
    """How many are left for the next sleep."""
    unread_imports: int = 0
    """How many ingested records wait until they are asked for."""
    facts: list[Fact] = []
    skills: list[str] = []
    summaries: list[str] = []
    """The threads whose dropped history it summarised."""
    rejected: list[str] = []
    """What the model offered that could not be kept, and why."""
    fading: list[Fact] = []
    archived: list[Fact] = []
    links_faded: int = 0
    links_dropped: int = 0
    calls: int = 0
