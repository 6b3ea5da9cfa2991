"""CSV and TSV, as spreadsheets and people save them."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from wakeful.memory.importers.files import MAX_WHOLE_BYTES, File
from wakeful.memory.importers.formats.rows import Columns, Row, items
from wakeful.memory.importers.items import Found, Unreadable, fault
from wakeful.memory.importers.options import Options
from wakeful.memory.importers.report import Skip

SEPARATORS = ",;\t|"
MAX_TITLE_ROWS = 30


@dataclass(frozen=True)
class _Header:
    separator: str
    row: int
    names: list[str]


def read(file: File, options: Options) -> Found:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_WHOLE_BYTES))  # csv has only this one limit, for all readers
    if header := _header(file, options):
        yield from items(file, options, header.names, lambda: _rows(file, options.encoding, header))


def _header(file: File, options: Options) -> _Header | None:
    """Of the first rows under any separator, the one that names the most columns that we know, and is the widest."""
    columns = Columns(options)
    with file.open_text(options.encoding) as text:
        lines = list(islice(text, MAX_TITLE_ROWS))
    if any("\0" in line for line in lines[:1]):
        raise UnicodeError  # no header has NULs, but UTF-16 that is read as UTF-8 does
    candidates = [
        _Header(separator, number, [cell.strip() for cell in cells])
        for separator in SEPARATORS
        for number, cells in enumerate(_cells(lines, separator), 1)
        if cells and any(map(str.strip, cells))
    ]
    return max(
        candidates, key=lambda one: (len(columns.among(one.names)), sum(map(bool, one.names)), -one.row), default=None
    )


def _rows(file: File, encoding: str, header: _Header) -> Iterator[Row | Skip]:
    """Rows are numbered as a spreadsheet shows them."""
    width = len(header.names)
    with file.open_text(encoding) as lines:
        for number, cells in islice(enumerate(_cells(lines, header.separator), 1), header.row, None):
            place = f"row {number}"
            if cells is None:
                yield fault(place, Unreadable("it opens a quote that it does not close"))
            elif any(map(str.strip, cells[width:])):
                reason = f"it has more cells than the header: put quotes round text that has a {header.separator!r}"
                yield fault(place, Unreadable(reason))
            elif any(stripped := [cell.strip() for cell in cells]) and stripped != header.names:
                yield place, dict(reversed(list(zip(header.names, stripped + [""] * width, strict=False))))


def _cells(lines: Iterable[str], separator: str) -> Iterator[list[str] | None]:
    """Each row's cells, or None for a row whose open quote would have swallowed those after it."""
    unread, again, taken = iter(lines), deque[str](), list[str]()

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(unread, ""):
            taken.append(line)
            yield line

    while True:
        try:
            for cells in csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True):
                taken.clear()
                yield cells
            return
        except csv.Error:
            first, *swallowed = taken
            taken.clear()
            again.extendleft(reversed(swallowed))
            yield None if first.count('"') % 2 else _loosely(first, separator)


def _loosely(line: str, separator: str) -> list[str]:
    """A line whose quotes pair up, but may be part of its text, as in: "Soon" she said."""
    as_written, unquoted = line.split(separator), next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return as_written if len(as_written) == len(unquoted) else unquoted
