"""Restores a backup into a home, in steps that are safe to interrupt."""

import os
from pathlib import Path

from wakeful.cognition.types.errors import InvalidInput, StoreError
from wakeful.cognition.types.frozen import Frozen
from wakeful.memory.db.checkpoints import CHECKPOINTS
from wakeful.memory.db.engine import Database, is_known
from wakeful.memory.folders import NOTES, STORE
from wakeful.memory.maintenance import files, sqlite_files
from wakeful.memory.maintenance.backups import Backup, Backups, describe, unpack
from wakeful.memory.maintenance.home_lock import exclusive, opening_lock

_STAGED = f"restoring{files.PARTIAL}"
_READY = "restoring"
"""The verified files. Once this folder exists the restore has happened, and any opening of the home completes it."""


class Restored(Frozen):
    backup: Backup
    replaced: Backup | None
    """What the home held before, if anything."""


def restore(path: Path, home: Path, *, force: bool) -> Restored:
    backups = Backups(home)
    is_bare_name = path.parent == Path.cwd() and not path.exists()
    if is_bare_name and (backups.folder / path.name).exists():
        path = backups.folder / path.name
    backup = describe(path)
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with exclusive(home):
            _settle(home)
            in_the_way = holds_a_mind(home)
            if in_the_way and not force:
                raise InvalidInput(
                    f"{home} holds a mind already. With --force (force=True) it is backed up, then replaced."
                )
            try:
                _stage(path, home / _STAGED)
                replaced = _keep(backups) if in_the_way else None
                (home / _STAGED).rename(home / _READY)
                files.sync(home)
            finally:
                _settle(home)
    except OSError as error:
        raise StoreError(f"Cannot restore into {home}: {files.reason(error)}.") from error
    return Restored(backup=backup, replaced=replaced)


def holds_a_mind(home: Path) -> bool:
    return any(os.path.lexists(home / name) for name in (STORE, _READY)) or any((home / NOTES).glob("*"))


def finish_restore(home: Path) -> None:
    """Complete a restore that was cut short, so that no mix of old and new files is ever opened."""
    with opening_lock(home):
        _settle(home)


def _stage(path: Path, folder: Path) -> None:
    """Lay the backup out as a verified, migrated home."""
    folder.mkdir(mode=0o700)
    unpack(path, folder)
    if not is_known(sqlite_files.revision(folder / STORE)):
        raise InvalidInput(f"{path} is from a newer version of Wakeful. Upgrade Wakeful to restore it.")
    Database(folder / STORE).close()
    # What the backup lacks is replaced too, by its empty form.
    (folder / CHECKPOINTS).touch()
    (folder / NOTES).mkdir(exist_ok=True)
    for each in [*folder.rglob("*"), folder]:
        each.chmod(0o700 if each.is_dir() else 0o600)
        files.sync(each)


def _keep(backups: Backups) -> Backup:
    try:
        return backups.make("replaced")
    except StoreError:
        return backups.salvage()


def _settle(home: Path) -> None:
    """Delete staged files that were never verified, and move verified ones into place. It is safe to repeat."""
    files.remove(home / _STAGED)
    if not (ready := home / _READY).is_dir():
        return
    files.remove(home / "chroma")
    for name in (NOTES, CHECKPOINTS, STORE):
        if (ready / name).exists():
            for old in sqlite_files.with_log(home / name):
                files.remove(old)
            (ready / name).rename(home / name)
    files.sync(home)
    files.remove(ready)
