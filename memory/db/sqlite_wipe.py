"""Leaves no copy of a deleted row in a SQLite file or its write-ahead log, without the long lock of a `VACUUM`.

`secure_delete` zeroes a row where it last stood. But when SQLite rearranges a page, old copies of its rows may stay in
the gap between the page's cell pointers and its cells, which SQLite never reads. This zeroes those gaps. The layout is
that of https://www.sqlite.org/fileformat.html#b_tree_pages.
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
"""Other pages begin with a page number, which until well past this cannot look like one of those bytes."""
BLOCK_PAGES = 1024


def wipe(path: Path, patience: float) -> None:
    with (
        closing(FileConnection(path, timeout=patience, isolation_level=None)) as writer,
        closing(FileConnection(path, timeout=0.02, isolation_level=None)) as checkpointer,
    ):
        if _pragma(writer, "auto_vacuum") or _pragma(writer, "page_count") >= MAX_PAGES:
            writer.execute("VACUUM")  # some other page could be taken for a b-tree's
        else:
            _insist(partial(_zero_gaps, writer, checkpointer), patience)
            os.fsync(writer.file.fileno())
        _insist(partial(_checkpoint, checkpointer, "TRUNCATE"), patience)


def _zero_gaps(writer: FileConnection, checkpointer: FileConnection) -> bool:
    """With the write lock held and the whole log copied to the file, nobody else can change the file."""
    _checkpoint(checkpointer, "PASSIVE")  # most of it, before anyone has to wait
    writer.execute("BEGIN IMMEDIATE")
    if not _checkpoint(checkpointer, "PASSIVE"):
        writer.execute("ROLLBACK")
        return False
    size, count, version = (_pragma(writer, name) for name in ("page_size", "page_count", "user_version"))
    for block in range(size, size * count, size * BLOCK_PAGES):  # the first page holds only the schema
        writer.file.seek(block)
        for start, end in _dirty_gaps(writer.file.read(size * BLOCK_PAGES), size):
            writer.file.seek(block + start)
            writer.file.write(bytes(end - start))
    writer.execute(f"PRAGMA user_version = {version}")  # any commit makes other connections drop their cached pages
    writer.execute("COMMIT")
    return True


def _dirty_gaps(pages: bytes, size: int) -> Iterator[tuple[int, int]]:
    for page in range(0, len(pages), size):
        kind, _, cells, content = struct.unpack_from(">BHHH", pages, page)
        if kind in PAGE_HEADERS and PAGE_HEADERS[kind] + 2 * cells < content <= size:
            start, end = page + PAGE_HEADERS[kind] + 2 * cells, page + content
            if pages[start:end] != bytes(end - start):
                yield start, end


def _pragma(connection: sqlite3.Connection, name: str) -> int:
    return int(connection.execute(f"PRAGMA {name}").fetchone()[0])


def _checkpoint(connection: sqlite3.Connection, mode: str) -> bool:
    busy, logged, copied = connection.execute(f"PRAGMA wal_checkpoint({mode})").fetchone()
    return not busy and bool(logged == copied)


def _insist(step: Callable[[], bool], patience: float) -> None:
    """A reader of an older state holds a checkpoint up. Writers go on while this waits for it."""
    started = time.monotonic()
    while not step():
        if (waited := time.monotonic() - started) > patience:
            raise sqlite3.OperationalError("another program is in a long read of the store")
        time.sleep(min(0.01 + waited / 4, 1))
