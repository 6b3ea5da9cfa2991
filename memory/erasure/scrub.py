"""Rewrites the database files and the vector index after an erasure, since deleted rows stay in their free pages."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from wakeful.memory.db.checkpoints import CHECKPOINTS, Checkpoints
from wakeful.memory.db.engine import Database
from wakeful.memory.db.scope import Scope
from wakeful.memory.maintenance.backups import STORE, Backups
from wakeful.memory.recall.index import Index
from wakeful.memory.recall.shared_index import SharedIndex


@dataclass(frozen=True)
class Scrubber:
    home: Path
    db: Database
    index: Index
    backups: Backups
    open_checkpoints: Callable[[], Checkpoints]

    def scrub(self, user: str, *, vectors: bool) -> None:
        """Call this after the erasure has been committed. `vectors` says whether it deleted any."""
        if vectors:
            self.index.purge()
        else:
            self.index.tidy()
        if not self.db.path or (self.home / CHECKPOINTS).exists():
            with closing(self.open_checkpoints()) as checkpoints:
                checkpoints.scrub(user)
        self.db.scrub()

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
