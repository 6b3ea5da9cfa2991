"""The store of records, which hold all that was said or imported, word for word.

It also keeps provenance: which records each derived row (a fact, a rule, a timer) was made from. Erasure follows that.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, TypeVar

from more_itertools import constrained_batches
from sqlalchemy import func

from wakeful.cognition.language.words import terms
from wakeful.cognition.types.records import (
    ATTACHMENT,
    CONVERSATION,
    EDITED,
    EVENT,
    HEARTBEAT,
    NOTICE,
    REPLACED,
    TOOL,
    Record,
)
from wakeful.memory.db.digests import digest
from wakeful.memory.db.schema import appointments, provenance, records, tombstones
from wakeful.memory.db.scope import Scope
from wakeful.memory.recall.listings import Listings, Reading

FACT = "fact"
"""The source of the record behind a fact that was set from code."""
PART = "/"
"""Joins the id of a long imported text's first record to the numbers of the others."""
RECENT = 1000
"""How many of the newest records `newer_about` searches."""
WRITE_RECORDS, WRITE_CHARACTERS = 200, 50_000
"""The most that an import or erasure writes in one transaction, since other users may have to wait for it."""
T = TypeVar("T")


def write_batches(items: Iterable[T], text_of: Callable[[T], str]) -> Iterator[tuple[T, ...]]:
    """Split items into batches of one transaction each. An item over the limit is a batch by itself."""
    return constrained_batches(items, WRITE_CHARACTERS, WRITE_RECORDS, lambda item: len(text_of(item)), strict=False)


def tombstone(id_: str) -> str:
    """The digest that stands for an erased record. Its id is not kept, since that may be private: a file's name."""
    return digest(id_, 12)


def is_own_source(source: str) -> bool:
    """Whether it is the source of records that the mind makes itself."""
    own = ATTACHMENT, CONVERSATION, EDITED, FACT, NOTICE, HEARTBEAT, REPLACED
    return source in own or source.startswith((TOOL, EVENT))


