"""Turns imported items into records, and writes them in batches."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime

from wakeful.cognition.types.limits import MAX_NAME_CHARACTERS, storable
from wakeful.cognition.types.records import Record
from wakeful.cognition.types.trust import Trust
from wakeful.memory.db.scope import Scope
from wakeful.memory.importers.items import Item
from wakeful.memory.importers.note_versions import NoteVersions
from wakeful.memory.importers.report import Skip
from wakeful.memory.stores.records import PART, Records

SOURCE = "import:"
BATCH_RECORDS = 500
BATCH_CHARACTERS = 2_000_000
PART_CHARACTERS = 100_000
"""Well under the limit for a record, and about as much as its vectors cover."""


@dataclass
class Tally:
    """The running counts of one file. It becomes an `ImportedFile` in the report."""

    path: str
    format: str | None = None
    added: int = 0
    already_there: int = 0
    erased_before: int = 0
    skipped: list[Skip] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Waiting:
    record: Record
    replaces: str | None
    tally: Tally


class RecordWriter:
    """`begin` runs in each write transaction, and returns the import's id. It is None in a dry run."""

    def __init__(self, scope: Scope, records: Records, begin: Callable[[], str] | None) -> None:
        self._scope = scope
        self._records = records
        self._begin = begin
        self._versions = NoteVersions(scope, records)
        self._waiting: list[_Waiting] = []
        self._characters = 0
        self._seen_in_dry_run: set[str] = set()
        self._trusted_otherwise = 0

    def take(self, item: Item, trust: Trust, source: str, modified: datetime, tally: Tally) -> None:
        """`modified` dates an item that has no time of its own."""
        whole = Record(
            id=item.id,
            text=storable(item.text).strip(),
            speaker=_name(item.speaker or "") or None,
            thread=_name(item.thread),
            time=self._scope.local(item.time or modified),
            source=source,
            trust=trust,
        )
        id_, replaces = self._versions.place(whole) if item.editable else (whole.id, None)
        for number, text in enumerate(_parts(whole.text), 1):
            part = whole.model_copy(update={"id": id_ if number == 1 else f"{id_}{PART}{number}", "text": text})
            self._waiting.append(_Waiting(part, replaces if number == 1 else None, tally))
            self._characters += len(text)
            if len(self._waiting) >= BATCH_RECORDS or self._characters >= BATCH_CHARACTERS:
                self.flush()

    def flush(self) -> None:
        waiting, self._waiting, self._characters = self._waiting, [], 0
        if not self._begin:
            self._seen_in_dry_run.update(each.record.id for each in self._count_and_filter(waiting))
            return
        with self._scope.db.transaction():
            if new := self._count_and_filter(waiting):
                self._records.add([each.record for each in new], batch=self._begin())
                self._records.supersede({each.record.id: each.replaces for each in new if each.replaces})

    def warnings(self) -> list[str]:
        if not self._trusted_otherwise:
            return []
        remedy = "To change that, undo the import that brought them, and import again."
        return [f"Records that were there with another trust: {self._trusted_otherwise:,}. They keep it. {remedy}"]

    def _count_and_filter(self, waiting: list[_Waiting]) -> list[_Waiting]:
        """Count each record in its file's tally, and return those that are new."""
        ids = [each.record.id for each in waiting]
        trusts = {record.id: record.trust for record in self._records.get(ids)}
        there, erased = {*trusts, *self._seen_in_dry_run.intersection(ids)}, self._records.erased(ids)
        new = []
        for each in waiting:
            if each.record.id in there:
                each.tally.already_there += 1
                self._trusted_otherwise += trusts.get(each.record.id, each.record.trust) != each.record.trust
            elif each.record.id in erased:
                each.tally.erased_before += 1
            else:
                each.tally.added += 1
                there.add(each.record.id)
                new.append(each)
        return new


def _name(written: str) -> str:
    return " ".join(storable(written).split())[:MAX_NAME_CHARACTERS]


def _parts(text: str) -> Iterator[str]:
    """The text in pieces that end at a paragraph, or failing that a line or a word."""
    start = 0
    while len(text) - start > PART_CHARACTERS:
        limit = start + PART_CHARACTERS
        breaks = (text.rfind(gap, limit - PART_CHARACTERS // 4, limit) for gap in ("\n\n", "\n", " "))
        end = next((at + 1 for at in breaks if at >= 0), limit)
        yield text[start:end]
        start = end
    yield text[start:]
