"""Sleep's settings, its report, and the estimate of a distillation."""

from pydantic import BaseModel, Field

from wakeful.cognition.language.words import plural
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
    warning: str | None = None
    """Why it learned nothing, if it has no model."""

    @property
    def effort(self) -> str:
        records, calls = plural("record", self.read), plural("model call", self.calls)
        return f"Read {self.read:,} {records} in {self.calls:,} {calls}."

    def followed_by(self, later: "SleepReport") -> "SleepReport":
        """One report of two sleeps in a row."""
        added = ("read", "facts", "skills", "summaries", "rejected", "archived", "links_dropped", "calls")
        sums = {name: getattr(self, name) + getattr(later, name) for name in added}
        return later.model_copy(update={**sums, "episode": later.episode or self.episode})


class Estimate(Frozen):
    """What it would cost to distil the user's own imported words."""

    records: int
    calls: int
    tokens: int
    tokens_left_today: int

    def __str__(self) -> str:
        if not self.records:
            return "No imported words of yours are waiting to be distilled."
        what = f"{self.records:,} imported {plural('record', self.records)}"
        cost = f"about {self.tokens:,} tokens in {self.calls:,} model {plural('call', self.calls)}"
        over = f" Only {self.tokens_left_today:,} are left today, so it would stop there and go on when run again."
        return f"Learning facts from {what} of yours takes {cost}." + over * (self.tokens > self.tokens_left_today)
