"""The append-only store of what was said."""

from collections.abc import Container, Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import bindparam, func, select

from wakeful.cognition.language.words import terms
from wakeful.cognition.types.records import CONVERSATION, NOTICE, Record
from wakeful.memory.db.digests import digest
from wakeful.memory.db.prepared import LIMIT, Prepared, among, own, surely_own
from wakeful.memory.db.schema import provenance, records, tombstones
from wakeful.memory.db.scope import Scope
from wakeful.memory.recall.keywords import Listings

FACT = "fact"
"""The source of the record behind a fact that was set from code."""
PART = "/"
"""Joins the id of a long imported text's first record to the numbers of the others."""
RECENT = 1000


_all = own(records, records.c.seq, *records.c[*Record.model_fields])
_BY_ID = Prepared(_all.where(among(records.c.id, "ids")))
_BY_SEQ = Prepared(select(*_all.selected_columns).where(among(records.c.seq, "seqs"), surely_own(records)))
_WORDS = Prepared(own(records, *records.c["seq", "id", "text"]).where(among(records.c.id, "ids")))
_SEQS = Prepared(own(records, records.c.id, records.c.seq).where(among(records.c.id, "ids")))
_REPLACED = Prepared(own(records, records.c.replaces).where(among(records.c.replaces, "ids")))
_CONVERSATION = Prepared(
    _all.where(records.c.thread == bindparam("thread"), records.c.seq >= bindparam("start"))
    .where((records.c.source == CONVERSATION) | (records.c.source == NOTICE))
    .order_by(records.c.seq.desc())
    .limit(LIMIT)
)
_FIRST_STORED = Prepared(own(records, records.c.stored).order_by(records.c.time).limit(1))


def tombstone(id_: str) -> str:
    """What is kept of an erased record. An id may itself say something, such as a file's name."""
    return digest(id_, 12)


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
            stored = scope.now()
            scope.add(records, *({**vars(record), "stored": stored, "batch": batch} for record in new))
            if listed and new:
                seqs = self.seqs(record.id for record in new)
                self._listings.add({seqs[record.id]: record for record in new})
        return new

    def erased(self, ids: Iterable[str]) -> set[str]:
        """Those of the ids that belonged to records that have been erased."""
        digests = {tombstone(id_): id_ for id_ in ids}
        query = self._scope.select(tombstones, tombstones.c.digest).where(tombstones.c.digest.in_(digests))
        return {digests[found] for found in self._scope.db.values(query)}

    def unerased(self, arrivals: Sequence[Record]) -> list[Record]:
        erased = self.erased(record.id for record in arrivals) if arrivals else ()
        return [record for record in arrivals if record.id not in erased]

    def still_hold(self, ids: Iterable[str]) -> bool:
        """False if any of these has been erased since it was read, so that nothing made from it may be kept."""
        wanted = set(ids)
        return len(self.seqs(wanted)) == len(wanted)

    def supersede(self, edits: Mapping[str, str]) -> None:
        """Note that each record, given by its id, holds a newer text of the note that another record holds."""
        for id_, old in edits.items():
            self._scope.db.write(self._scope.update(records).where(records.c.id == id_).values(replaces=old))

    def close_gaps(self, going: Container[int]) -> None:
        """Before editions of a note are erased, let those that came after them supersede those that came before."""
        scope = self._scope
        edits = scope.select(records, *records.c["seq", "id", "replaces"]).where(records.c.replaces.is_not(None))
        for edit in scope.db.rows(edits.order_by(records.c.seq.desc())):
            if edit.seq in going:
                later = records.c.replaces == edit.id
                scope.db.write(scope.update(records).where(later).values(replaces=edit.replaces))

    def superseded(self, ids: Iterable[str]) -> set[str]:
        """Those of the ids whose records hold the text of a note, or a part of it, as it was before an edit."""
        firsts = {id_: id_.partition(PART)[0] for id_ in ids}
        replaced = set(self._scope.values(_REPLACED, ids=list(firsts.values())))
        return {id_ for id_, first in firsts.items() if first in replaced}

    def get(self, ids: Iterable[str]) -> list[Record]:
        """The records that exist, in the order of `ids`."""
        ids = list(dict.fromkeys(ids))
        found = {record.id: record for record in self.numbered(ids).values()}
        return [found[id_] for id_ in ids if id_ in found]

    def numbered(self, ids: Sequence[str]) -> dict[int, Record]:
        """The records that exist, by `seq`."""
        return self._read(self._scope.rows(_BY_ID, ids=ids)) if ids else {}

    def at(self, seqs: Sequence[int]) -> dict[int, Record]:
        """The records that exist, oldest first, by `seq`."""
        return self._read(sorted(self._scope.rows(_BY_SEQ, seqs=seqs), key=lambda row: row.seq)) if seqs else {}

    def words(self, ids: Sequence[str]) -> list[tuple[int, str, str]]:
        """The `seq`, id and text of each record that exists."""
        return self._scope.rows(_WORDS, ids=ids)

    def seqs(self, ids: Iterable[str]) -> dict[str, int]:
        return dict(self._scope.rows(_SEQS, ids=list(ids)))

    def by_seq(self, *conditions: Any, limit: int | None = None) -> dict[int, Record]:
        """With a limit, the oldest come first."""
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

    def conversation(self, thread: str, *, start: int = 0, limit: int) -> dict[int, Record]:
        """The last turns of a thread, oldest first, by `seq`."""
        return self._read(self._scope.rows(_CONVERSATION, thread=thread, start=start, limit=limit)[::-1])

    def first_stored(self) -> datetime | None:
        first = self._scope.value(_FIRST_STORED)
        return self._scope.local(first) if first else None

    def count_since(self, source: str, since: datetime) -> int:
        """How many episodes a source has begun."""
        query = self._scope.select(records, func.count(records.c.episode.distinct()))
        return int(self._scope.db.value(query.where(records.c.time > since, records.c.source == source)))

    def link(self, kind: str, item: str, sources: Iterable[str]) -> None:
        """Note that a derived row rests on these records."""
        if ids := list(sources):
            rows = ({"kind": kind, "item": item, "record": seq} for seq in self.seqs(ids).values())
            self._scope.add(provenance, *rows)

    def unlink(self, kind: str, item: str) -> None:
        self._scope.db.write(self._scope.delete(provenance).where(provenance.c.kind == kind, provenance.c.item == item))

    def sources(self, kind: str, items: Iterable[str]) -> dict[str, list[str]]:
        """The ids of the records that each derived row rests on."""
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

    def _read(self, rows: Iterable[Any]) -> dict[int, Record]:
        return {row.seq: self._record(row) for row in rows}

    def _record(self, row: Any) -> Record:
        return Record(
            id=row.id,
            text=row.text,
            speaker=row.speaker,
            thread=row.thread,
            time=self._scope.local(row.time),
            source=row.source,
            trust=row.trust,
            episode=row.episode,
        )
