"""Erases from the files outside the database: notes, working files and the MCP log."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from wakeful.cognition.types.erasure import EVERYTHING, NO_PHRASE
from wakeful.cognition.types.errors import StoreError
from wakeful.cognition.types.limits import storable
from wakeful.memory.erasure.sweep import Sweep
from wakeful.memory.folders import NOTES, WORK, users_folder


def sweep_files(sweep: Sweep, home: Path) -> None:
    notes, work = (users_folder(home / name, sweep.scope.user, make=False) for name in (NOTES, WORK))
    with _explaining():
        if sweep.phrase is EVERYTHING:
            for folder in (notes, work):
                _remove_folder(folder, sweep)
            sweep.unreached += [f"{log.name}, which all users share." for log in home.glob("mcp.log")]
            return
        if sweep.phrase is not NO_PHRASE:
            for path in _files(notes):
                _erase_from_note(path, sweep)
            for log in home.glob("mcp.log"):  # all users share it, so it is in no preview
                sweep.later(_drop_lines, log, sweep.phrase.is_in)
    if sweep.phrase is NO_PHRASE and _files(notes):
        sweep.unreached.append(
            f"The agent's notes in {notes.relative_to(home)}, which name no sources. Erasing by text reaches them."
        )
    if _files(work):
        sweep.unreached.append(f"The files that programs have left in {work.relative_to(home)}.")


@contextmanager
def _explaining() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StoreError(f"Cannot erase from {error.filename}: {error.strerror}. Fix that, and try again.") from error


def _remove_folder(folder: Path, sweep: Sweep) -> None:
    for path in _files(folder):
        sweep.report("file", path.name, path.name)
    if folder.exists():
        sweep.later(_explaining()(shutil.rmtree), folder)


def _erase_from_note(path: Path, sweep: Sweep) -> None:
    """Take out the lines that hold the phrase. The whole file goes if its name does, or if it runs across lines."""
    lines = _lines(path)
    kept = [line for line in lines if not sweep.phrase.is_in(line)]
    if sweep.phrase.is_in(path.stem, "".join(kept)):
        sweep.report("file", path.name, path.name)
        sweep.later(_explaining()(path.unlink), missing_ok=True)
    elif kept != lines:
        for line in filter(sweep.phrase.is_in, lines):
            sweep.report("line", path.name, storable(line).strip())
        sweep.later(_drop_lines, path, sweep.phrase.is_in)


def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8", errors="surrogateescape").splitlines(keepends=True)


@_explaining()
def _drop_lines(path: Path, goes: Callable[[str], bool]) -> None:
    kept = [line for line in _lines(path) if not goes(line)]
    path.write_text("".join(kept), encoding="utf-8", errors="surrogateescape")


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())
