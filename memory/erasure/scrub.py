"""Clears an erasure's bytes from the database files and the vector index, and tracks the scrubs that are pending."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Select, select

from wakeful.memory.db.checkpoints import CHECKPOINTS, Checkpoints
from wakeful.memory.db.engine import Database
from wakeful.memory.db.schema import state
from wakeful.memory.db.scope import Scope, new_id
from wakeful.memory.folders import STORE
from wakeful.memory.maintenance.backups import Backups
from wakeful.memory.recall.index import Index
from wakeful.memory.recall.shared_index import SharedIndex

_SCRUB_PENDING = "scrub-owed:"
REMOVAL_PENDING = "removal-owed:"
"""Begins the name of a row of `state` that lists the records that an erasure has yet to delete."""


def mark_scrub_pending(scope: Scope) -> None:
    """Call this in the erasure's transaction. Each has a row of its own, so a scrub clears none that came after it."""
    scope.add(state, {"name": _SCRUB_PENDING + new_id(), "value": True})


def users_with_pending_erasure() -> Select[str]:
    return select(state.c.user).where(
        state.c.name.startswith(_SCRUB_PENDING) | state.c.name.startswith(REMOVAL_PENDING)
    )


@dataclass(frozen=True)
class Scrubber:
    home: Path
    db: Database
    index: Index
    backups: Backups
    open_checkpoints: Callable[[], Checkpoints]

    def scrub(self, user: str) -> None:
        """Call this after the erasure has been committed."""
        own = state.c.user == user, state.c.name.startswith(_SCRUB_PENDING)
        pending = self.db.values(select(state.c.name).where(*own))
        self.index.tidy()
        if not self.db.path or (self.home / CHECKPOINTS).exists():
            with closing(self.open_checkpoints()) as checkpoints:
                checkpoints.scrub(user)
        self.db.scrub()
        self.db.of(user).write(state.delete().where(state.c.user == user, state.c.name.in_(pending)))

    def users_pending(self) -> set[str]:
        return set(self.db.values(users_with_pending_erasure()))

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
