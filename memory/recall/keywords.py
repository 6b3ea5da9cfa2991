"""The keyword index (BM25), and the counts that ranking reads."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, takewhile
from typing import Any

from sqlalchemy import func

from wakeful.memory.db.dialect import Conditions
from wakeful.memory.db.schema import records
from wakeful.memory.db.scope import Scope
from wakeful.memory.db.search_schema import corpora, speakers, terms

MAX_POSTINGS = 8_000
"""A search takes the rarest terms first and stops here, so that its cost does not grow with the store."""
Listing = Mapping[str, Any]
"""A row of `listings`."""


@dataclass(frozen=True)
class Corpus:
    records: int
    mean_length: float
    foreign: float
    """The share of the records that are not English."""
    speakers: list[str]
    years: range


class Keywords:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def add(self, listed: Sequence[Listing]) -> None:
        with self._scope.db.transaction() as connection:
            self._scope.db.dialect.index_terms(connection, self._scope.user, _indexed(listed))
            self._count(listed, 1)

    def remove(self, listed: Sequence[Listing]) -> None:
        scope, found = self._scope, _indexed(listed)
        with scope.db.transaction() as connection:
            scope.db.dialect.unindex_terms(connection, scope.user, found)
            self._count(listed, -1)
            scope.delete_each(terms.c.term, set(chain(*found.values())), terms.c.records <= 0)

    def corpus(self) -> Corpus | None:
        """Statistics of all the user's listed records, or None if there are none."""
        scope = self._scope
        span = (scope.select(records, end(records.c.time)).scalar_subquery() for end in (func.min, func.max))
        row = scope.db.row(scope.select(corpora, *corpora.c["records", "terms", "foreign_records"], *span))
        if not row or not row.records:
            return None
        oldest, newest = (scope.local(time).year for time in row[-2:])
        return Corpus(
            records=row.records,
            mean_length=max(row.terms / row.records, 1),
            foreign=row.foreign_records / row.records,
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
        if common and len(found) < limit:  # fill up with the latest records that hold the common terms
            found += db.values(db.dialect.latest_matches(user, common, conditions).limit(limit))
        return list(dict.fromkeys(found))[:limit]

    def holding(self, wanted: Sequence[str], limit: int, conditions: Conditions = ()) -> list[int]:
        """The latest records that hold all the terms."""
        query = self._scope.db.dialect.latest_matches(self._scope.user, wanted, conditions, every=True)
        return self._scope.db.values(query.limit(limit))

    def _count(self, listed: Sequence[Listing], sign: int) -> None:
        holders = Counter(term for found in _indexed(listed).values() for term in set(found))
        self._scope.put(terms, *({"term": term, "records": sign * n} for term, n in holders.items()), summing=True)
        totals = {
            "records": len(listed),
            "terms": sum(len(row["terms"].split()) for row in listed),
            "fragments": sum(len((row["fragments"] or "").split()) for row in listed),
            "foreign_records": sum(bool(row["is_foreign"]) for row in listed),
        }
        self._scope.put(corpora, {name: sign * total for name, total in totals.items()}, summing=True)


def _indexed(listed: Sequence[Listing]) -> dict[int, list[str]]:
    return {row["record"]: f"{row['terms']} {row['fragments'] or ''}".split() for row in listed}
