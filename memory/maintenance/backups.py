"""Makes, lists and unpacks backups. A backup is a ZIP of the store, the checkpoints and the notes."""

import hashlib
import logging
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from typing import Literal
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from filelock import FileLock
from pydantic import AwareDatetime, BaseModel

from wakeful.cognition.types.errors import InvalidInput, NotFound, StoreError, explain
from wakeful.cognition.types.frozen import Frozen
from wakeful.memory.db.checkpoints import CHECKPOINTS
from wakeful.memory.folders import NOTES, STORE
from wakeful.memory.maintenance import files, sqlite_files

FORMAT = 1
ON_POSTGRES = (
    "The store is in Postgres. Back it up with `pg_dump --schema=wakeful_store` and restore it with `pg_restore`, "
    "or use `wakeful db dump --all-users` and `load`."
)
_MANIFEST = "backup.json"
# A change to these alone needs no new backup: they are derived, or change with time, as in each night's sleep.
_NOT_FINGERPRINTED = {
    "agenda",
    "keywords",
    "listings",
    "terms",
    "mentions",
    "spaces",
    "chunks",
    "leases",
    "links",
    "state",
}
log = logging.getLogger("wakeful")

Kind = Literal["manual", "scheduled", "migration", "replaced", "damaged"]


class Backup(Frozen):
    path: Path
    time: datetime
    kind: Kind
    """Why it was made. `replaced` and `damaged` are what a restore found in its way."""
    size: int
    """In bytes."""


class _Versioned(BaseModel):
    format: int


class _Manifest(_Versioned):
    time: AwareDatetime
    kind: Kind
    fingerprint: str | None


class Backups:
    """A home's backups. None of this needs the store to be open."""

    def __init__(self, home: Path, clock: Callable[[], datetime] = lambda: datetime.now(UTC)) -> None:
        self.folder = home / "backups"
        self._home = home
        self._clock = clock
        self._lock = FileLock(home / "backups.lock")

    def all(self) -> list[Backup]:
        """Those in the home's own folder, oldest first."""
        found = []
        for path in self.folder.glob("*.zip"):
            with suppress(InvalidInput, NotFound):  # someone else's file, or one that was just rotated away
                found.append(describe(path))
        return sorted(found, key=lambda backup: (backup.time, len(backup.path.name), backup.path))

    def make(self, kind: Kind, path: Path | None = None) -> Backup:
        """Back up to a new file, or into a folder. A damaged store is refused, so a backup can be relied on."""
        with self._drafting():
            members = {STORE: self._verified_copy(STORE)}
            if (self._home / CHECKPOINTS).exists():
                try:
                    members[CHECKPOINTS] = self._verified_copy(CHECKPOINTS)
                except StoreError as error:  # a turn can go on without them, so they must not cost the store its backup
                    log.warning("The backup has no checkpoints. %s", error)
            return self._write(kind, members, self._fingerprint(members[STORE]), path)

    def salvage(self) -> Backup:
        """Keep the files byte for byte, when they are too damaged to be read as databases."""
        with self._drafting():
            found = [file for name in (STORE, CHECKPOINTS) for file in sqlite_files.with_log(self._home / name)]
            return self._write("damaged", {file.name: file for file in found if file.is_file()}, None, None)

    def make_if_due(self, interval: timedelta) -> Backup | None:
        """A scheduled backup, unless the last one is recent or nothing has changed since."""
        with self._locked():
            if last := next(reversed(self._scheduled()), None):
                if self._clock() - last.time < interval:
                    return None
                with _opened(last.path) as (_, manifest):
                    fingerprint = manifest.fingerprint
                if fingerprint == self._fingerprint(self._home / STORE):
                    return None
            return self.make("scheduled")

    def rotate(self, keep: int) -> list[Backup]:
        """Delete all but the newest scheduled backups, and return those that went."""
        with self._locked():
            surplus = self._scheduled()[:-keep]
            for backup in surplus:
                backup.path.unlink()
        return surplus

    def _scheduled(self) -> list[Backup]:
        """The scheduled backups that rotation may delete: not renamed by hand, and not dated in the future."""
        named = [each for each in self.all() if each.path.stem == _stem(each.time, "scheduled")]
        return [each for each in named if each.kind == "scheduled" and each.time <= self._clock()]

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            with self._lock:
                self.folder.mkdir(mode=0o700, exist_ok=True)
                yield
        except OSError as error:
            raise StoreError(f"Cannot keep backups in {self.folder}: {files.reason(error)}.") from error

    @contextmanager
    def _drafting(self) -> Iterator[None]:
        """Clear temporary files before and after. They are in `backups`, so an erasure's receipt lists strays."""

        def sweep() -> None:
            for start in (STORE, CHECKPOINTS, "wakeful-"):
                for draft in self.folder.glob(f"{start}*{files.PARTIAL}*"):
                    draft.unlink()

        with self._locked():
            sweep()
            try:
                yield
            finally:
                sweep()

    def _verified_copy(self, name: str) -> Path:
        copy = self.folder / f"{name}{files.PARTIAL}"
        copy.touch(0o600)
        sqlite_files.copy(self._home / name, copy)
        if fault := sqlite_files.damage(copy):
            raise StoreError(f"{self._home / name} is damaged, and was not backed up: {fault}. Run `wakeful db check`.")
        return copy

    def _write(self, kind: Kind, members: Mapping[str, Path], fingerprint: str | None, path: Path | None) -> Backup:
        manifest = _Manifest(format=FORMAT, time=self._clock().astimezone(UTC), kind=kind, fingerprint=fingerprint)
        if path is None or path.is_dir():
            path = _unused_name(path or self.folder, _stem(manifest.time, kind))
        with (
            files.new_file(path) as file,
            ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive,
        ):
            archive.writestr(_MANIFEST, manifest.model_dump_json(indent=2))
            for name, source in members.items():
                archive.write(source, name)
            for name, source in self._notes().items():
                with suppress(FileNotFoundError):  # such as the draft of a note that is being saved
                    archive.write(source, name)
        return describe(path)

    def _notes(self) -> dict[str, Path]:
        found = sorted(path for path in (self._home / NOTES).rglob("*") if path.is_file() and not path.is_symlink())
        return {path.relative_to(self._home).as_posix(): path for path in found}

    def _fingerprint(self, store: Path) -> str:
        summed = hashlib.sha256(sqlite_files.digest(store, _NOT_FINGERPRINTED))
        for name, path in self._notes().items():
            with suppress(FileNotFoundError):
                summed.update(repr((name, path.stat().st_size, path.stat().st_mtime_ns)).encode())
        return summed.hexdigest()


