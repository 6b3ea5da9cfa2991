"""Finds the header in a grid of cells, from a CSV file or a sheet, and names the cells of the rows below it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from wakeful.memory.importers.formats.columns import Columns, plain
from wakeful.memory.importers.formats.rows import Row
from wakeful.memory.importers.items import FileWarning, Found, excerpt, left_out

SAMPLE_ROWS = 100
"""The header is looked for in so many rows."""
Numbered = tuple[int, list[str]]
"""A row's number, as a spreadsheet shows it, and its cells without spaces at their ends."""

_VALUE = re.compile(r"(?!(?:19|20)\d\d$)[-+(]?[^\w\s]? ?\d[\d\s.,:/'’+TZ-]*[^\w\s]?\)?")
"""A number, an amount or a date. A year may well be a column's name."""
_SEPARATOR_HINT = re.compile(r"sep=.?")


@dataclass(frozen=True)
class Header:
    names: list[str]
    """Each is different, and none is empty."""
    written: Sequence[str]
    """Empty if the table has no header."""
    first_row: int
    """The number of the first row below it."""
    known: int
    """How many of its columns have usual names."""
    above: list[Numbered]
    is_sure: bool = True
    """Otherwise nothing sets it apart from the rows below it."""

    def row(self, number: int, cells: Sequence[str]) -> Iterator[Row]:
        """Nothing for a row that is empty, or repeats the header, as on each page of a statement."""
        if number >= self.first_row and any(cells) and _trimmed(cells) != _trimmed(self.written):
            names = [*self.names, *map(_unnamed, range(len(self.names), len(cells)))]
            yield f"row {number}", dict.fromkeys(self.names, "") | dict(zip(names, cells, strict=False))

    def remarks(self, *, has_rows: bool) -> Found:
        """Name all that is not stored."""
        titles = [" ".join(cells) for _, cells in self.above if not _SEPARATOR_HINT.fullmatch("".join(cells))]
        if titles:
            yield FileWarning(f"what stands above the header is not stored: {excerpt(' / '.join(titles), 200)}")
        if not has_rows:
            yield left_out("", f"it has a header and no rows: {excerpt(', '.join(filter(None, self.written)), 200)}")
        elif not self.written:
            yield FileWarning("it seems to have no header, so its columns are numbered")
        elif not self.is_sure:
            yield FileWarning(f"{excerpt(', '.join(self.names))} is taken for the names of its columns")


def find_header(rows: Sequence[Numbered], columns: Columns) -> Header:
    """`rows` are the first that are not empty. The header is the first as wide as the table, with words in it."""
    width = _usual_width(rows)
    has_values = [any(map(_VALUE.fullmatch, cells)) for _, cells in rows]

    def merit(at: int) -> tuple[int, int, bool, int]:
        cells = _trimmed(rows[at][1])
        known, filled = 0 if has_values[at] else len(columns.among(cells)), sum(map(bool, cells))
        # A header may leave some columns unnamed, as pandas does the first.
        is_over_data = (
            any(has_values[at + 1 : at + 2]) and not has_values[at] and sum(map(bool, rows[at + 1][1])) >= width
        )
        reach = width if filled > 1 and is_over_data else min(filled + (filled > 1 and not cells[0]), width)
        is_pair = filled == 2 < width  # as in "Name:, Bo Lind" above a statement
        return known * (known > 1 and not is_pair), reach, not has_values[at] and any(has_values[at + 1 :]), -at

    at = max(range(len(rows)), key=merit)
    number, cells = rows[at]
    if _is_data(rows, at):
        start = next(
            start for start in range(at + 1) if has_values[start] and len(rows[start][1]) >= min(width, len(cells))
        )
        return Header([*map(_unnamed, range(len(cells)))], (), rows[start][0], 0, [*rows[:start]])
    known = len(columns.among(cells))
    is_sure = not has_values[at] and (bool(known) or any(has_values[at + 1 :]))
    return Header(_names(cells), cells, number + 1, known, [*rows[:at]], is_sure)


def _usual_width(rows: Sequence[Numbered]) -> int:
    """The number of cells in a row that accounts for the most cells."""
    widths = Counter(len(cells) for _, cells in rows)
    return max(widths, key=lambda width: (width * widths[width], width))


def _is_data(rows: Sequence[Numbered], at: int) -> bool:
    """Whether a row has numbers or dates, and the next has its own in the same columns."""
    own, *below = ({n for n, cell in enumerate(cells) if _VALUE.fullmatch(cell)} for _, cells in rows[at : at + 2])
    return bool(own) and all(own & other for other in below) and (0 in own or len(own) == 1 or not below)


def _names(cells: Sequence[str]) -> list[str]:
    names, seen = [], Counter[str]()
    for at, cell in enumerate(cells):
        seen[plain(name := cell or _unnamed(at))] += 1
        names.append(name if seen[plain(name)] == 1 else f"{name} (column {at + 1})")
    return names


def _unnamed(at: int) -> str:
    return f"column {at + 1}"


def _trimmed(cells: Sequence[str]) -> list[str]:
    return [*cells[: max((at + 1 for at, cell in enumerate(cells) if cell), default=0)]]
