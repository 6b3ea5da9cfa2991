"""Indexes records for recall. Only a record that has a listing can be found.

A listing is a searchable record's terms and its position in a sitting. A sitting is a run of one thread's records with
no long gap. Ranking uses it to find a record's neighbours.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import chain
from typing import Any

from more_itertools import chunked
from sqlalchemy import text

from wakeful.cognition.language import words
from wakeful.cognition.language.dates import mentions_time
from wakeful.cognition.language.entities import entities, with_keys
from wakeful.cognition.language.first_hand import first_hand
from wakeful.cognition.language.foreign import foreign_share
from wakeful.cognition.language.keywords import SOME_FOREIGN, fragments, search_terms
from wakeful.cognition.language.preferences import standing_statements
from wakeful.cognition.ranking.pool import REACH, Candidates
from wakeful.cognition.types.records import Record
from wakeful.cognition.types.trust import ASSISTANT, USER
from wakeful.memory.db.dialect import Conditions
from wakeful.memory.db.schema import records
from wakeful.memory.db.scope import Scope
from wakeful.memory.db.search_schema import listings, mentions, speakers
from wakeful.memory.recall.keywords import Keywords

SITTING_GAP = timedelta(hours=6)
UPDATE_BATCH = 500
"""How many outdated records are listed again in one transaction, and by one recall."""
Places = dict[int, tuple[int, int]]
"""The sitting and position of each record, by its `seq`."""
_nearby = listings.alias("nearby")


@dataclass(frozen=True)
class _Place:
    """The sitting and position of a thread's last listed record."""

    sitting: int
    position: int
    time: datetime
    said: tuple[str | None, str, str]


@dataclass(frozen=True)
class Reading:
    """The terms and features of one record. Extracting them is slow, so do it before the first write."""

    speaker: str | None
    entities: str
    columns: dict[str, Any]

    @classmethod
    def of(cls, record: Record) -> "Reading":
        said, foreign = record.text, foreign_share(record.text)
        name = None if record.speaker in (USER, ASSISTANT) else record.speaker
        named = with_keys((name or "").splitlines()) | entities(said)
        columns = {
            "terms": " ".join(search_terms(said, name or "")),
            "fragments": " ".join(fragments(said)) if foreign is None or foreign > SOME_FOREIGN else "",
            "is_foreign": (foreign or 0) > 0.5,
            "first_hand": first_hand(said),
            "asks": any(mark in said for mark in words.QUESTION_MARKS),
            "mentions_time": mentions_time(said),
            "standing": standing_in(record),
        }
        return cls(name, "\n".join(named.values()), columns)


