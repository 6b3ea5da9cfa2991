"""Writes files that are private, and either whole or absent."""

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
"""How the name of unfinished work ends."""


def accept_path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike) or not str(path).strip() or "\0" in str(path):
        raise InvalidInput(f"Expected the path of a file, not {path!r}.")
    return absolute(path)


def absolute(path: PathLike) -> Path:
    return Path(os.path.expanduser(path)).absolute()  # noqa: PTH111 (Path's own raises on an unknown ~name)


@contextmanager
def new_file(path: Path) -> Iterator[IO[bytes]]:
    """A file that only its owner can read. It gets its name once all of it is on disk, and never another's."""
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
    """The cause, with the name of the file unless that is a draft which nobody has heard of."""
    named = f" ({error.filename})" if error.filename and PARTIAL not in str(error.filename) else ""
    return f"{error.strerror or error}{named}"
