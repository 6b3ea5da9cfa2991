"""The names of the files and folders in a home."""

import re
from pathlib import Path

from wakeful.memory.db.checkpoints import CHECKPOINTS
from wakeful.memory.db.digests import digest

STORE = "mind.db"
NOTES = "notes"
WORK = "work"


def is_database_file(path: Path) -> bool:
    """Never open such a file: closing it would drop SQLite's locks on it, and later writes could be lost."""
    name = re.sub(r"-(?:wal|shm|journal)$", "", path.resolve().name)
    return name in (STORE, CHECKPOINTS)


def users_folder(parent: Path, user: str, *, make: bool = True) -> Path:
    """A folder for one user. A name that is not plain gets a digest, so that no two users share one on any disk."""
    if not re.fullmatch(r"[a-z0-9_]{1,40}", user):
        user = f"{re.sub(r'[^a-z0-9]', '', user.lower())[:20]}-{digest(user, 8)}"
    if make:
        (parent / user).mkdir(parents=True, exist_ok=True)
    return parent / user