class Records:
    def __init__(self, scope: Scope, listings: Listings) -> None:
        self._scope = scope
        self._listings = listings

    def add(self, arrivals: Sequence[Record], *, listed: bool = True, batch: str | None = None) -> list[Record]:
        """Store the records whose ids are new, and return them. Unless `listed`, recall will not find them."""
        scope = self._scope
        with scope.db.transaction():
            seen = set(self.seqs(record.id for record in arrivals))
            new = []
            for record in arrivals:
                if record.id not in seen:
                    seen.add(record.id)
                    new.append(record)
            readings = {record.id: Reading.of(record) for record in new if listed}
            shared = {"stored": scope.now(), "batch": batch}
            scope.add(records, *({**vars(record), "metadata": record.metadata or None, **shared} for record in new))
            if listed and new:
                seqs = self.seqs(record.id for record in new)
                numbered = {seqs[record.id]: record for record in new}
                self._listings.add(numbered, {seqs[id_]: reading for id_, reading in readings.items()})
        return new

    def erased(self, ids: Iterable[str]) -> set[str]:
        """Those of the ids that belonged to records that have been erased."""
        digests = {tombstone(id_): id_ for id_ in ids}
        query = self._scope.select(tombstones, tombstones.c.digest).where(
            self._scope.among(tombstones.c.digest, digests)
        )
        return {digests[found] for found in self._scope.db.values(query)}

    def unerased(self, arrivals: Sequence[Record]) -> list[Record]:
        erased = self.erased(record.id for record in arrivals) if arrivals else ()
        return [record for record in arrivals if record.id not in erased]

    def still_hold(self, ids: Iterable[str]) -> bool:
        """Whether all these records still exist. If one was erased meanwhile, nothing made from it may be stored."""
        wanted = set(ids)
        return len(self.seqs(wanted)) == len(wanted)

    def supersede(self, edits: Mapping[str, str]) -> None:
        """Mark records as newer versions of edited notes. `edits` maps each new record's id to the old one's."""
        for id_, old in edits.items():
            self._scope.db.write(self._scope.update(records).where(records.c.id == id_).values(replaces=old))

    def replace_replies(self, old: Sequence[str], new: str) -> None:
        """Take earlier replies out of history and recall. The new reply, if there is one, gets the first's place."""
        if not (found := self.numbered(old)):
            return
        first = found[min(found)].id
        self._listings.remove(found)
        self._scope.db.write(self._scope.update(records).where(records.c.seq.in_(found)).values(source=REPLACED))
        self.supersede({new: first})

    def close_gaps(self, going: Mapping[int, Record]) -> None:
        """Keep the versions of a note or a reply linked, when these records, by `seq`, are about to be erased."""
        scope = self._scope
        for first in (record.id for record in going.values() if record.source == REPLACED):
            staying = [r.id for seq, r in sorted(self.by_seq(records.c.replaces == first).items()) if seq not in going]
            for id_ in staying:  # the oldest becomes the first reply, which the others stand in for
                place = None if id_ == staying[0] else staying[0]
                scope.db.write(scope.update(records).where(records.c.id == id_).values(replaces=place))
        edits = scope.select(records, *records.c["seq", "id", "replaces"]).where(records.c.replaces.is_not(None))
        for edit in scope.db.rows(edits.order_by(records.c.seq.desc())):
            if edit.seq in going:
                later = records.c.replaces == edit.id
                scope.db.write(scope.update(records).where(later).values(replaces=edit.replaces))

    def superseded(self, ids: Iterable[str]) -> set[str]:
        """Those of the ids that belong to a note's old version, an edited turn, or a cancelled appointment."""
        firsts = {id_: id_.partition(PART)[0] for id_ in ids}
        query = self._scope.select(records, records.c.replaces)
        replaced = set(self._scope.db.values(query.where(self._scope.among(records.c.replaces, firsts.values()))))
        edited = self._scope.select(records, records.c.id).where(records.c.source == EDITED)
        replaced.update(self._scope.db.values(edited.where(self._scope.among(records.c.id, firsts.values()))))
        booked = self._scope.select(records, records.c.id).join(
            appointments, (appointments.c.record == records.c.seq) & (appointments.c.user == records.c.user)
        )
        off = booked.group_by(records.c.id).having(func.count(appointments.c.times) == 0)
        replaced.update(self._scope.db.values(off.where(self._scope.among(records.c.id, firsts))))
        return {id_ for id_, first in firsts.items() if first in replaced}

    def get(self, ids: Iterable[str]) -> list[Record]:
        """The records that exist, in the order of `ids`."""
        ids = list(dict.fromkeys(ids))
        found = {record.id: record for record in self.numbered(ids).values()}
        return [found[id_] for id_ in ids if id_ in found]

    def numbered(self, ids: Sequence[str]) -> dict[int, Record]:
        """The records that exist, by `seq`."""
        return self.by_seq(self._scope.among(records.c.id, ids)) if ids else {}

    def at(self, seqs: Sequence[int]) -> dict[int, Record]:
        """The records that exist, oldest first, by `seq`."""
        query = self._scope.lookup(records.c.seq, seqs).order_by(records.c.seq)
        return self._read(self._scope.db.rows(query)) if seqs else {}

    def seqs(self, ids: Iterable[str]) -> dict[str, int]:
        """The `seq` of each record that exists, by its id."""
        query = self._scope.select(records, records.c.id, records.c.seq).where(self._scope.among(records.c.id, ids))
        return dict(self._scope.db.rows(query))

    def by_seq(self, *conditions: Any, limit: int | None = None) -> dict[int, Record]:
        """The records that meet the conditions, by `seq`. With a limit, the oldest come first."""
        query = self._scope.select(records).where(*conditions)
        return self._read(self._scope.db.rows(query.order_by(records.c.seq).limit(limit) if limit else query))

    def newer_about(self, subject: str, since: datetime, after: int) -> dict[int, Record]:
        """The user's latest records, from `since` and past `after`, that have every term of the subject."""
        if not (wanted := set(terms(subject))):
            return {}
        recent = self._scope.select(records, records.c.seq).where(records.c.time >= since)
        query = self._scope.select(records).where(
            records.c.seq.in_(recent.order_by(records.c.time.desc()).limit(RECENT)),
            records.c.seq > after,
            records.c.trust == "user",
            records.c.source != FACT,
            records.c.text.icontains(max(sorted(wanted), key=len)[:-1], autoescape=True),  # a stem's end may differ
        )
        found = self._read(self._scope.db.rows(query.order_by(records.c.time.desc(), records.c.seq.desc()).limit(20)))
        return {seq: record for seq, record in found.items() if wanted <= set(terms(record.text))}

    def conversation(self, thread: str, *, start: int = 0, end: int | None = None, limit: int) -> dict[int, Record]:
        """The last turns of a thread, oldest first, by `seq`. A regenerated reply stands where the first one stood."""
        query = self._scope.select(records).where(
            records.c.thread == thread,
            records.c.seq >= start if end is None else records.c.seq.between(start, end - 1),
            records.c.source.in_((CONVERSATION, NOTICE, REPLACED)),
            records.c.replaces.is_(None),
        )
        found = self._read(self._scope.db.rows(query.order_by(records.c.seq.desc()).limit(limit))[::-1])
        for seq, record in list(found.items()):
            if record.source == REPLACED:
                del found[seq]
                for newer in self.by_seq(records.c.replaces == record.id, records.c.source == CONVERSATION).values():
                    found[seq] = newer
        return dict(sorted(found.items()))

    def first_stored(self) -> datetime | None:
        """When the record with the earliest date was stored."""
        first = self._scope.db.value(self._scope.select(records, records.c.stored).order_by(records.c.time).limit(1))
        return self._scope.local(first) if first else None

    def link(self, kind: str, item: str, sources: Iterable[str]) -> None:
        """Store which records a derived row was made from, so that erasing one of them erases the row."""
        if ids := list(sources):
            rows = ({"kind": kind, "item": item, "record": seq} for seq in self.seqs(ids).values())
            self._scope.add(provenance, *rows)

    def unlink(self, kind: str, item: str) -> None:
        self._scope.db.write(self._scope.delete(provenance).where(provenance.c.kind == kind, provenance.c.item == item))

    def sources(self, kind: str, items: Iterable[str]) -> dict[str, list[str]]:
        """The ids of the records that each derived row was made from."""
        found: dict[str, list[str]] = {item: [] for item in items}
        query = (
            self._scope.select(provenance, provenance.c.item, records.c.id)
            .join(records, records.c.seq == provenance.c.record)
            .where(provenance.c.kind == kind, provenance.c.item.in_(list(found)))
            .order_by(provenance.c.item, provenance.c.record)
        )
        for item, id_ in self._scope.db.rows(query):
            found[item].append(id_)
        return found

    def sources_of(self, kind: str, item: str) -> list[str]:
        return self.sources(kind, [item])[item]

    def _read(self, rows: Iterable[Any]) -> dict[int, Record]:
        return {row.seq: self._scope.typed(Record, row) for row in rows}
