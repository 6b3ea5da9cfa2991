"""Reads a dump a batch at a time, and refuses one that is not whole and well formed."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from pydantic import ValidationError
from sqlalchemy import Table

from wakeful.cognition.types.errors import InvalidInput, explain
from wakeful.memory.db.schema import episodes
from wakeful.memory.maintenance.dump_format import DUMPED, VERSION, Header, row_model

MAX_LINE_BYTES = 256_000_000
BATCH_ROWS = 500
BATCH_BYTES = 4_000_000
_PLACE = {name: place for place, name in enumerate(DUMPED)}


@dataclass
class Batch:
    """Rows of one table and one user."""

    table: Table
    user: str
    start: int
    """How far into the file it begins."""
    rows: dict[int, dict[str, Any]] = field(default_factory=dict)
    """By the number of their line."""


class DumpReader:
    def __init__(self, path: Path, file: IO[bytes]) -> None:
        self._path = path
        self._file = file
        self._bytes_read = 0
        self._lines = self._parse()
        self.header = self._header()
        self._users = set(self.header.users)

    def refusal(self, number: int, problem: str) -> InvalidInput:
        return InvalidInput(f"Line {number} of {self._path}: {problem.rstrip('.')}. Nothing was loaded.")

    def batches(self) -> Iterator[Batch]:
        """Only when this ends without an error is the dump known to be whole."""
        batch: Batch | None = None
        for number, table, row in self._rows():
            if batch and (
                (table, row["user"]) != (batch.table, batch.user)
                or len(batch.rows) >= BATCH_ROWS
                or self._bytes_read - batch.start >= BATCH_BYTES
            ):
                yield batch
                batch = None
            batch = batch or Batch(table, row["user"], self._bytes_read)
            batch.rows[number] = row
        if batch:
            yield batch

    def _header(self) -> Header:
        match next(self._lines, None):
            case (_, {"format": "wakeful-dump", "version": int(version)}) if version > VERSION:
                raise InvalidInput(f"{self._path} is in dump format {version}. Upgrade Wakeful to load it.")
            case (int(number), {"format": "wakeful-dump", "version": _} as line):
                try:
                    return Header.model_validate(line)
                except ValidationError as error:
                    raise self.refusal(number, explain(error)) from error
        raise InvalidInput(
            f"{self._path} does not begin as a dump does. To bring in other files, use `wakeful import`."
        )

    def _rows(self) -> Iterator[tuple[int, Table, dict[str, Any]]]:
        counts: Counter[str] = Counter()
        place, number = 0, 1
        for number, line in self._lines:
            match line:
                case {"table": str(name), "row": dict(row)}:
                    if name not in DUMPED:
                        raise self.refusal(number, f"there is no table {name[:40]!r}. A newer Wakeful may have it")
                    if _PLACE[name] < place:
                        raise self.refusal(number, f"this row of {name} is out of order")
                    place = _PLACE[name]
                    counts[name] += 1
                    yield number, DUMPED[name], self._validated(number, DUMPED[name], row)
                case {"end": dict(promised)}:
                    self._end(number, promised, counts)
                    return
                case _:
                    raise self.refusal(number, 'expected an object with "table" and "row"')
        raise self.refusal(number, "the file is cut short after this line. Copy or dump it again")

    def _validated(self, number: int, table: Table, row: dict[str, Any]) -> dict[str, Any]:
        old = {"progress": row.pop("progress", None)} if table is episodes and self.header.version == 1 else {}
        try:
            valid = dict(row_model(table).model_validate(row)) | old
        except ValidationError as error:
            raise self.refusal(number, explain(error)) from error
        if valid["user"] not in self._users:
            raise self.refusal(number, f"the first line does not name the user {valid['user'][:40]!r}")
        return valid

    def _end(self, number: int, promised: dict[str, Any], counts: Counter[str]) -> None:
        for name in {**promised, **counts}:
            if (wanted := promised.get(name, 0)) != counts[name]:
                raise self.refusal(number, f"it counts {wanted!r} rows of {name}, but the file has {counts[name]}")
        if extra := next(self._lines, None):
            raise self.refusal(extra[0], "the dump has ended, yet the file goes on. Load each dump by itself")

    def _parse(self) -> Iterator[tuple[int, object]]:
        for number, raw in enumerate(iter(lambda: self._file.readline(MAX_LINE_BYTES), b""), 1):
            self._bytes_read += len(raw)
            if number == 1 and raw.startswith(b"PK\x03\x04"):
                raise InvalidInput(f"{self._path} is a ZIP file. For a backup, use `wakeful db restore`.")
            if len(raw) == MAX_LINE_BYTES:
                raise self.refusal(number, f"it is longer than {MAX_LINE_BYTES:,} bytes")
            try:
                if text := raw.decode("utf-8-sig").strip():
                    yield number, json.loads(text)
            except (ValueError, RecursionError) as error:
                raise self.refusal(number, _why_unreadable(raw, error)) from error


def _why_unreadable(raw: bytes, error: Exception) -> str:
    if b"}\r{" in raw:
        return "its lines end in a bare carriage return. Save the file with LF or CRLF"
    if raw.lstrip().startswith(b'{"') and not raw.endswith(b"\n"):
        return "the file is cut short in this line. Copy or dump it again"
    if isinstance(error, UnicodeDecodeError) or b"\0" in raw:
        return "it is not UTF-8 text. Save the file as UTF-8"
    where = (
        f"{error.msg.removesuffix(' at')} at column {error.colno}" if isinstance(error, json.JSONDecodeError) else ""
    )
    return f"it is not one whole JSON value ({where or explain(error, 80)})"
