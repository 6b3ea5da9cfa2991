"""Keyword search (BM25), and the listings that it reads.

A listing is a searchable record's terms and its position in a sitting. A sitting is a run of one thread's records with
no long gap. Ranking uses it to find a record's neighbours.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import accumulate, chain, takewhile

from more_itertools import chunked
from sqlalchemy import Connection, func

from wakeful.cognition.language import words
from wakeful.cognition.language.dates import mentions_time
from wakeful.cognition.language.preferences import standing_statements
from wakeful.cognition.ranking.pool import REACH, Candidates
from wakeful.cognition.types.records import Record
from wakeful.cognition.types.trust import ASSISTANT, USER
from wakeful.memory.db.dialect import Conditions, Terms
from wakeful.memory.db.schema import records
from wakeful.memory.db.scope import Scope
from wakeful.memory.db.search_schema import corpora, listings, speakers, terms
from wakeful.memory.entity_graph.associations import Associations

SITTING_GAP = timedelta(hours=6)
MAX_POSTINGS = 8_000
"""A search takes the rarest terms first and stops here, so that its cost does not grow with the store."""
Places = dict[int, tuple[int, int]]
"""The sitting and position of each record, by its `seq`."""
_nearby = listings.alias("nearby")


@dataclass(frozen=True)
class Corpus:
    records: int
    mean_length: float
    speakers: list[str]
    years: range


@dataclass(frozen=True)
class _Place:
    """The sitting and position of a thread's last listed record."""

    sitting: int
    position: int
    time: datetime
    said: tuple[str | None, str, str]


class Listings:
    def __init__(self, scope: Scope, associations: Associations) -> None:
        self._associations = associations
        self._scope = scope

    def add(self, arrivals: Mapping[int, Record]) -> None:
        """List new records, given by `seq`. Noise, and a repeat of a thread's last record, are left out."""
        worth_finding = {seq: record for seq, record in arrivals.items() if not words.is_noise(record.text)}
        self.put(arrivals, self._places(worth_finding))

    def places(self, seqs: Iterable[int]) -> Places:
        query = self._scope.lookup(listings.c.record, seqs, *listings.c["record", "sitting", "position"])
        return {row.record: (row.sitting, row.position) for row in self._scope.db.rows(query)}

    def put(self, arrivals: Mapping[int, Record], places: Places) -> None:
        """List the records that have a place."""
        scope = self._scope
        if not places:
            return
        found = {seq: _terms(arrivals[seq]) for seq in places}
        known = {term for term, count in self.frequencies(chain(*found.values())).items() if count}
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
                    "asks": "?" in text or "？" in text,
                    "mentions_time": mentions_time(text),
                    "standing": standing_in(arrivals[seq]),
                }
            )
            known.update(found[seq])
        with scope.db.transaction() as connection:
            scope.add(listings, *rows)
            add_terms(scope, connection, found)
            names = {seq: _name(arrivals[seq]) for seq in places}
            scope.add(speakers, *({"name": name} for name in set(names.values()) if name))
            self._associations.add(arrivals, names)

    def remove(self, seqs: Iterable[int]) -> None:
        scope = self._scope
        for some in chunked(seqs, 10_000):
            rows = scope.db.rows(scope.select(listings).where(listings.c.record.in_(some)))
            if not (found := {row.record: row.terms.split() for row in rows}):
                continue
            with scope.db.transaction() as connection:
                scope.db.dialect.unindex_terms(connection, scope.user, found)
                scope.delete_each(listings.c.record, found)
                _count(scope, found, -1)
                scope.delete_each(terms.c.term, set(chain(*found.values())), terms.c.records <= 0)

    def recount_speakers(self) -> None:
        """Drop the names that no record has any more."""
        speaking = self._scope.select(records, records.c.speaker).where(records.c.speaker.is_not(None))
        self._scope.db.write(self._scope.delete(speakers).where(speakers.c.name.not_in(speaking)))

    def corpus(self) -> Corpus | None:
        """Statistics of all the user's listed records, or None if there are none."""
        scope = self._scope
        span = (scope.select(records, end(records.c.time)).scalar_subquery() for end in (func.min, func.max))
        row = scope.db.row(scope.select(corpora, corpora.c.records, corpora.c.terms, *span))
        if not row or not row.records:
            return None
        oldest, newest = (scope.local(time).year for time in row[-2:])
        return Corpus(
            records=row.records,
            mean_length=max(row.terms / row.records, 1),
            speakers=scope.db.values(scope.select(speakers, speakers.c.name).order_by(speakers.c.name)),
            years=range(max(oldest, newest - 30), newest + 1),
        )

    def frequencies(self, wanted: Iterable[str]) -> dict[str, int]:
        """How many records hold each term."""
        found = dict.fromkeys(wanted, 0)
        query = self._scope.select(terms, terms.c.term, terms.c.records).where(self._scope.among(terms.c.term, found))
        return found | dict(self._scope.db.rows(query))

    def search(self, corpus: Corpus, frequencies: Mapping[str, int], conditions: Conditions, limit: int) -> list[int]:
        """The records that best match the terms, by BM25. `conditions` are on the records table."""
        db, user = self._scope.db, self._scope.user
        present = sorted(filter(frequencies.get, frequencies), key=frequencies.__getitem__)
        most = max(corpus.records // 2, limit)  # BM25 gives nothing for a term that most records hold
        telling = takewhile(lambda count: count <= most, map(frequencies.__getitem__, present))
        affordable = sum(postings <= MAX_POSTINGS for postings in accumulate(telling))
        rare, common = present[:affordable], present[affordable:]
        found = db.values(db.dialect.best_matches(user, rare, conditions).limit(limit)) if rare else []
        if common and len(found) < limit:  # the latest that hold the common terms make up the number
            found += db.values(db.dialect.latest_matches(user, common, conditions).limit(limit))
        return list(dict.fromkeys(found))[:limit]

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


def add_terms(scope: Scope, connection: Connection, found: Terms) -> None:
    """Put records in the keyword index, and in the counts that ranking reads."""
    scope.db.dialect.index_terms(connection, scope.user, found)
    _count(scope, found, 1)


def standing_in(record: Record) -> str:
    return "\n".join(standing_statements(record.text)) if record.trust == "user" else ""


def _count(scope: Scope, found: Terms, sign: int) -> None:
    holders = Counter(term for its_terms in found.values() for term in set(its_terms))
    scope.put(terms, *({"term": term, "records": sign * count} for term, count in holders.items()), summing=True)
    scope.put(corpora, {"records": sign * len(found), "terms": sign * sum(map(len, found.values()))}, summing=True)


def _name(record: Record) -> str | None:
    return None if record.speaker in (USER, ASSISTANT) else record.speaker


def _terms(record: Record) -> list[str]:
    return words.search_terms(f"{_name(record) or ''} {record.text}")
