"""Sleep's bookmarks into the records, and the thread summaries that it writes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, and_, func, text

from wakeful.cognition.types.records import CONVERSATION, EDITED, HEARTBEAT, NOTICE, REPLACED, Record
from wakeful.cognition.types.trust import ASSISTANT
from wakeful.memory.db.schema import LIVE, LIVE_TRUSTED, LIVE_UNTRUSTED, provenance, records, summaries
from wakeful.memory.db.scope import Scope
from wakeful.memory.stores.records import FACT, Records
from wakeful.memory.stores.state import State

PAGE = 200
TAINTED = "tainted"
"""Marks a reply that was written with untrusted text in its history. Sleep does not read it."""


@dataclass(frozen=True)
class Lane:
    """A group of records that sleep may read in one prompt. Each lane has its own bookmark."""

    imported: bool
    untrusted: bool
    own: bool = False
    """Only the user's own words, without the replies around them."""

    @property
    def bookmark(self) -> str:
        if self.own:
            return "read:imported:own"
        return f"read:{'imported' if self.imported else 'live'}:{'untrusted' if self.untrusted else 'trusted'}"


LANES = [Lane(imported, untrusted) for imported in (False, True) for untrusted in (False, True)]
IMPORTED = Lane(imported=True, untrusted=False)
OWN_WORDS = Lane(imported=True, untrusted=False, own=True)
"""A part of `IMPORTED`. What is read in either is not read again in the other."""


@dataclass(frozen=True)
class Summary:
    text: str
    through: int
    """The `seq` of the last record that it covers."""


class Replay:
    def __init__(self, scope: Scope, records: Records, state: State) -> None:
        self._scope = scope
        self._records = records
        self._state = state

    def read_through(self, lane: Lane) -> int:
        return self._state.bookmark(lane.bookmark)

    def unread(self, lane: Lane) -> dict[int, Record]:
        """The lane's next records, oldest first, by `seq`."""
        return self._records.by_seq(*self._is_unread(lane), limit=PAGE)

    def all_unread(self, lane: Lane) -> Iterator[Record]:
        rows = self._scope.db.paged(self._scope.select(records).where(*self._is_unread(lane)), records.c.seq, PAGE)
        return (self._scope.typed(Record, row) for row in rows)

    def count_unread(self, lane: Lane) -> int:
        return int(self._scope.db.value(self._scope.select(records, func.count()).where(*self._is_unread(lane))))

    def unread_since(self, lane: Lane) -> datetime | None:
        """When the lane's oldest unread record was stored."""
        query = self._scope.select(records, records.c.stored).where(*self._is_unread(lane))
        stored: datetime | None = self._scope.db.value(query.order_by(records.c.seq).limit(1))
        return stored

    def mark_read(self, lane: Lane, through: int) -> None:
        self._state.set_bookmark(lane.bookmark, through)

    def summary(self, thread: str) -> Summary | None:
        row = self._scope.db.row(self._scope.select(summaries).where(summaries.c.thread == thread))
        return Summary(row.text, row.through) if row else None

    def unsummarised(self) -> tuple[str, dict[int, Record]] | None:
        """A thread, and the next records that have left its prompt and that its summary does not cover."""
        for thread, start in self._state.history_starts().items():
            summary = self.summary(thread)
            if found := self._records.by_seq(
                records.c.thread == thread,
                records.c.source == CONVERSATION,
                self._is_trusted(),
                records.c.seq.between(summary.through + 1 if summary else 0, start - 1),
                limit=PAGE,
            ):
                return thread, found
        return None

    def summarise(self, thread: str, text: str, covered: dict[int, Record]) -> None:
        with self._scope.db.transaction():
            if not self._records.still_hold(record.id for record in covered.values()):
                return
            self._scope.put(summaries, {"thread": thread, "text": text, "through": max(covered)})
            self._records.link("summary", thread, (record.id for record in covered.values()))

    def _is_unread(self, lane: Lane) -> list[Any]:
        live = text(LIVE_UNTRUSTED if lane.untrusted else LIVE_TRUSTED)
        imported = and_(text(f"NOT {LIVE}"), records.c.source.not_in((FACT, NOTICE, HEARTBEAT, REPLACED, EDITED)))
        outside = (records.c.trust == "untrusted") & records.c.speaker.is_distinct_from(ASSISTANT)
        is_own = records.c.trust == "user"
        if lane.own:
            return [records.c.seq > max(map(self.read_through, (lane, IMPORTED))), imported, is_own]
        return [
            *([~is_own | (records.c.seq > self.read_through(OWN_WORDS))] if lane == IMPORTED else []),
            records.c.seq > self.read_through(lane),
            imported if lane.imported else live,
            outside if lane.untrusted else self._is_trusted(),
        ]

    def tainted(self, ids: Sequence[str]) -> set[str]:
        """Of these records, the untrusted ones, and the replies that were written beside any."""
        scope = self._scope
        query = scope.select(records, records.c.id).where(scope.among(records.c.id, ids), ~self._is_trusted())
        return set(scope.db.values(query))

    def _is_trusted(self) -> ColumnElement[bool]:
        tainted = self._scope.select(provenance, provenance.c.record).where(provenance.c.kind == TAINTED)
        return (records.c.trust != "untrusted") & records.c.seq.not_in(tainted)
