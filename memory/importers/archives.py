"""Reads ZIPs in place. No member's name ever becomes a path on disk, so none can write anywhere."""

import posixpath
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from pathlib import PurePosixPath
from typing import IO
from zipfile import BadZipFile, ZipFile, ZipInfo

from wakeful.memory.importers.files import File
from wakeful.memory.importers.items import Unreadable

MAX_DEPTH = 3
MAX_MEMBERS = 1_000_000
MAX_BYTES = 200_000_000_000
MAX_EXPANSION = 200
"""Text shrinks to about a fifth, and exports to a twentieth at best."""
ALWAYS_ALLOWED_BYTES = 100_000_000


class UnpackLimit:
    """A guard against ZIP bombs: the bytes and files that one archive, with those inside it, may unpack to."""

    def __init__(self, size: int) -> None:
        self._bytes = min(max(size * MAX_EXPANSION, ALWAYS_ALLOWED_BYTES), MAX_BYTES)
        self._members = MAX_MEMBERS

    def spend(self, archive: ZipFile) -> None:
        """Count an archive against the limit. Its declared sizes are safe to use, since `zipfile` reads no further."""
        size, members = sum(member.file_size for member in archive.infolist()), len(archive.infolist())
        if size > self._bytes:
            limit = f"{MAX_EXPANSION} times its size, or {MAX_BYTES // 10**9} GB"
            raise Unreadable(f"it unpacks to {size // 10**6:,} MB, over the limit of {limit}: unpack it yourself")
        if members > self._members:
            raise Unreadable(f"it holds over {MAX_MEMBERS:,} files, which is the limit: unpack it yourself")
        self._bytes -= size
        self._members -= members


def unpacked_size(file: File) -> int:
    """What a document that is a ZIP inside unpacks to, apart from pictures, which hardly shrink. Otherwise 0."""
    with suppress(BadZipFile), file.open() as stream, ZipFile(stream) as archive:
        return sum(member.file_size for member in archive.infolist() if member.file_size > 2 * member.compress_size)
    return 0


@contextmanager
def members(file: File, limit: UnpackLimit, depth: int) -> Iterator[list[File]]:
    """The files in an archive that lies inside `depth` others, in the order of their names."""
    if depth >= MAX_DEPTH:
        raise Unreadable(f"ZIPs are read {MAX_DEPTH} deep at most: unpack it yourself")
    with ExitStack() as stack:
        stream = stack.enter_context(file.open())
        if depth:  # a ZIP is read by seeking, and each seek in a packed stream unpacks it from the start
            packed, stream = stream, stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(packed, stream)
        try:
            archive = stack.enter_context(ZipFile(stream))
        except BadZipFile as error:
            raise Unreadable("it is not a whole ZIP: perhaps its download was cut short") from error
        limit.spend(archive)
        found: dict[str, File] = {}
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            if not member.is_dir():
                name = posixpath.normpath("/" + member.filename.replace("\\", "/")).lstrip("/")
                found[name] = _member(file, archive, member, name, found)
        yield list(found.values())


def _member(file: File, archive: ZipFile, member: ZipInfo, name: str, others: dict[str, File]) -> File:
    def opener() -> IO[bytes]:
        if member.flag_bits & 1:
            raise Unreadable("it is locked with a password: unpack the ZIP yourself")
        return archive.open(member)

    try:
        modified = datetime(*member.date_time)  # noqa: DTZ001 - a ZIP keeps local time
    except ValueError:  # some packers leave it as zeros
        modified = file.modified
    return File(
        path=file.path / name,
        folder=PurePosixPath(name).parent.name or file.path.stem,
        size=member.file_size,
        modified=modified,
        opener=opener,
        near=lambda path: others.get(posixpath.normpath(posixpath.join(posixpath.dirname(name), path))),
    )
