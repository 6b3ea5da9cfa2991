"""CSV and TSV, as spreadsheets and people save them."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice

from wakeful.memory.importers.files import MAX_WHOLE_BYTES, File
from wakeful.memory.importers.formats.columns import Columns
from wakeful.memory.importers.formats.grid import SAMPLE_ROWS, Header, Numbered, find_header
from wakeful.memory.importers.formats.rows import Row, RowReader
from wakeful.memory.importers.items import Found, Skipped, Unreadable, fault
from wakeful.memory.importers.options import Options

SEPARATORS = "\t;|,"
"""Of two that fit equally the first is taken, since commas also stand in text and numbers."""
ONE_COLUMN = "\0"
"""The separator of a table that has none."""
SAMPLE_LINES = 500
MAX_REREAD_LINES = 200_000
"""A quote that is never closed makes the lines after it be read again. This many may be, and ten for each line."""


def read(file: File, options: Options) -> Found:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_WHOLE_BYTES))  # csv has only this one limit, for all readers
    separator, header = _layout(file, options)

    def rows() -> Iterator[Row | Skipped]:
        return _rows(file, options.encoding, separator, header)

    yield from header.remarks(has_rows=any(rows()))
    yield from RowReader(options).read(rows, file.path.name)


def _layout(file: File, options: Options) -> tuple[str, Header]:
    """The separator and the header."""
    with file.open_text(options.encoding) as text:
        lines = list(islice(text, SAMPLE_LINES))
    columns, tables = Columns.of(options), []
    for separator in SEPARATORS:
        sample = _sample(lines, separator)
        if sample and (merit := _merit(header := find_header(sample, columns), sample)):
            tables.append((merit, separator, header))
    if not (whole_lines := _sample(lines, ONE_COLUMN)) or not any(line.strip(SEPARATORS + " \n") for line in lines):
        raise Unreadable(f"it has no cells that can be read in its first {SAMPLE_LINES} lines")
    # Under a header such as "text", commas are part of the text.
    is_prose = "text" in columns.among(whole_lines[0][1]) and not any(header.known for *_, header in tables)
    if is_prose or not tables:
        return ONE_COLUMN, find_header(whole_lines, columns)
    return max(tables, key=lambda table: table[0])[1:]


def _merit(header: Header, sample: list[Numbered]) -> tuple[int, bool, int, int] | None:
    """How well a separator splits the file. None if it makes no table of it."""
    below = [cells for number, cells in sample if number >= header.first_row]
    # Rows may end in a separator that the header lacks, or the other way round.
    fitting = sum(len(cells) > 1 and not any(cells[len(header.names) :]) for cells in below)
    if len(header.names) < 2 or (header.known < 2 and 2 * fitting < len(below)):
        return None
    is_clean = bool(header.written) and set(SEPARATORS).isdisjoint("".join(header.written))
    return header.known * (header.known > 1), is_clean, fitting, fitting - len(below)


def _sample(lines: list[str], separator: str) -> list[Numbered]:
    filled = ((number, cells) for number, cells in _numbered(lines, separator) if cells and any(cells))
    return list(islice(filled, SAMPLE_ROWS))


def _rows(file: File, encoding: str, separator: str, header: Header) -> Iterator[Row | Skipped]:
    with file.open_text(encoding) as lines:
        for number, cells in _numbered(lines, separator):
            if cells is None:
                yield fault(f"row {number}", Unreadable("it opens a quote that it does not close"))
            elif header.written and number >= header.first_row and any(cells[len(header.names) :]):
                reason = f"it has more cells than the header: put quotes round text that has a {separator!r}"
                yield fault(f"row {number}", Unreadable(reason))
            else:
                yield from header.row(number, cells)


def _numbered(lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str] | None]]:
    """Rows are numbered as a spreadsheet shows them."""
    for number, cells in enumerate(_cells(lines, separator), 1):
        yield number, cells and [cell.strip() for cell in cells]


def _cells(lines: Iterable[str], separator: str) -> Iterator[list[str] | None]:
    """Each row's cells, or None for a row whose open quote would have swallowed those after it."""
    unread, again, taken, allowance = iter(lines), deque[str](), list[str](), MAX_REREAD_LINES

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(unread, ""):
            taken.append(line)
            yield line

    while True:
        try:
            for cells in csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True):
                taken.clear()
                allowance += 10
                yield cells
            return
        except csv.Error:
            first, *swallowed = taken
            taken.clear()
            if (allowance := allowance + 10 - len(swallowed)) < -len(swallowed):
                raise Unreadable("too many of its quotes are never closed: save it again from a spreadsheet") from None
            again.extendleft(reversed(swallowed))
            yield None if first.count('"') % 2 else _loosely(first, separator)


def _loosely(line: str, separator: str) -> list[str]:
    """A line whose quotes pair up, but may be part of its text, as in: "Soon" she said."""
    as_written, unquoted = line.split(separator), next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return as_written if len(as_written) == len(unquoted) else unquoted
