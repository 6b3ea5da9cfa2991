"""A SQLite connection that can also reach the bytes of its file."""

import sqlite3
import threading
from collections import Counter
from io import FileIO
from pathlib import Path
from typing import Any

_files: dict[tuple[int, int], FileIO] = {}
_users: Counter[tuple[int, int]] = Counter()
_lock = threading.RLock()


class FileConnection(sqlite3.Connection):
    """Closing a file drops every POSIX lock that the process has on it, SQLite's among them.

    So all connections to one database share one `file`, which is opened before the first and closed after the last.
    """

    _identity: tuple[int, int] | None = None

    def __init__(self, database: str | Path, *args: Any, **options: Any) -> None:
        path = Path(database)
        with _lock:
            try:
                if not path.exists():
                    path.touch(0o644)
                identity = (found := path.stat()).st_dev, found.st_ino
                if identity not in _files:
                    _files[identity] = FileIO(path, "r+")
            except OSError as error:
                raise sqlite3.OperationalError(error.strerror) from error
            self.file, self._identity = _files[identity], identity
            _users[identity] += 1
        try:
            super().__init__(database, *args, **options)
        except BaseException:
            self._let_go()
            raise

    def close(self) -> None:
        super().close()
        self._let_go()

    def __del__(self) -> None:
        if self._identity:
            self.close()

    def _let_go(self) -> None:
        with _lock:
            if identity := self._identity:
                self._identity = None
                _users[identity] -= 1
                if not _users[identity]:
                    del _users[identity]
                    _files.pop(identity).close()
