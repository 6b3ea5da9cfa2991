"""Tracks edits of imported notes, events and the like. Each version is a record, which names the one it replaces."""

import os
from collections.abc import Sequence
from functools import cached_property
from itertools import count
from pathlib import Path, PurePosixPath
from typing import Any, Literal

from sqlalchemy import Row

from wakeful.cognition.language.words import overlap
from wakeful.cognition.types.erasure import ERASED
from wakeful.cognition.types.records import Record
from wakeful.memory.db.schema import records
from wakeful.memory.db.scope import Scope
from wakeful.memory.stores.import_log import ImportLog
from wakeful.memory.stores.records import PART, Records

IMPORT_SOURCE = "import:"
"""What the source of an imported record begins with. Its file's path follows."""
SAME_NOTE = 0.5
"""The share of its terms that a note must keep to be recognised after it was both moved and edited."""

Version = Row[*tuple[Any, ...]]


class Versions:
    """Matches the items of one import, which was given these `paths`, to their stored versions."""

    def __init__(self, scope: Scope, records: Records, paths: Sequence[str]) -> None:
        self._scope = scope
        self._records = records
        self._paths = paths
        self._met: set[str] = set()
        self._replaced: set[str] = set()

    def place(self, item: Record, by: Literal["file", "thread"]) -> tuple[str, Version | None]:
        """The id that this text of the item has or will have, and the `id` and `source` of the one it supersedes."""
        current = self._current(item)
        if same := next((row.id for row in current if row.id.startswith(item.id)), None):
            self._met.add(same)
            return same, None
        # Two items that one import meets are two items, however alike they are.
        unmet = [row for row in current if row.id not in self._met]
        before = self._same_file(item, unmet) if by == "file" else next(iter(unmet), None)
        # An item that goes back to an earlier text needs a new record, because the earlier one is superseded.
        ids = (f"{item.id}.{again}" if again else item.id for again in count())
        id_ = next(id_ for id_ in ids if not self._records.seqs([id_]))
        self._met.add(id_)
        if before:
            self._replaced.add(before.id)
        return id_, before

    def _current(self, item: Record) -> list[Version]:
        """The records, newest first, that hold a present text of the thread. A note's thread is its file's name."""
        scope = self._scope
        query = scope.select(records, *records.c["id", "source", "batch", "replaces"])
        query = query.where(records.c.thread == item.thread, records.c.batch.is_not(None))
        rows = scope.db.rows(query.order_by(records.c.seq.desc()))
        replaced = {row.replaces for row in rows}
        return [row for row in rows if not (row.id in replaced or row.id in self._replaced or PART in row.id)]

    def _same_file(self, note: Record, current: list[Version]) -> Version | None:
        """The version from the same place on disk. Failing that, one that may have moved here, as its file is gone."""
        here = _location(note.source, self._paths)
        located = [(row, _location(row.source, self._paths_of.get(row.batch, []))) for row in current]
        if in_place := [row for row, there in located if there == here]:
            return in_place[0]
        for row in (row for row, there in located if not (there and os.path.lexists(there))):
            if _is_the_same_path(row.source, note.source) and "/" in row.source:  # such as a ZIP that is uploaded again
                return row
            if _may_have_moved(row.source, note.source) and self._is_alike(row.id, note):
                return row
        return None

    def _is_alike(self, id_: str, note: Record) -> bool:
        return any(overlap(old.text, note.text) >= SAME_NOTE for old in self._records.get([id_]))

    @cached_property
    def _paths_of(self) -> dict[str, list[str]]:
        return {row.id: row.paths for row in ImportLog(self._scope).all()}


def _location(source: str, paths: Sequence[str]) -> Path | None:
    """Where a file lay on disk. Its source begins with the end of one of the paths that its import was given."""
    shown = _parts(source)
    for length in range(1, len(shown) + 1):
        end = os.sep + os.sep.join(shown[:length])  # noqa: PTH118 - text is faster, and a shell may give thousands
        if len(found := [path for path in paths if path.endswith(end)]) == 1:
            return Path(found[0], *shown[length:])
    return None


def _is_the_same_path(stored: str, new: str) -> bool:
    """An erasure may have taken a name out of the stored one."""
    old, parts = _parts(stored), _parts(new)
    return len(old) == len(parts) and all(each in (part, ERASED) for each, part in zip(old, parts, strict=True))


def _may_have_moved(one: str, other: str) -> bool:
    """Whether two sources end in the same way, apart from the folder or ZIP that they begin in."""
    (root, *rest), (other_root, *other_rest) = _parts(one), _parts(other)
    ends_alike = all(a == b for a, b in zip(reversed(rest), reversed(other_rest), strict=False))
    return ends_alike and (root != other_root or rest == other_rest)


def _parts(source: str) -> tuple[str, ...]:
    return PurePosixPath(source.removeprefix(IMPORT_SOURCE)).parts
