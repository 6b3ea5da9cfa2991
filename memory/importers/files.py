"""A file to read, whether it lies on disk or in an archive."""

import io
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import PurePosixPath
from typing import IO

from wakeful.memory.importers.items import Unreadable

MAX_WHOLE_BYTES = 256_000_000
"""For what cannot be read bit by bit: a note, a document, one mail."""
HEAD_BYTES = 65_536


@dataclass
class File:
    path: PurePosixPath
    """Relative to what the caller gave, so that it does not reveal where that is on disk."""
    folder: str
    """The name of the folder or archive that holds it."""
    size: int
    modified: datetime
    opener: Callable[[], IO[bytes]]
    near: Callable[[str], "File | None"]
    """Finds another file by a path from this one's folder."""
    is_named: bool = False
    """The user gave this very file, and not a folder or archive that holds it."""
    _stream: IO[bytes] | None = field(default=None, init=False)

    @classmethod
    def of(cls, name: str, data: bytes) -> "File":
        """One that is held in memory, such as an attachment."""
        path, now = PurePosixPath(name), datetime.now(UTC)
        return cls(path, "", len(data), now, lambda: io.BytesIO(data), lambda _: None)

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    def open(self) -> IO[bytes]:
        self._stream = self.opener()
        return self._stream

    def open_text(self, encoding: str) -> IO[str]:
        """Every kind of line end arrives as a line feed."""
        return io.TextIOWrapper(self.open(), encoding)

    def require_text(self, encoding: str) -> None:
        """No text has NULs, but UTF-16 that is read as UTF-8 or cp1252 has one in each Latin letter and line end."""
        if "\0" in (head := self.head(encoding))[:4] or "\n\0" in head:
            raise UnicodeError

    def read(self) -> bytes:
        self._require_small()
        with self.open() as stream:
            return stream.read()

    def read_text(self, encoding: str) -> str:
        self._require_small()
        with self.open_text(encoding) as stream:
            return stream.read()

    def start(self) -> bytes:
        """Enough of the file to detect its format by."""
        with self.opener() as stream:
            return stream.read(HEAD_BYTES)

    def head(self, encoding: str) -> str:
        return self.start().decode(encoding, "replace").lstrip()

    @property
    def share_read(self) -> float:
        """How far its reader has come, from 0 to 1."""
        return 1 if not self._stream or self._stream.closed else min(self._stream.tell() / max(self.size, 1), 1)

    def _require_small(self) -> None:
        if self.size > MAX_WHOLE_BYTES:
            raise Unreadable(f"it is over the limit of {MAX_WHOLE_BYTES // 10**6} MB for one note or document")
