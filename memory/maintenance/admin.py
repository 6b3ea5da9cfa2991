"""`mind.db`: back up, dump, load, prune and check the store."""

import os
from dataclasses import replace
from datetime import timedelta

from pydantic import Field

from wakeful.cognition.types.errors import InvalidInput, NotFound
from wakeful.cognition.types.frozen import Frozen
from wakeful.memory.db.scope import Scope
from wakeful.memory.maintenance import dump, integrity, load
from wakeful.memory.maintenance.backups import ON_POSTGRES, Backup, Backups
from wakeful.memory.maintenance.dump import Dumped
from wakeful.memory.maintenance.files import PathLike, accept_path
from wakeful.memory.maintenance.integrity import Problem
from wakeful.memory.maintenance.load import Loaded
from wakeful.memory.maintenance.retention import prune_traces


class MaintenanceSettings(Frozen):
    backup_hours: int = Field(24, ge=0, le=8760, description="Hours between the daemon's backups. With 0, none.")
    backups_kept: int = Field(7, ge=1, description="How many scheduled backups are kept. No other is ever deleted.")
    trace_days: int = Field(90, ge=0, le=36_500, description="Days until a trace is pruned. With 0, never.")


class Pruned(Frozen):
    traces: int
    blocks: int
    """Shared pieces of prompts that no trace needed any more."""
    backups: list[Backup]


class DatabaseAdmin:
    """For the operator: every method covers the whole home, except a dump of one user."""

    def __init__(self, scope: Scope, backups: Backups, settings: MaintenanceSettings) -> None:
        scope.db.require_open()
        self._scope = scope
        self._backups = backups
        self._settings = settings

    def backup(self, path: PathLike | None = None) -> Backup:
        """Back up to a new file or into a folder, by default the home's `backups`. Others may go on writing."""
        if not self._scope.db.path:
            raise InvalidInput(ON_POSTGRES)
        place = None if path is None else accept_path(path)
        if place and str(path).endswith(("/", os.sep)) and not place.is_dir():
            raise NotFound(f"There is no folder {place}. Make it, or name a file.")
        return self._backups.make("manual", place)

    def backup_if_due(self) -> Backup | None:
        """The daemon's scheduled backup: back up if it is time and anything has changed, then rotate."""
        hours = self._settings.backup_hours if self._scope.db.path else 0  # a server has its own schedule
        if made := self._backups.make_if_due(timedelta(hours=hours)) if hours else None:
            self._backups.rotate(self._settings.backups_kept)
        return made

    def backups(self) -> list[Backup]:
        """Those in the home's `backups`, oldest first."""
        return self._backups.all()

    def dump(self, path: PathLike, *, all_users: bool = False) -> Dumped:
        """Write this user, or all, to a new file as JSON Lines."""
        return dump.dump(self._scope, accept_path(path), all_users=all_users)

    def load(self, path: PathLike) -> Loaded:
        """Add a dump's users under their own names, all or nothing. One who has data here is refused."""
        return load.load(self._scope, accept_path(path))

    def prune(self) -> Pruned:
        """Delete old traces and surplus scheduled backups. Records and facts are never touched."""
        scopes = (replace(self._scope, user=user) for user in dump.every_user(self._scope.db))
        counts = [prune_traces(scope, self._settings.trace_days) for scope in scopes]
        return Pruned(
            traces=sum(traces for traces, _ in counts),
            blocks=sum(blocks for _, blocks in counts),
            backups=self._backups.rotate(self._settings.backups_kept),
        )

    def check(self) -> list[Problem]:
        """What is damaged, and what to do about it. Empty if nothing is."""
        return integrity.check(self._scope)

    def schema(self) -> str:
        """The SQL that makes the store's tables and indexes."""
        return self._scope.db.definition()
