"""What the model's own look-ups read: every match of a search, and the whole of a document."""

from collections import Counter
from collections.abc import Collection
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, func

from wakeful.cognition.language.words import flat, only_asks
from wakeful.cognition.ranking.excerpts import excerpt
from wakeful.cognition.rules.untrusted_recall import LOOSE_MATCH
from wakeful.cognition.types.records import CONVERSATION, EVENT, REPLACED, Hit, Record
from wakeful.cognition.types.trust import USER
from wakeful.memory.db.schema import records
from wakeful.memory.recall.filters import ascii_lower, in_period
from wakeful.memory.recall.listings import Listings
from wakeful.memory.recall.search import Recall
from wakeful.memory.stores.records import PART, Records

MAX_MATCHES = 1000
WEAK_MATCH = 0.2
BEST_HITS = 3
"""This many of the best hits count as matches, however weak they are."""


class Lookup:
    def __init__(self, records: Records, listings: Listings, recall: Recall) -> None:
        self._records = records
        self._listings = listings
        self._recall = recall

    def matches(
        self, query: str, since: datetime | None, until: datetime | None, speaker: str | None, skip: Collection[str]
    ) -> list[Hit]:
        """Best first, with repeats and old questions last. With no query, all that passes the filters, newest first."""
        conditions = _conditions(since, until, speaker)
        if not query.strip():
            seqs = self._listings.latest([*conditions, records.c.id.not_in(skip)], MAX_MATCHES)
            found = self._records.at(seqs)
            return [_as_hit(found[seq]) for seq in seqs if seq in found]
        hits = self._recall.search(query, MAX_MATCHES, conditions, skip, distinct=False).hits
        hits = [hit for at, hit in enumerate(hits) if at < BEST_HITS or hit.strength >= WEAK_MATCH]
        seen: Counter[str] = Counter()

        def adds_little(hit: Hit) -> bool:
            seen[flat(hit.excerpt)] += 1
            is_a_question = hit.source == CONVERSATION and hit.speaker == USER and only_asks(hit.excerpt)
            return is_a_question or seen[flat(hit.excerpt)] > 1

        return sorted(
            (hit for at, hit in enumerate(hits) if speaker or hit.is_worth_showing or _leads(hit, at)), key=adds_little
        )

    def mail_between(self, since: datetime, until: datetime) -> list[Record]:
        return self._mail(*in_period(since, until))

    def mail_since(self, since: datetime) -> list[Record]:
        """The mail dated in the two days from `since`, and any new mail that was fetched since then."""
        fetched = records.c.source.startswith(EVENT) & (records.c.stored >= since)
        return self._mail(records.c.time.between(since, since + timedelta(days=2)) | fetched)

    def _mail(self, *conditions: ColumnElement[bool]) -> list[Record]:
        """Each mail's first record. What it forwards has no speaker, and what the user wrote has their trust."""
        is_mail = records.c.id.startswith("mail:") & ~records.c.id.contains(PART) & records.c.speaker.is_not(None)
        return [*self._records.by_seq(is_mail, records.c.trust == "untrusted", *conditions).values()]

    def document(self, id_: str) -> list[Record]:
        """A record, or if an import split its text, all the parts in their order. Empty if there is no such record."""
        first = id_.partition(PART)[0]
        is_a_part = (records.c.id == first) | records.c.id.startswith(first + PART, autoescape=True)
        parts = self._records.by_seq(is_a_part, records.c.batch.is_not(None))
        if id_ in (part.id for part in parts.values()):
            return [parts[seq] for seq in sorted(parts)]
        return [record for record in self._records.get([id_]) if record.source != REPLACED]


def _leads(hit: Hit, place: int) -> bool:
    """Among the very best, an untrusted record need not match strongly, since the model has asked."""
    return place < BEST_HITS and hit.strength >= LOOSE_MATCH


def _conditions(since: datetime | None, until: datetime | None, speaker: str | None) -> list[ColumnElement[bool]]:
    conditions = in_period(since, until)
    if speaker and speaker.casefold() == USER:  # in an import, the user goes by their own name
        conditions.append(records.c.trust == "user")
    elif speaker:  # whole words of the name will do
        padded = " " + func.lower(records.c.speaker) + " "
        conditions.append(padded.contains(f" {ascii_lower(speaker)} ", autoescape=True))
    return conditions


def _as_hit(record: Record) -> Hit:
    return Hit(**dict(record), score=0, why={}, strength=0, excerpt=excerpt(record.text, {}, 0))
