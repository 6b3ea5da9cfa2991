"""Tracks edits of imported notes. Each version is a record, which names the one that it replaces."""

from itertools import count
from pathlib import PurePosixPath

from sqlalchemy import Row

from wakeful.cognition.language.words import overlap
from wakeful.cognition.types.records import Record
from wakeful.memory.db.schema import records
from wakeful.memory.db.scope import Scope
from wakeful.memory.stores.records import PART, Records

SAME_NOTE = 0.5
"""The share of its terms that a note must keep to be recognised after it was both moved and edited."""


class NoteVersions:
    """Matches the notes of one import to their stored versions."""

    def __init__(self, scope: Scope, records: Records) -> None:
        self._scope = scope
        self._records = records
        self._met: set[str] = set()

    def place(self, note: Record) -> tuple[str, str | None]:
        """The id that this text of the note has or will have, and the id of the record that it supersedes."""
        current = self._current(note)
        if same := next((row.id for row in current if row.id.startswith(note.id)), None):
            self._met.add(same)
            return same, None
        # Two files that one import meets are two notes, however alike they are.
        before = self._before(note, [row for row in current if row.id not in self._met])
        # A note that goes back to an earlier text needs a new record, because the earlier one is superseded.
        ids = (f"{note.id}.{again}" if again else note.id for again in count())
        id_ = next(id_ for id_ in ids if not self._records.seqs([id_]))
        self._met.update(filter(None, [id_, before]))
        return id_, before

    def _current(self, note: Record) -> list[Row[str, str]]:
        """The records, newest first, that hold the present text of any note with this one's file name."""
        scope = self._scope
        query = scope.select(records, *records.c["id", "source", "replaces"]).where(records.c.thread == note.thread)
        rows = scope.db.rows(query.where(records.c.batch.is_not(None)).order_by(records.c.seq.desc()))
        replaced = {row.replaces for row in rows}
        return [row for row in rows if row.id not in replaced and PART not in row.id]

    def _before(self, note: Record, current: list[Row[str, str]]) -> str | None:
        if in_place := [row.id for row in current if row.source == note.source]:
            return str(in_place[0])
        moved = self._records.get(row.id for row in current if _may_have_moved(row.source, note.source))
        return next((old.id for old in moved if overlap(old.text, note.text) >= SAME_NOTE), None)


def _may_have_moved(one: str, other: str) -> bool:
    """Whether two paths begin in different folders, and end in the same way."""
    (root, *rest), (other_root, *other_rest) = PurePosixPath(one).parts, PurePosixPath(other).parts
    return root != other_root and all(a == b for a, b in zip(reversed(rest), reversed(other_rest), strict=False))
