"""The keyword side of recall: each record's terms, its place in a sitting, and how common each term is."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, func, select

from wakeful.cognition import words
from wakeful.cognition.dates import mentions_time
from wakeful.cognition.records import Record
from wakeful.cognition.trust import ASSISTANT, USER
from wakeful.memory.schema import records
from wakeful.memory.scope import Scope
from wakeful.memory.search.associations import Associations
from wakeful.memory.search.schema import corpora, listings, speakers, terms

SITTING_GAP = timedelta(hours=6)
MAX_POSTINGS = 20_000
"""A search takes the rarest terms first and stops here, so that its cost does not grow with the store."""


@dataclass(frozen=True)
class Corpus:
    records: int
    mean_length: float
    speakers: list[str]
    years: range


@dataclass(frozen=True)
class _Place:
    """Where a thread's last listed record stands."""

    sitting: str
    position: int
    time: datetime
    said: tuple[str | None, str, str]


class Listings:
    def __init__(self, scope: Scope, associations: Associations) -> None:
        self._associations = associations
        self._scope = scope

    def add(self, arrivals: Mapping[int, Record]) -> None:
        """List new records, given by `seq`. Noise, and a record that repeats the one before it, are left out."""
        scope = self._scope
        places = self._places({seq: record for seq, record in arrivals.items() if not words.is_noise(record.text)})
        if not places:
            return
        found = {seq: _terms(arrivals[seq]) for seq in places}
        frequencies = Counter(term for its_terms in found.values() for term in set(its_terms))
        known = {term for term, count in self.frequencies(frequencies).items() if count}
        rows = []
        for seq, (sitting, position) in places.items():
            text = arrivals[seq].text
            rows.append(
                {
                    "record": seq,
                    "sitting": sitting,
                    "position": position,
                    "terms": " ".join(found[seq]),
                    "new_terms": len(set(found[seq]) - known),
                    "asks": text.rstrip().endswith(("?", "？")),
                    "mentions_time": mentions_time(text),
                }
            )
            known.update(found[seq])
        with scope.db.transaction() as connection:
            scope.add(listings, *rows)
            scope.db.dialect.index_terms(connection, scope.user, found)
            scope.put(terms, *({"term": term, "records": count} for term, count in frequencies.items()), summing=True)
            scope.put(corpora, {"records": len(rows), "terms": sum(map(len, found.values()))}, summing=True)
            scope.add(speakers, *({"name": name} for name in {_name(arrivals[seq]) for seq in places} if name))

    def corpus(self) -> Corpus | None:
        """What is listed as a whole, or None if nothing is."""
        scope = self._scope
        first, last = (scope.select(records, end(records.c.time)).scalar_subquery() for end in (func.min, func.max))
        row = scope.db.row(scope.select(corpora, corpora.c.records, corpora.c.terms, first, last))
        if not row or not row.records:
            return None
        newest = scope.local(row[3]).year
        return Corpus(
            records=row.records,
            mean_length=max(row.terms / row.records, 1),
            speakers=scope.db.values(scope.select(speakers, speakers.c.name)),
            years=range(max(scope.local(row[2]).year, newest - 30), newest + 1),
        )

    def frequencies(self, wanted: Iterable[str]) -> dict[str, int]:
        """How many records hold each term."""
        found = dict.fromkeys(wanted, 0)
        names = list(found)
        for at in range(0, len(names), 5000):
            query = self._scope.select(terms, terms.c.term, terms.c.records)
            found.update(self._scope.db.rows(query.where(terms.c.term.in_(names[at : at + 5000]))))
        return found

    def search(
        self, frequencies: Mapping[str, int], conditions: Sequence[ColumnElement[bool]], limit: int
    ) -> list[int]:
        """The records that best match the terms, by BM25. `conditions` are on the records table."""
        chosen: list[str] = []
        postings = 0
        for term in sorted(filter(frequencies.get, frequencies), key=frequencies.__getitem__):
            postings += frequencies[term]
            if chosen and postings > MAX_POSTINGS:
                break
            chosen.append(term)
        if not chosen:
            return []
        query = self._scope.db.dialect.matching(self._scope.user, chosen)
        if conditions:
            query = query.join(records, records.c.seq == listings.c.record).where(*conditions)
        return self._scope.db.values(query.limit(limit))

    def latest(self, conditions: Sequence[ColumnElement[bool]], limit: int) -> list[int]:
        query = self._scope.select(records, records.c.seq).join(listings, listings.c.record == records.c.seq)
        return self._scope.db.values(query.where(*conditions).order_by(records.c.time.desc()).limit(limit))

    def with_neighbours(self, seqs: Iterable[int], before: int, after: int) -> set[int]:
        own, other = listings.alias(), listings.alias()
        beside = (
            (other.c.user == own.c.user)
            & (other.c.sitting == own.c.sitting)
            & other.c.position.between(own.c.position - before, own.c.position + after)
        )
        found = set(seqs)
        query = select(other.c.record).select_from(own.join(other, beside)).where(own.c.record.in_(found))
        return found.union(self._scope.db.values(query))

    def describe(self, seqs: Iterable[int], conditions: Sequence[ColumnElement[bool]]) -> Sequence[Any]:
        """The listings of those records that meet the conditions, with each record's speaker and time."""
        query = (
            select(listings, records.c.speaker, records.c.time)
            .join(records, records.c.seq == listings.c.record)
            .where(listings.c.record.in_(list(seqs)), *conditions)
        )
        # The user is checked here because in the statement it would lure the planner away from the keys.
        return [row for row in self._scope.db.rows(query) if row.user == self._scope.user]

    def _places(self, arrivals: Mapping[int, Record]) -> dict[int, tuple[str, int | None]]:
        """A sitting is a stretch of one thread without a long gap, or the day for records that have no thread."""
        last = {thread: self._last_place(thread) for thread in {r.thread for r in arrivals.values()} if thread}
        places: dict[int, tuple[str, int | None]] = {}
        for seq, record in arrivals.items():
            if not record.thread:
                places[seq] = self._scope.local(record.time).date().isoformat(), None
                continue
            said = record.speaker, record.trust, record.text
            before = last[record.thread]
            if before is None or abs(record.time - before.time) > SITTING_GAP:
                place = _Place(str(seq), 0, record.time, said)
            elif said != before.said:
                place = _Place(before.sitting, before.position + 1, record.time, said)
            else:
                continue
            last[record.thread] = place
            places[seq] = place.sitting, place.position
        return places

    def _last_place(self, thread: str) -> _Place | None:
        row = self._scope.db.row(
            self._scope.select(
                records, *records.c["time", "speaker", "trust", "text"], *listings.c["sitting", "position"]
            )
            .join(listings, listings.c.record == records.c.seq)
            .where(records.c.thread == thread)
            .order_by(records.c.seq.desc())
            .limit(1)
        )
        return _Place(row.sitting, row.position, row.time, (row.speaker, row.trust, row.text)) if row else None


def _name(record: Record) -> str | None:
    return None if record.speaker in (USER, ASSISTANT) else record.speaker


def _terms(record: Record) -> list[str]:
    return words.terms(f"{_name(record) or ''} {record.text}")
