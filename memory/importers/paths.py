"""Finds the files under the paths that were given, through folders and ZIPs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath

from wakeful.cognition.types.limits import storable
from wakeful.memory.folders import is_database_file
from wakeful.memory.importers.archives import UnpackLimit, members
from wakeful.memory.importers.files import File
from wakeful.memory.importers.items import Skipped, Unreadable, fault, left_out

_HIDDEN = left_out("", "it is hidden")


@dataclass(frozen=True)
class SkippedFile:
    """A file or folder that is not read at all."""

    path: PurePosixPath
    skip: Skipped


class FileWalker:
    """Iterates over the files, each of which can be read until the next is asked for."""

    def __init__(self, paths: Sequence[Path], home: Path) -> None:
        self._home = home.resolve()
        self._on_disk = [found for path, shown in shown_paths(paths).items() for found in self._under(path, shown)]
        self.total = sum(found.size for found in self._on_disk if isinstance(found, File))
        self._behind = 0.0
        self._current: tuple[File, float] | None = None

    def __iter__(self) -> Iterator[File | SkippedFile]:
        for found in self._on_disk:
            if isinstance(found, File):
                yield from self._within(found, found.size, UnpackLimit(found.size), depth=0)
            else:
                yield found

    @property
    def done(self) -> int:
        """About how many of the `total` bytes have been read."""
        file, weight = self._current or (None, 0)
        return int(self._behind + (weight * file.share_read if file else 0))

    def _under(self, path: Path, shown: PurePosixPath, *, is_named: bool = True) -> Iterator[File | SkippedFile]:
        try:
            if path.is_dir():
                yield from self._in_folder(path, shown)
            elif is_database_file(path):
                yield SkippedFile(shown, left_out("", "it is a mind's database"))
            elif file := _on_disk(path, shown):
                yield replace(file, is_named=is_named)
            else:
                raise Unreadable("it is not an ordinary file" if path.exists() else "there is no such file or folder")
        except (OSError, Unreadable) as error:
            yield SkippedFile(shown, fault("", error))

    def _in_folder(self, folder: Path, shown: PurePosixPath) -> Iterator[File | SkippedFile]:
        for path in sorted(folder.iterdir()):
            its = shown / storable(path.name)
            if _is_hidden(path.name):
                yield SkippedFile(its, _HIDDEN)
            elif path.is_symlink():  # it may lead in a circle, or to what the user did not mean to give
                yield SkippedFile(its, left_out("", "it is a link: name it to import it"))
            elif path.resolve() == self._home:
                yield SkippedFile(its, left_out("", "it is the mind's own home"))
            else:
                yield from self._under(path, its, is_named=False)

    def _within(self, file: File, weight: float, limit: UnpackLimit, depth: int) -> Iterator[File | SkippedFile]:
        """The file itself, or all that it holds. `weight` is its share of the bytes on disk."""
        end = self._behind + weight
        if file.suffix != ".zip":
            self._current = file, weight
            yield file
        else:
            try:
                with members(file, limit, depth) as inside:
                    yield from self._in_archive(file, inside, weight, limit, depth)
            except Exception as error:  # noqa: BLE001 - a boundary: each way of packing has its own errors
                yield SkippedFile(file.path, fault("", error))
        self._behind, self._current = end, None

    def _in_archive(
        self, archive: File, inside: list[File], weight: float, limit: UnpackLimit, depth: int
    ) -> Iterator[File | SkippedFile]:
        size = max(sum(file.size for file in inside), 1)
        reported = set()
        for file in inside:
            parts = file.path.relative_to(archive.path).parts
            at = next((at for at, part in enumerate(parts, 1) if _is_hidden(part)), None)
            if at is None:
                yield from self._within(file, weight * file.size / size, limit, depth + 1)
            elif parts[:at] not in reported:
                reported.add(parts[:at])
                yield SkippedFile(archive.path.joinpath(*parts[:at]), _HIDDEN)


def shown_paths(paths: Sequence[Path]) -> dict[Path, PurePosixPath]:
    """How reports and sources name each given path: by its name, and as many folders as tell it from the others."""
    shown: dict[Path, PurePosixPath] = {}
    for length in range(1, max((len(path.parts) for path in paths), default=0) + 1):
        ends = Counter(path.parts[-length:] for path in paths)
        for path in paths:
            if path not in shown and ends[path.parts[-length:]] == 1:
                shown[path] = PurePosixPath(*map(storable, path.parts[1:][-length:]))
    return {path: shown[path] for path in paths}


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name == "__MACOSX"


def _on_disk(path: Path, shown: PurePosixPath) -> File | None:
    if not path.is_file():
        return None
    status = path.stat()
    return File(
        path=shown,
        folder=path.parent.name,
        size=status.st_size,
        modified=datetime.fromtimestamp(status.st_mtime, UTC),
        opener=lambda: path.open("rb"),
        near=lambda other: _on_disk(path.parent / other, shown.parent / other),
    )