def describe(path: Path) -> Backup:
    with _opened(path) as (_, manifest):
        return Backup(path=path, time=manifest.time, kind=manifest.kind, size=path.stat().st_size)


def unpack(path: Path, folder: Path) -> None:
    """Extract a backup, and verify every file's checksum and each database's integrity."""
    with _opened(path) as (archive, manifest):
        if manifest.kind == "damaged":
            raise InvalidInput(f"{path} holds the files of a damaged store, kept for salvage. Choose another backup.")
        others = [name for name in archive.namelist() if name == CHECKPOINTS or name.startswith(f"{NOTES}/")]
        archive.extractall(folder, [STORE, *others])
    for name in (STORE, CHECKPOINTS):
        if (folder / name).exists() and (fault := sqlite_files.damage(folder / name)):
            raise InvalidInput(f"The {name} in {path} is damaged ({fault}). Choose another backup.")


@contextmanager
def _opened(path: Path) -> Iterator[tuple[ZipFile, _Manifest]]:
    try:
        with ZipFile(path) as archive:
            with archive.open(_MANIFEST) as file:
                text = file.read(10_000)
            if _Versioned.model_validate_json(text).format > FORMAT:
                raise InvalidInput(f"{path} is from a newer version of Wakeful. Upgrade Wakeful to restore it.")
            yield archive, _Manifest.model_validate_json(text)
    except InvalidInput:
        raise
    except FileNotFoundError as error:
        raise NotFound(f"There is no backup {path}. `wakeful db backups` lists them.") from error
    except OSError as error:
        raise InvalidInput(f"Cannot unpack {path}: {files.reason(error)}.") from error
    except (BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError) as error:  # zipfile has no one error
        raise InvalidInput(
            f"{path} is damaged, or is not a backup ({explain(error, 100)}). For a dump, use `wakeful db load`."
        ) from error


def _stem(time: datetime, kind: Kind) -> str:
    return f"wakeful-{time.astimezone(UTC):%Y%m%d-%H%M%S}-{kind}"


def _unused_name(folder: Path, stem: str) -> Path:
    names = (folder / f"{stem}{f'-{number}' if number > 1 else ''}.zip" for number in count(1))
    return next(name for name in names if not name.exists())
