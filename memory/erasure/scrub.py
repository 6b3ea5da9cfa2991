"""Rewrites the database files and the vector index after an erasure, since deleted rows stay in their free pages."""

import logging
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlalchemy import Select, select

from wakeful.cognition.types.errors import StoreError
from wakeful.memory.db.checkpoints import CHECKPOINTS, Checkpoints
from wakeful.memory.db.engine import Database
from wakeful.memory.db.schema import state
from wakeful.memory.db.scope import Scope, new_id
from wakeful.memory.maintenance.backups import STORE, Backups
from wakeful.memory.recall.index import Index
from wakeful.memory.recall.shared_index import SharedIndex

_OWED = "scrub-owed:"
log = logging.getLogger("wakeful")


def owe_a_scrub(scope: Scope, *, vectors: bool) -> None:
    """Call this in the erasure's transaction. Each has a row of its own, so a scrub clears none that came after it."""
    scope.add(state, {"name": _OWED + new_id(), "value": vectors})


def users_with_a_scrub_owed() -> Select[str]:
    return select(state.c.user).where(state.c.name.startswith(_OWED))


@dataclass(frozen=True)
class Scrubber:
    home: Path
    db: Database
    index: Index
    backups: Backups
    open_checkpoints: Callable[[], Checkpoints]

    def scrub(self, user: str) -> None:
        """Call this after the erasure has been committed."""
        owed = self._owed(user)
        if any(row.value for row in owed):  # it deleted vectors
            self.index.purge()
        else:
            self.index.tidy()
        if not self.db.path or (self.home / CHECKPOINTS).exists():
            with closing(self.open_checkpoints()) as checkpoints:
                checkpoints.scrub(user)
        self.db.scrub()
        self.db.of(user).write(state.delete().where(state.c.user == user, state.c.name.in_([row.name for row in owed])))

    def finish_owed(self) -> None:
        """Do the scrubs that a kill or an error cut short. One that fails again stays owed."""
        for user in set(self.db.values(users_with_a_scrub_owed())):
            try:
                self.scrub(user)
            except StoreError as error:
                log.warning("An earlier erasure could not be finished. %s", error)

    def _owed(self, user: str) -> Sequence[Any]:
        return self.db.rows(state.select().where(state.c.user == user, state.c.name.startswith(_OWED)))

    def unreached(self, scope: Scope) -> list[str]:
        """The places that may still hold a copy after a scrub, in words for the receipt."""
        backups = [
            f"The backup backups/{path.name}." for path in sorted(self.backups.folder.glob("*")) if path.is_file()
        ]
        unused = [] if self.db.path else [STORE, CHECKPOINTS]
        if isinstance(self.index, SharedIndex):
            unused.append("chroma")
        return [
            *(backups or ["Backups that are kept outside the home."]),
            *(f"The home's {name}, no longer in use. Delete it." for name in unused if (self.home / name).exists()),
            *self.db.dialect.UNSCRUBBED,
            *self.index.unreached(scope),
            "Checkpoints and logs that a host keeps, such as a graph server or an app's own checkpointer.",
            "Dumps, the files that were imported, notices that were delivered, and what was sent to a model or a tool.",
        ]
