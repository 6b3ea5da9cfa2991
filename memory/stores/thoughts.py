"""The store of thoughts, and the query for the new records to think about."""

from collections.abc import Sequence

from sqlalchemy import exists, text

from wakeful.cognition.types.records import TOOL, Record
from wakeful.cognition.types.thoughts import Thought, ThoughtKind
from wakeful.cognition.types.trust import ASSISTANT
from wakeful.memory.db.schema import LIVE_TRUSTED, records, thoughts
from wakeful.memory.db.scope import Scope
from wakeful.memory.db.search_schema import listings
from wakeful.memory.stores.records import Records
from wakeful.memory.stores.state import State


class Thoughts:
    def __init__(self, scope: Scope, records: Records, state: State) -> None:
        self._scope = scope
        self._records = records
        self._state = state

    def material(self, after: int, limit: int) -> dict[int, Record]:
        """The user's last messages and trusted events past a `seq`. The mind's own output is never material."""
        query = self._scope.select(records, records.c.seq).where(
            records.c.seq > after,
            text(LIVE_TRUSTED),
            ~records.c.source.startswith(TOOL),
            records.c.speaker != ASSISTANT,
            exists().where(listings.c.record == records.c.seq),
        )
        return self._records.at(self._scope.db.values(query.order_by(records.c.seq.desc()).limit(limit)))

    def add(self, kind: ThoughtKind, text: str, score: float, sources: Sequence[str], *, to_tell: bool) -> None:
        with self._scope.db.transaction():
            id_ = self._state.next_id("th")
            row = {"id": id_, "kind": kind, "text": text, "score": score, "to_tell": to_tell, "time": self._scope.now()}
            self._scope.add(thoughts, row)
            self._records.link("thought", id_, sources)

    def latest(self, limit: int, *, to_tell: bool = False) -> list[Thought]:
        """Oldest first."""
        query = self._scope.select(thoughts).order_by(thoughts.c.seq.desc()).limit(limit)
        rows = self._scope.db.rows(query.where(thoughts.c.to_tell) if to_tell else query)
        sources = self._records.sources("thought", (row.id for row in rows)) if rows else {}
        return [self._scope.typed(Thought, row, sources=sources[row.id]) for row in reversed(rows)]

    def told(self, id_: str) -> None:
        self._scope.db.write(self._scope.update(thoughts).where(thoughts.c.id == id_).values(to_tell=False))
