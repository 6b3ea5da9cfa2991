"""Leaves no copy of a deleted row in a SQLite file or its write-ahead log, without the long lock of a `VACUUM`.

`secure_delete` zeroes a row where it last stood. But when SQLite rearranges a page, old copies of its rows may stay in
the gap between the page's cell pointers and its cells, which SQLite never reads. This zeroes those gaps. The layout is
that of https://www.sqlite.org/fileformat.html#b_tree_pages.

Writing to the file behind SQLite's back is safe only under these conditions:

- The write lock is held and the whole log has been copied to the file, so no page changes between our read and write.
- Every page that begins like a b-tree page is one. This is checked under the same lock.
- The file is reached through `FileConnection`, since closing any other handle would drop SQLite's locks.

Before SQLite 3.51.3, a checkpoint that starts just as a writer restarts the log can lose that writer's commit
(https://sqlite.org/wal.html#the_wal_reset_bug). A writer restarts only a log that has been copied in full. So each
checkpoint here runs under the write lock, or straight after a commit of our own, as SQLite's automatic ones do.
"""

import os
import sqlite3
import struct
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from wakeful.memory.db.sqlite_file import FileConnection

PAGE_HEADERS = {2: 12, 5: 12, 10: 8, 13: 8}
"""The size of a b-tree page's header, by its first byte."""
MAX_PAGES = 2**24
"""Overflow and freelist pages begin with a page number. Below this, its first byte is 0, so it is none of those."""
BLOCK_PAGES = 1024


def wipe(path: Path, timeout: float) -> None:
    with (
        closing(FileConnection(path, timeout=timeout, isolation_level=None)) as writer,
        closing(FileConnection(path, timeout=0.02, isolation_level=None)) as checkpointer,
    ):
        _retry(partial(_clear_file, writer, checkpointer), timeout)
        os.fsync(writer.file.fileno())
        _retry(partial(_clear_log, writer, checkpointer), timeout)


def _clear_file(writer: FileConnection, checkpointer: FileConnection) -> bool:
    writer.execute("BEGIN IMMEDIATE")
    if _pragma(writer, "auto_vacuum") or _pragma(writer, "page_count") >= MAX_PAGES:
        writer.execute("ROLLBACK")
        writer.execute("VACUUM")  # a pointer-map or overflow page could be mistaken for a b-tree page
        return True
    if not _checkpoint(checkpointer, "PASSIVE"):
        writer.execute("ROLLBACK")
        return False
    size, count = _pragma(writer, "page_size"), _pragma(writer, "page_count")
    for block in range(size, size * count, size * BLOCK_PAGES):  # the first page holds only the schema
        writer.file.seek(block)
        for start, end in _dirty_gaps(writer.file.read(size * BLOCK_PAGES), size):
            writer.file.seek(block + start)
            writer.file.write(bytes(end - start))
    _commit_a_page(writer)  # so that other connections drop their cached pages, which still have the old gaps
    return True


def _clear_log(writer: FileConnection, checkpointer: FileConnection) -> bool:
    writer.execute("BEGIN IMMEDIATE")
    _commit_a_page(writer)
    return _checkpoint(checkpointer, "TRUNCATE")


def _commit_a_page(writer: FileConnection) -> None:
    """End the open transaction with a write that adds a page to the log, and changes no data."""
    writer.execute(f"PRAGMA user_version = {_pragma(writer, 'user_version')}")
    writer.execute("COMMIT")


def _dirty_gaps(pages: bytes, size: int) -> Iterator[tuple[int, int]]:
    """The start and end, within `pages`, of each gap that is not all zeros."""
    for page in range(0, len(pages), size):
        kind, _, cells, content = struct.unpack_from(">BHHH", pages, page)
        if kind in PAGE_HEADERS and PAGE_HEADERS[kind] + 2 * cells < content <= size:
            start, end = page + PAGE_HEADERS[kind] + 2 * cells, page + content
            if pages[start:end] != bytes(end - start):
                yield start, end


def _pragma(connection: sqlite3.Connection, name: str) -> int:
    return int(connection.execute(f"PRAGMA {name}").fetchone()[0])


def _checkpoint(connection: sqlite3.Connection, mode: str) -> bool:
    """Whether the whole log was copied to the file."""
    busy, logged, copied = connection.execute(f"PRAGMA wal_checkpoint({mode})").fetchone()
    return not busy and bool(logged == copied)


def _retry(step: Callable[[], bool], timeout: float) -> None:
    """A reader of an older state blocks a checkpoint. No lock is held between tries, so writers go on meanwhile."""
    started = time.monotonic()
    while not step():
        if (waited := time.monotonic() - started) > timeout:
            raise sqlite3.OperationalError("another program is in a long read of the store")
        time.sleep(min(0.01 + waited / 4, 1))
