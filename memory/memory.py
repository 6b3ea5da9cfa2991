"""`mind.memory`: ingest, recall and erase records."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

from pydantic import ConfigDict, Field, ValidationError, field_validator
from sqlalchemy import ColumnElement, func

from wakeful.cognition.types.erasure import Receipt
from wakeful.cognition.types.errors import InputTooLarge, InvalidInput, explain
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.limits import MAX_NAME_CHARACTERS, accept_count, accept_name, storable, within_limit
from wakeful.cognition.types.metadata import accept_filter, accept_metadata
from wakeful.cognition.types.records import INGESTED, Hit, Record
from wakeful.cognition.types.trust import ASSISTANT, USER, Trust, accept_trust, trust_of
from wakeful.memory.db.schema import records
from wakeful.memory.db.scope import Scope, When, new_id
from wakeful.memory.erasure.erasure import Erasure
from wakeful.memory.recall.embedders import EmbedderUnavailable
from wakeful.memory.recall.filters import ascii_lower, in_period
from wakeful.memory.recall.search import Recall
from wakeful.memory.recall.vectors import Vectors
from wakeful.memory.stores.ledger import Ledger
from wakeful.memory.stores.records import Records, is_own_source, write_batches

MAX_HITS = 1000


class _Arrival(Frozen):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str | None = Field(None, min_length=1, max_length=MAX_NAME_CHARACTERS)
    text: str
    speaker: str | None = Field(None, max_length=MAX_NAME_CHARACTERS)
    time: datetime | None = None
    thread: str | None = Field(None, max_length=MAX_NAME_CHARACTERS)
    trust: Trust | None = None
    source: str = Field(INGESTED, min_length=1, max_length=2000)
    metadata: Any = None

    @field_validator("id", "text", "speaker", "thread", "source", mode="before")
    @classmethod
    def _storable(cls, value: object) -> object:
        return storable(value) if isinstance(value, str) else value

    @field_validator("source")
    @classmethod
    def _is_not_ours(cls, source: str) -> str:
        if is_own_source(source):
            raise ValueError(f'"{source}" is reserved for the records that Wakeful makes itself')
        return source


class Ingested(Frozen):
    """What `ingest` did."""

    ids: list[str]
    """The id of each record that was given, in order."""
    added: int
    """How many were new."""


class Memory:
    """Everything that was said or ingested. No method calls a language model."""

    def __init__(
        self, scope: Scope, records: Records, vectors: Vectors, recall: Recall, ledger: Ledger, erasure: Erasure
    ) -> None:
        self._scope = scope
        self._records = records
        self._vectors = vectors
        self._recall = recall
        self._shortfall: str | None = None
        self._ledger = ledger
        self._erasure = erasure

    def ingest(self, records: Iterable[Mapping[str, Any]]) -> Ingested:
        """Store records: `text`, and optionally `id`, `speaker`, `time`, `thread`, `trust`, `source` and `metadata`.

        A record whose id is stored already, or was erased, is skipped. If any record is invalid, none is stored.
        """
        if isinstance(records, str | Mapping) or not isinstance(records, Iterable):
            raise InvalidInput('Pass a list of records, such as [{"text": "..."}].')
        now = self._scope.now()
        arrivals = [self._accept(number, given, now) for number, given in enumerate(records, 1)]
        in_order = sorted(arrivals, key=lambda record: record.time)
        self._erasure.finish_removals()
        added = sum(
            len(self._records.add(self._records.unerased(some)))
            for some in write_batches(in_order, lambda record: record.text)
        )
        with suppress(EmbedderUnavailable):  # it has been logged, and recall embeds the rest when it can
            self._vectors.catch_up(self._vectors.space())
        return Ingested(ids=[record.id for record in arrivals], added=added)

    def recall(
        self,
        query: str,
        k: int = 10,
        *,
        since: When | None = None,
        until: When | None = None,
        speaker: str | None = None,
        thread: str | None = None,
        trust: Trust | Collection[Trust] | None = None,
        metadata: Mapping[str, Any] | None = None,
        distinct: bool = True,
    ) -> list[Hit]:
        """The `k` records that best answer the query, from `since` up to but not including `until`.

        With `metadata={"team": "red", "year": [2025, 2026]}`, a record must have each key, with one of its values.
        Records that say the same share one hit, unless `distinct` is false.
        """
        if not isinstance(query, str):
            raise InvalidInput(f"The query must be text, not {type(query).__name__}.")
        accept_count(k, "number of hits", MAX_HITS)
        conditions: list[ColumnElement[bool]] = []
        if trust is not None:
            conditions.append(records.c.trust.in_([*map(accept_trust, [trust] if isinstance(trust, str) else trust)]))
        conditions += in_period(self._scope.accept_time(since, "since"), self._scope.accept_time(until, "until"))
        if speaker is not None:
            conditions.append(func.lower(records.c.speaker) == ascii_lower(storable(speaker)))
        if thread is not None:
            conditions.append(records.c.thread == storable(thread))
        if metadata is not None:
            conditions += [self._scope.db.dialect.has_metadata(*each) for each in accept_filter(metadata).items()]
        found = self._recall.search(storable(query), k, conditions, distinct=distinct)
        self._shortfall = self._recall.warning(found)
        return self._ledger.marked(found.hits)

    def history(self, thread: str = "main", limit: int = 50) -> list[Record]:
        """The last messages and replies of a thread, oldest first."""
        accept_count(limit, "limit")
        return list(self._records.conversation(accept_name(thread, "thread"), limit=limit).values())

    def get(self, ids: Iterable[str]) -> list[Record]:
        """The records that have these ids, such as a fact's sources, in the same order."""
        if isinstance(ids, str):
            raise InvalidInput("Pass the ids as a list.")
        return self._records.get(accept_name(id_, "record's id") for id_ in ids)

    def erase(
        self,
        text: str | None = None,
        ids: Sequence[str] | None = None,
        *,
        thread: str | None = None,
        imported: str | None = None,
        everything: bool = False,
        within_words: bool = False,
        sentences: bool = False,
        dry_run: bool = False,
    ) -> Receipt:
        """Erase records for good, with all that was derived from them. Select them in exactly one way.

        `text` is matched as whole words unless `within_words`. With `sentences`, a record keeps the sentences that do
        not hold it. With `dry_run`, the receipt shows what would go.
        """
        if sum(choice is not None for choice in (text, ids, thread, imported, everything is True or None)) != 1:
            raise InvalidInput("Say what to erase, with one of text, ids, thread, imported and everything=True.")
        if sentences and text is None:
            raise InvalidInput("Sentences are chosen by their words, so give the text to erase.")
        if text is not None:
            return self._erasure.of_text(text, within_words=within_words, sentences=sentences, dry_run=dry_run)
        if ids is not None:
            return self._erasure.of_ids(ids, dry_run=dry_run)
        if thread is not None:
            return self._erasure.of_thread(thread, dry_run=dry_run)
        if imported is not None:
            return self._erasure.of_import(imported, dry_run=dry_run)
        return self._erasure.of_everything(dry_run=dry_run)

    @property
    def warning(self) -> str | None:
        """Why the last recall ran on keywords only, if it did. An unsupported language is reported only once."""
        return self._shortfall

    def _accept(self, number: int, given: Mapping[str, Any], now: datetime) -> Record:
        try:
            arrival = _Arrival.model_validate(given)
            time = self._scope.accept_time(arrival.time, "time") or now
            text = within_limit(arrival.text, "text")
            metadata = {} if arrival.metadata is None else accept_metadata(arrival.metadata)
        except (ValidationError, InvalidInput) as error:
            kind = InputTooLarge if isinstance(error, InputTooLarge) else InvalidInput
            raise kind(f"Record {number} is invalid, so none was stored. {explain(error)}") from error
        speaker = (arrival.speaker or "").strip() or None
        if speaker and speaker.lower() in (USER, ASSISTANT):
            speaker = speaker.lower()
        return Record(
            id=arrival.id or new_id(),
            text=text,
            speaker=speaker,
            thread=arrival.thread or None,
            time=time,
            source=arrival.source,
            trust=arrival.trust or trust_of(speaker, self._scope.user),
            metadata=metadata,
        )
