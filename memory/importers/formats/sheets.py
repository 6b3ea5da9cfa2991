"""Excel workbooks. Each sheet is a table, read as it is shown."""

import re
import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from datetime import datetime, time, timedelta
from functools import partial
from typing import Any

from wakeful.memory.importers.files import File
from wakeful.memory.importers.formats.columns import Columns
from wakeful.memory.importers.formats.documents import open_package, unread_parts
from wakeful.memory.importers.formats.grid import SAMPLE_ROWS, Header, Numbered, find_header
from wakeful.memory.importers.formats.rows import Row, RowReader
from wakeful.memory.importers.items import FileWarning, Found, Item, Unreadable, files_extra, guarded, left_out, within
from wakeful.memory.importers.options import Options

MAX_CELLS = 5_000_000
"""In a sheet, which is held in memory. An empty row counts as one."""
_UNIT = re.compile(r'\[\$([^\]-]+)[^\]]*\]|\[[^\]]*\]|[_*].|"([^"]*)"|\\([^\W\d])|([$€£¥₹])')
"""What a number's format writes beside it, and the colours and padding that it does not."""
_MERGED = re.compile(rb"""mergeCell ref=["']([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})""")


def read(file: File, options: Options) -> Found:
    with files_extra():
        from openpyxl import load_workbook

    content, parts = open_package(file, "an Excel workbook")
    reader = RowReader(options)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # about styles and the like, which it drops
        # The library gives either formulas or their saved results.
        results, formulas = (load_workbook(content, read_only=True, data_only=only) for only in (True, False))
    with closing(results), closing(formulas):
        has_several = sum(sheet.sheet_state == "visible" for sheet in results.worksheets) > 1
        for sheet, twin in zip(results.worksheets, formulas.worksheets, strict=True):
            place = f"sheet {sheet.title}"
            if sheet.sheet_state != "visible":
                yield left_out(place, "it is hidden")
                continue
            for found in guarded("", _sheet(sheet, twin, reader, options, f"{file.path.name}/{sheet.title}")):
                if isinstance(found, Item):
                    yield replace(found, text=f"{found.text}\nSheet: {sheet.title}") if has_several else found
                else:
                    yield within(place, found)
    yield from unread_parts(parts)


def _sheet(results: Any, formulas: Any, reader: RowReader, options: Options, name: str) -> Found:
    grid, unsaved = _grid(results, formulas)
    _fill_down(grid, _merged(results))
    if unsaved:
        remedy = "are stored as they are written. For the results, open the file in a spreadsheet program and save it"
        yield FileWarning(f"{unsaved:,} formulas have no saved result, and {remedy}")
    if grid:
        grid = _without_margin(grid)
        header = find_header(grid[:SAMPLE_ROWS], Columns.of(options))
        rows = partial(_rows, grid, header)
        yield from header.remarks(has_rows=any(rows()))
        yield from reader.read(rows, name)


def _grid(results: Any, formulas: Any) -> tuple[list[Numbered], int]:
    """The rows that are not empty, and how many formulas in them have no result."""
    grid: list[Numbered] = []
    unsaved = size = 0
    for sheet in (results, formulas):
        sheet.reset_dimensions()  # programs declare too few rows, or a million
    for number, (cells, written) in enumerate(zip(results.iter_rows(), formulas.iter_rows(), strict=True), 1):
        texts = []
        for cell, source in zip(cells, written, strict=True):
            # A result that is an empty text has the type of a text.
            is_unsaved = cell.value is None and source.data_type == "f" and cell.data_type == "n"
            texts.append(str(getattr(source.value, "text", source.value)) if is_unsaved else _shown(cell))
            unsaved += is_unsaved
        while texts and not texts[-1]:
            texts.pop()
        if (size := size + max(len(texts), 1)) > MAX_CELLS:
            raise Unreadable(f"it has over {MAX_CELLS:,} cells, which is the limit: save it as CSV")
        if texts:
            grid.append((number, texts))
    return grid, unsaved


def _merged(sheet: Any) -> Iterator[tuple[int, int, int]]:
    """The column, first row and last row of each merged cell. The library has none for a sheet that it streams."""
    from openpyxl.utils import column_index_from_string

    with sheet._get_source() as source:  # noqa: SLF001
        rest = b""
        while chunk := source.read(1_000_000):
            whole, _, rest = (rest + chunk).rpartition(b">")
            for column, first, last in _MERGED.findall(whole):
                yield column_index_from_string(column.decode()) - 1, int(first), int(last)


def _fill_down(grid: list[Numbered], merged: Iterable[tuple[int, int, int]]) -> None:
    """A cell that is merged over several rows holds for each of them."""
    numbers = [number for number, _ in grid]
    for column, first, last in merged:
        spanned = grid[bisect_left(numbers, first) : bisect_right(numbers, last)]
        if spanned and spanned[0][0] == first and len(spanned[0][1]) > column:
            for _, cells in spanned[1:]:
                cells += [""] * (column + 1 - len(cells))
                cells[column] = cells[column] or spanned[0][1][column]


def _without_margin(grid: list[Numbered]) -> list[Numbered]:
    """Without the empty columns on the left, and with the first rows as wide as the widest, as in a saved CSV."""
    left = min(next(at for at, cell in enumerate(cells) if cell) for _, cells in grid)
    width = max(len(cells) for _, cells in grid[:SAMPLE_ROWS])
    padded = [(number, [*cells, *[""] * (width - len(cells))]) for number, cells in grid[:SAMPLE_ROWS]]
    return [(number, cells[left:]) for number, cells in padded + grid[SAMPLE_ROWS:]]


def _rows(grid: list[Numbered], header: Header) -> Iterator[Row]:
    for number, cells in grid:
        yield from header.row(number, cells)


def _shown(cell: Any) -> str:
    match value := cell.value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case datetime():
            value = (value + timedelta(milliseconds=500)).replace(microsecond=0)  # a day's fraction is never exact
            return value.isoformat(" ") if value.time() != time() else value.date().isoformat()
        case time():
            return value.isoformat("seconds" if value.second else "minutes")
        case timedelta():
            minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
            return f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        case int() | float():
            return _number(value, cell.number_format or "")
    return str(value).strip()


def _number(value: float, format_: str) -> str:
    """With all its digits, and what its format adds to its meaning: a per cent sign, a unit or leading zeros."""
    if "%" in format_:
        is_literal = re.search(r'["\\] ?%', format_)
        return f"{value if is_literal else value * 100:.15g}%"
    digits = str(value) if isinstance(value, int) else f"{value:.15g}"
    if set(format_) == {"0"} and isinstance(value, int):
        return digits.zfill(len(format_))
    positive = format_.partition(";")[0]
    unit = "".join(map("".join, _UNIT.findall(positive))).strip(" ()-")
    is_scaled = re.search(r"[0#],(?![0#])", positive)  # it shows thousands or millions, so its unit is theirs
    return digits if is_scaled else f"{digits} {unit}".strip()
