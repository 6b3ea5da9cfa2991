"""Background thoughts: their settings, the choice of records to think about, and their score."""

import math
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime, time, timedelta
from typing import Literal

from pydantic import Field

from wakeful.cognition.language.words import flat, overlap
from wakeful.cognition.types.decay import remaining
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.records import Record

PACKET = 12
INSIGHT = 0.8
ThoughtKind = Literal["preference", "contradiction", "risk", "next step"]


class ThoughtSettings(Frozen):
    wander: bool = Field(False, description="In background work, also show one loosely related memory.")
    enabled: bool = Field(True, description="Think about new material between messages.")
    material: int = Field(3, ge=1, description="How many new records are worth a thought.")
    every_hours: float = Field(4, gt=0, description="The least time between two rounds of thought.")
    confidence: float = Field(0.8, ge=0, le=1, description="The confidence that an insight needs to reach the user.")
    priority: float = Field(0.7, ge=0, le=1, description="The priority that it needs.")
    quiet_from: time = Field(time(22), description="When the hours begin in which insights wait.")
    quiet_until: time = Field(time(8), description="When they end.")

    def is_quiet(self, now: datetime) -> bool:
        start, end, hour = self.quiet_from, self.quiet_until, now.time()
        return start <= hour < end if start <= end else hour >= start or hour < end


class Thought(Frozen):
    id: str
    kind: ThoughtKind
    text: str
    score: float
    time: datetime
    sources: list[str]

    @property
    def insight(self) -> bool:
        return self.score > INSIGHT


def news(records: Mapping[int, Record], after: int) -> int:
    """How many records after the `seq` `after` are not word-for-word repeats."""
    known = {flat(record.text) for seq, record in records.items() if seq <= after}
    return len({flat(record.text) for record in records.values()} - known)


def packet(records: Sequence[Record], goals: Sequence[str], used: Collection[str], now: datetime) -> list[Record]:
    """The records most worth a thought, oldest first: recent, near a goal, used in replies, and unlike the rest."""
    last_tellings = {flat(record.text): record.id for record in records}.values()
    records = [record for record in records if record.id in last_tellings]

    def worth(record: Record) -> float:
        text = record.text[:1000]
        recency = remaining(now - record.time, timedelta(days=2))
        relevance = max((overlap(text, goal) for goal in goals), default=0)
        surprise = 1 - max((overlap(text, other.text[:1000]) for other in records if other is not record), default=0)
        return recency + 2 * relevance + 0.5 * (record.id in used) + surprise

    chosen = sorted(records, key=worth, reverse=True)[:PACKET]
    return [record for record in records if record in chosen]


def score(text: str, confidence: float, priority: float, earlier: Sequence[Thought]) -> float:
    """The geometric mean of confidence and priority, lowered if the thought is like an earlier one."""
    likeness = max((overlap(text, thought.text) for thought in earlier), default=0)
    return round(math.sqrt(confidence * priority) * (1 - likeness**2), 3)
