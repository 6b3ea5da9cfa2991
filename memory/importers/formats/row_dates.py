"""Settles which column dates a table's rows: by its name if its values bear that out, or else by its values."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from wakeful.cognition.language.columns import is_not_when_it_happened, names_a_date
from wakeful.memory.importers.advice import Advice
from wakeful.memory.importers.formats.columns import Columns, plain
from wakeful.memory.importers.items import FileWarning, Unreadable
from wakeful.memory.importers.options import DateOrder
from wakeful.memory.importers.times import detect_date_order, is_date

VALUES_TRIED = 20
CLOCK = re.compile(r"(?:[01]?\d|2[0-3])[:.][0-5]\d(?!\.\d{4}|\d)|\d\d? ?[AaPp]\.?[Mm]")
_UNDATED = "the rows take the file's time"

Cells = Mapping[str, str]


@dataclass(frozen=True)
class Dating:
    columns: Columns
    order: DateOrder = "dmy"
    warnings: list[FileWarning] = field(default_factory=list)

    def written(self, cells: Cells) -> str:
        """A row's date as it is written, with its time of day."""
        roles = self.columns.among(cells)
        date = cells[roles["time"]].strip() if "time" in roles else ""
        return f"{date} {cells[roles['clock']].strip()}" if has_clock(roles, cells) else date


def has_clock(roles: Mapping[str, str], cells: Cells) -> bool:
    """Whether the row has a time of day to add to its date. A column named "Time" may also hold how long it took."""
    date = cells[roles["time"]] if "clock" in roles else ""
    return any(map(str.isdigit, date)) and ":" not in date and bool(CLOCK.match(cells[roles["clock"]].strip()))


def settle_dating(
    columns: Columns, sample: Sequence[Cells], rows: Callable[[], Iterable[tuple[str, Cells]]], stated: DateOrder | None
) -> Dating:
    """`rows` gives all of them with their places, since any may show whether the day or the month comes first."""

    def dating(chosen: Columns, *warnings: FileWarning) -> Dating:
        dates = ((place, Dating(chosen).written(cells)) for place, cells in rows())
        return Dating(chosen, stated or detect_date_order(dates), [*warnings])

    values = _values(sample)
    roles, usual = columns.among(values), columns.wanted["time"]
    belied = [name for name in values if plain(name) in usual and not _are_dates(values[name], numbers=True)]
    by_name = columns.dated_by(name for name in usual if name not in map(plain, belied))
    if "time" in columns.named or "time" in by_name.among(values):
        return dating(columns if "time" in columns.named else by_name)
    others = [name for name in values if name not in (*roles.values(), *belied) and not is_not_when_it_happened(name)]
    if found := [name for name in others if _are_dates(values[name], numbers=names_a_date(name))]:
        doubt = FileWarning(
            f'the rows are dated by "{found[0]}". If that is wrong', Advice("time_column", (*found[1:],))
        )
        try:
            return dating(columns.dated_by(found[:1]), *[doubt] * (len(found) > 1))
        except Unreadable as error:  # the dates are kept as they are written, so the rows need not wait for an option
            return dating(by_name, FileWarning(f"{_UNDATED}, as {error}", error.advice))
    if belied:
        return dating(by_name, FileWarning(f'{_UNDATED}, as most of "{belied[0]}" is not a day, month and year'))
    if counts := tuple(name for name in others if _are_dates(values[name], numbers=True)):
        return dating(
            by_name, FileWarning(f"{_UNDATED}. If a column has dates as numbers", Advice("time_column", counts))
        )
    return dating(by_name)


def _values(sample: Sequence[Cells]) -> dict[str, list[str]]:
    """The values of each column that has any."""
    values = defaultdict(list)
    for cells in sample:
        for name, value in cells.items():
            if value.strip():
                values[name].append(value.strip())
    return values


def _are_dates(values: list[str], *, numbers: bool) -> bool:
    """Whether at least half of those with digits are. Words such as "Total" may stand among dates, but not mostly."""
    tried = values[:VALUES_TRIED]
    dates, numeric = (
        sum(is_date(value, numbers=numbers) for value in tried),
        sum(bool(re.search(r"\d", v)) for v in tried),
    )
    return 2 * dates >= numeric and 4 * dates >= len(tried)
