"""File helpers for backups and dumps: atomic, private writes, and fsync."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from wakeful.cognition.types.errors import InvalidInput, StoreError

PathLike = str | os.PathLike[str]
PARTIAL = ".partial"
"""The suffix of temporary files."""


def accept_path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike) or not str(path).strip() or "\0" in str(path):
        raise InvalidInput(f"Expected the path of a file, not {path!r}.")
    return absolute(path)


def absolute(path: PathLike) -> Path:
    return Path(os.path.expanduser(path)).absolute()  # noqa: PTH111 (Path's own raises on an unknown ~name)


@contextmanager
def new_file(path: Path) -> Iterator[IO[bytes]]:
    """Write a new file atomically, readable by its owner only. An existing file is never overwritten."""
    try:
        if os.path.lexists(path):
            raise InvalidInput(f"{path} exists already, and is left alone. Name a new file.")
        handle, draft = tempfile.mkstemp(PARTIAL, "wakeful-", path.parent)
        try:
            with os.fdopen(handle, "wb") as file:
                yield file
            sync(Path(draft))
            Path(draft).rename(path)
            sync(path.parent)
        finally:
            remove(Path(draft))
    except OSError as error:
        raise StoreError(f"Cannot write {path}: {reason(error)}.") from error


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def sync(path: Path) -> None:
    """Put a file's content, or a folder's list of names, on disk."""
    if path.is_dir() and os.name == "nt":  # Windows cannot open a folder
        return
    handle = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)


def reason(error: OSError) -> str:
    """An OS error in words, with the file's name unless it is a temporary one."""
    named = f" ({error.filename})" if error.filename and PARTIAL not in str(error.filename) else ""
    return f"{error.strerror or error}{named}"