class Listings:
    def __init__(self, scope: Scope, keywords: Keywords) -> None:
        self._keywords = keywords
        self._scope = scope

    def add(self, arrivals: Mapping[int, Record], readings: Mapping[int, Reading]) -> None:
        """List new records, given by `seq`. Noise, and a repeat of a thread's last record, are left out."""
        worth_finding = {seq: record for seq, record in arrivals.items() if not words.is_noise(record.text)}
        self.put(readings, self._places(worth_finding))

    def places(self, seqs: Iterable[int]) -> Places:
        query = self._scope.lookup(listings.c.record, seqs, *listings.c["record", "sitting", "position"])
        return {row.record: (row.sitting, row.position) for row in self._scope.db.rows(query)}

    def put(self, readings: Mapping[int, Reading], places: Places) -> None:
        """List the records that have a place."""
        scope = self._scope
        if not places:
            return
        found = {seq: readings[seq].columns for seq in places}
        held = {seq: set(row["terms"].split()) for seq, row in found.items()}
        known = {term for term, count in self._keywords.frequencies(chain(*held.values())).items() if count}
        rows = []
        for seq, (sitting, position) in places.items():
            place = {"record": seq, "sitting": sitting, "position": position}
            rows.append({**place, **found[seq], "new_terms": len(held[seq] - known)})
            known.update(held[seq])
        with scope.db.transaction():
            scope.add(listings, *rows)
            self._keywords.add(rows)
            scope.add(speakers, *({"name": name} for name in {readings[seq].speaker for seq in places} if name))
            self._add_mentions({seq: readings[seq] for seq in places})

    def remove(self, seqs: Iterable[int]) -> None:
        scope = self._scope
        for some in chunked(seqs, 10_000):
            if rows := scope.db.rows(scope.lookup(listings.c.record, some)):
                with scope.db.transaction():
                    self._keywords.remove([row._asdict() for row in rows])
                    scope.delete_each(listings.c.record, some)

    def outdated(self, limit: int) -> list[int]:
        """The newest of the records that an earlier release listed."""
        query = self._scope.select(listings, listings.c.record).where(text("fragments IS NULL"))
        return self._scope.db.values(query.order_by(listings.c.record.desc()).limit(limit))

    def update(self, seqs: Iterable[int]) -> None:
        """List again those of the records that are outdated. Each stays searchable throughout."""
        scope = self._scope
        query = scope.lookup(listings.c.record, seqs).where(listings.c.fragments.is_(None))
        with scope.db.transaction(durable=False):  # what is lost is done again
            if not (old := {row.record: row._asdict() for row in scope.db.rows(query)}):
                return
            rows = scope.db.rows(scope.lookup(records.c.seq, old))
            said = {row.seq: Reading.of(scope.typed(Record, row)) for row in rows}
            new = [{**old[seq], **reading.columns} for seq, reading in said.items()]
            self._keywords.remove([old[seq] for seq in said])
            self._keywords.add(new)
            scope.put(listings, *new)
            scope.delete_each(mentions.c.record, said)
            self._add_mentions(said)

    def update_all(self) -> None:
        while seqs := self.outdated(UPDATE_BATCH):
            self.update(seqs)

    def recount_speakers(self) -> None:
        """Drop the names that no record has any more."""
        scope = self._scope
        speaking = scope.select(records, records.c.speaker).where(records.c.speaker.is_not(None))
        silent = scope.select(speakers, speakers.c.name).where(speakers.c.name.not_in(speaking))
        scope.delete_each(speakers.c.name, scope.db.values(silent))

    def latest(self, conditions: Conditions, limit: int) -> list[int]:
        query = self._scope.select(records, records.c.seq).join(listings, listings.c.record == records.c.seq)
        newest = records.c.time.desc(), records.c.seq.desc()
        return self._scope.db.values(query.where(*conditions).order_by(*newest).limit(limit))

    def neighbours(self, seqs: Iterable[int]) -> set[int]:
        """The records that lie within `REACH` of these in their sittings."""
        query = self._scope.lookup(listings.c.record, seqs, _nearby.c.record).where(
            _nearby.c.user == listings.c.user,
            _nearby.c.sitting == listings.c.sitting,
            _nearby.c.position.between(listings.c.position - REACH, listings.c.position + REACH),
        )
        return set(self._scope.db.values(query))

    def describe(self, seqs: Iterable[int], conditions: Conditions) -> Candidates | None:
        """The ranking features of those of the records that meet the conditions, in the order of `seq`."""
        columns = ((listings.c if name in listings.c else records.c)[name] for name in Candidates._fields)
        query = self._scope.lookup(listings.c.record, seqs, *columns).join(records, records.c.seq == listings.c.record)
        rows = self._scope.db.rows(query.where(*conditions).order_by(listings.c.record))
        return Candidates(*zip(*rows, strict=True)) if rows else None

    def _add_mentions(self, readings: Mapping[int, Reading]) -> None:
        """Entities are stored even when the graph is off, so that switching it on needs no backfill."""
        rows = ({"record": seq, "entities": each.entities} for seq, each in readings.items() if each.entities)
        self._scope.add(mentions, *rows)

    def _places(self, arrivals: Mapping[int, Record]) -> Places:
        """The sitting and position of each new record. Records with no thread count as one thread."""
        last = {thread: self._last_place(thread) for thread in {record.thread for record in arrivals.values()}}
        places: Places = {}
        for seq, record in arrivals.items():
            said = record.speaker, record.trust, record.text
            before = last[record.thread]
            if before is None or abs(record.time - before.time) > SITTING_GAP:
                place = _Place(seq, 0, record.time, said)
            elif said != before.said or not record.thread:
                place = _Place(before.sitting, before.position + 1, record.time, said)
            else:
                continue
            last[record.thread] = place
            places[seq] = place.sitting, place.position
        return places

    def _last_place(self, thread: str | None) -> _Place | None:
        query = self._scope.select(
            records, *records.c["time", "speaker", "trust", "text"], *listings.c["sitting", "position"]
        )
        query = query.join(listings, listings.c.record == records.c.seq).where(records.c.thread == thread)
        row = self._scope.db.row(query.order_by(records.c.seq.desc()).limit(1))
        return _Place(row.sitting, row.position, row.time, (row.speaker, row.trust, row.text)) if row else None


def standing_in(record: Record) -> str:
    return "\n".join(standing_statements(record.text)) if record.trust == "user" else ""
