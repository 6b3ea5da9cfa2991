"""A record is one verbatim piece of text with its date and source. A hit is a record that recall found."""

from collections.abc import Mapping
from datetime import datetime
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from wakeful.cognition.language.words import sentences
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.limits import accept_text
from wakeful.cognition.types.trust import Trust

CONVERSATION = "conversation"
"""The source of records that were said in a turn."""
INGESTED = "ingest"
"""The source of an ingested record that was given none."""
TOOL = "tool:"
"""How the source of a tool's output begins."""
ATTACHMENT = "message attachment"
EVENT = "event:"
NOTICE = "notice"
HEARTBEAT = "heartbeat"
"""The source of what began a background episode, and of what it answered."""
REPLACED = "replaced reply"
"""The source of a reply that has been regenerated. Only its trace and its episode still show it."""
EDITED = "edited away"
"""The source of turns that a client dropped by editing an earlier message. They leave the history, and recall marks
them."""
MAX_HISTORY = 600
"""The most records that a prompt shows of its thread."""
URGENT = 0.8
STRONG_MATCH = 0.5
WEAK_MATCH = 0.25
"""Below this strength, a likeness in meaning alone is mostly chance. `benchmarks/retriever.py` measures it."""


def with_remarks(excerpt: str, remarks: Mapping[str, str]) -> str:
    """The excerpt with a remark after each of the given sentences. It may begin or end inside one."""
    for sentence, remark in remarks.items():
        pieces = (piece.strip("… ") for piece in sentences(excerpt))
        part = next((piece for piece in pieces if piece and piece in sentence), None)
        if part and f"{part} ({remark})" not in excerpt:
            excerpt = excerpt.replace(part, f"{part} ({remark})", 1)
    return excerpt


class Record(Frozen):
    id: str
    text: str
    speaker: str | None = None
    thread: str | None = None
    time: datetime
    source: str
    trust: Trust
    episode: str | None = None
    metadata: Annotated[dict[str, Any], BeforeValidator(lambda stored: stored or {})] = {}
    """What the caller of `ingest` gave. It is not searched, and no model is shown it."""

    def __hash__(self) -> int:
        return hash(self.id)


class Hit(Record):
    score: float
    """Orders the hits of one query. It is the sum of `why`."""
    why: dict[str, float]
    """What each signal gave."""
    strength: float
    """How well the record answers the query, from 0 to 1, comparable between queries."""
    excerpt: str
    """The passage that matched: the whole text, unless it is long."""
    superseded: bool = False
    """A fact that it states has since been replaced or ended, or it is a note that has since been edited."""
    stale: dict[str, str] = {}
    """The sentences that state such a fact, each with its remark. If there are none, the whole record is superseded."""
    restatements: list[str] = []
    """The ids of the other records found that say the same. They share this hit's place."""

    @property
    def count(self) -> int:
        """How many of the records found say this."""
        return 1 + len(self.restatements)

    @property
    def shown(self) -> str:
        """The excerpt as a model reads it."""
        times = f" (said {self.count} times)" if self.restatements else ""
        if self.superseded and not self.stale:
            return f"{self.excerpt}{times} (superseded since)"
        return with_remarks(self.excerpt, self.stale) + times

    @property
    def is_a_match(self) -> bool:
        """Whether the record itself bears on the query. Recall also returns neighbours, and weak matches."""
        return self.strength >= WEAK_MATCH or "keywords" in self.why or "learned" in self.why

    @property
    def is_worth_showing(self) -> bool:
        """Untrusted text taints the turn that sees it, so a search shows it only on a strong match."""
        return self.trust != "untrusted" or self.strength >= STRONG_MATCH


class Observation(Frozen):
    """Something that a sensor has noticed."""

    text: Annotated[str, BeforeValidator(lambda text: accept_text(text, "event"))]
    id: str | None = None
    """An observation whose id has been seen before is dropped."""
    urgency: float = Field(0, ge=0, le=1)
    """At 0.8 or more, it is shown even in the middle of another episode, and however often it repeats."""
    trust: Trust = "untrusted"
