"""Turns imported items into records, and writes them in batches."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from wakeful.cognition.types.limits import MAX_NAME_CHARACTERS, storable
from wakeful.cognition.types.records import Record
from wakeful.cognition.types.trust import Trust, weakest
from wakeful.memory.db.scope import Scope
from wakeful.memory.importers.items import FileWarning, Item, Skipped
from wakeful.memory.importers.versions import IMPORT_SOURCE, Versions
from wakeful.memory.stores.import_log import ImportLog
from wakeful.memory.stores.records import PART, WRITE_CHARACTERS, WRITE_RECORDS, Records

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
    skipped: list[Skipped] = field(default_factory=list)
    warnings: list[FileWarning] = field(default_factory=list)


@dataclass(frozen=True)
class _Waiting:
    record: Record
    item: Item
    replaces: str | None
    tally: Tally


class RecordWriter:
    """Stores the items of one import. `id_` is the import's, or None in a dry run, which only counts."""

    def __init__(self, scope: Scope, records: Records, id_: str | None, paths: Sequence[str] = ()) -> None:
        self._scope = scope
        self._records = records
        self._id = id_
        self._paths = paths
        self._log = ImportLog(scope)
        self._versions = Versions(scope, records, paths)
        self._waiting: list[_Waiting] = []
        self._characters = 0
        self._seen_in_dry_run: set[str] = set()
        self._trusted_otherwise: set[str] = set()
        self._incomplete: set[str] = set()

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
            metadata=item.metadata,
        )
        id_, old = self._versions.place(whole, item.versioned_by) if item.versioned_by else (whole.id, None)
        if old and old.source != source and item.versioned_by == "file":
            tally.warnings.append(
                FileWarning(f"it counts as a newer version of {old.source.removeprefix(IMPORT_SOURCE)}")
            )
        for number, text in enumerate(_parts(whole.text), 1):
            part = whole.model_copy(update={"id": id_ if number == 1 else f"{id_}{PART}{number}", "text": text})
            self._waiting.append(_Waiting(part, item, old.id if old and number == 1 else None, tally))
            self._characters += len(text)
            if len(self._waiting) >= WRITE_RECORDS or self._characters >= WRITE_CHARACTERS:
                self.flush()

    def flush(self) -> None:
        waiting, self._waiting, self._characters = self._waiting, [], 0
        if not self._id:
            self._seen_in_dry_run.update(each.record.id for each in self._sort(waiting)[0])
            return
        with self._scope.db.transaction():
            new, shared = self._sort(waiting)
            if new:  # first, since it reads the records before it writes
                self._records.add([each.record for each in new], batch=self._id)
                self._records.supersede({each.record.id: each.replaces for each in new if each.replaces})
            if new or shared:
                self._log.begin(self._id, self._paths)
                self._log.share(self._id, shared)

    def warnings(self) -> list[str]:
        """Warnings about the records that were stored already, but with another trust or text."""
        causes = {
            "Records that were there with another trust: {:,}. They keep it.": self._trusted_otherwise,
            "Records that were there with an older or shorter text: {:,}. They keep it.": self._incomplete,
        }
        warnings = []
        for cause, ids in causes.items():
            if ids:
                remedy = f"undo every import that has them ({', '.join(self._log.having(ids))}), and import again"
                warnings.append(f"{cause.format(len(ids))} To change that, {remedy}.")
        return warnings

    def _sort(self, waiting: list[_Waiting]) -> tuple[list[_Waiting], set[str]]:
        """Count each record in its file's tally. Returns those that are new, and the ids of those to share."""
        ids = [id_ for each in waiting for id_ in (each.record.id, each.item.former_id) if id_]
        stored, erased = {record.id: record for record in self._records.get(ids)}, self._records.erased(ids)
        seen, new, shared = self._seen_in_dry_run.intersection(ids), [], set()
        for each in waiting:
            record = each.record
            if there := stored.get(record.id) or _former(each, stored):
                each.tally.already_there += 1
                if there.text != record.text and not _words(record.text) <= _words(there.text):
                    self._incomplete.add(there.id)
                if there.trust != record.trust:
                    self._trusted_otherwise.add(there.id)
                if weakest([there.trust, record.trust]) == there.trust:  # no import keeps alive a trust above its own
                    shared.add(there.id)
            elif record.id in seen:
                each.tally.already_there += 1
            elif record.id in erased or each.item.former_id in erased:
                each.tally.erased_before += 1
            else:
                each.tally.added += 1
                seen.add(record.id)
                new.append(each)
        return new, shared


def _former(waiting: _Waiting, stored: dict[str, Record]) -> Record | None:
    """The record under the item's former id. It must share a time or file name too, since texts match by chance."""
    record, former = waiting.record, stored.get(waiting.item.former_id or "")
    if former and (former.time == record.time or _file_name(former) == _file_name(record)):
        return former
    return None


def _file_name(record: Record) -> str:
    return record.source.removeprefix(IMPORT_SOURCE).rpartition("/")[2]


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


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
