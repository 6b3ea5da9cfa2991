"""Turns the rows of a table, from CSV, Excel or JSON, into items that keep every column."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime, time
from itertools import islice

from wakeful.cognition.language.columns import REMARK_COLUMNS
from wakeful.cognition.types.trust import ASSISTANT, USER, Trust
from wakeful.memory.importers.advice import Advice
from wakeful.memory.importers.formats.columns import Columns, plain
from wakeful.memory.importers.items import FileWarning, Found, Item, MessageIds, Skipped, Unreadable, excerpt, guarded
from wakeful.memory.importers.options import DateOrder, Options
from wakeful.memory.importers.times import detect_date_order, gregorian, read_time

Cells = Mapping[str, str]
Row = tuple[str, Cells]
"""A row's place, and its cells by their columns' names."""
Rows = Callable[[], Iterator[Row | Skipped]]
"""It is called more than once, because the order of day and month must come from the whole table."""

SAMPLE_ROWS = 200
_CLOCK = re.compile(r"(?:[01]?\d|2[0-3])[:.][0-5]\d(?!\.\d{4}|\d)|\d\d? ?[AaPp]\.?[Mm]")
_ROLES: dict[str, Trust] = {USER: "user", ASSISTANT: "agent"}


class TextIds:
    """The id of a row that has a text column, from its time, speaker, thread and text alone.

    Release 0086772 stored no more of a row than that. So this must not change, or a repeat would double those records.
    """

    def __init__(self, options: Options) -> None:
        self._columns = Columns.of(options)
        self._ids = MessageIds("row")

    def identify(self, cells: Cells, order: DateOrder) -> tuple[str | None, datetime | None]:
        """The id, if the row has one, and the time that went into it."""
        found = self._columns.among(cells)
        values = {role: cells[name].strip() for role, name in found.items()}
        written = values.get("time", "")
        if "clock" in found and (plain(found["time"]), plain(found["clock"])) == ("date", "time"):
            written = (
                f"{written} {values['clock']}"
                if not values["clock"] or _CLOCK.match(values["clock"])
                else values["clock"]
            )
        with suppress(Unreadable):
            if text := values.get("text"):
                when = read_time(written, order) if written.strip() else None
                return self._ids.identify(_utc(when), _speaker(values), values.get("thread", ""), text), when
        return None, None


class RowReader:
    """Reads the tables of one file. Identical rows are told apart by their order in it."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._text_ids = TextIds(options)
        self._ids = MessageIds("row")

    def read(self, rows: Rows, name: str) -> Found:
        """`name` is the table's, for the thread of rows that have none."""
        columns, sample = Columns.of(self._options), [cells for _, cells in islice(_sound(rows), SAMPLE_ROWS)]
        if columns.named and sample:
            columns.require_named({name: None for _, cells in _sound(rows) for name in cells})
        columns, order, warnings = self._dating(columns, sample, rows)
        yield from warnings
        yield from _speaker_warning(columns, sample)
        undated: list[str] = []
        for row in rows():
            if isinstance(row, Skipped):
                yield row
                continue
            place, cells = row
            if (written := _written_time(columns.among(cells), cells)) and not _has_digits(written):
                undated.append(f"{excerpt(written)} in {place}")
            yield from guarded(place, self._item(cells, columns, order, name))
        if undated:
            yield FileWarning(
                f"rows with words for a date, such as {undated[0]}, take the file's time: {len(undated):,}"
            )

    def _dating(
        self, columns: Columns, sample: list[Cells], rows: Rows
    ) -> tuple[Columns, DateOrder, list[FileWarning]]:
        """Settle which column dates the rows, by its name or else by its values, and the order of day and month."""
        if "time" in columns.named:
            return columns, self._order(columns, rows), []
        names = {name: None for cells in sample for name in cells}
        usual, others = columns.date_columns(sample)
        by_name, belied = columns.dated_by(usual), columns.among(names).get("time")
        if "time" in by_name.among(names) or not others:
            is_undated = belied and "time" not in by_name.among(names)
            warning = FileWarning(
                f'the rows take the file\'s time, as "{belied}" has no dates with day, month and year'
            )
            return by_name, self._order(by_name, rows), [warning] * bool(is_undated)
        by_value = columns.dated_by(others[:1])
        try:
            order = self._order(by_value, rows)
        except Unreadable as error:  # the dates are kept as they are written, so the rows need not wait for an option
            return by_name, "dmy", [FileWarning(f"the rows take the file's time, as {error}", error.advice)]
        choice = FileWarning(
            f'the rows are dated by "{others[0]}". If that is wrong', Advice("time_column", (*others[1:],))
        )
        return by_value, order, [choice] * (len(others) > 1)

    def _order(self, columns: Columns, rows: Rows) -> DateOrder:
        dates = ((place, _written_time(columns.among(cells), cells)) for place, cells in _sound(rows))
        return self._options.date_order or detect_date_order(dates)

    def _item(self, cells: Cells, columns: Columns, order: DateOrder, table: str) -> Found:
        text_id, text_time = self._text_ids.identify(cells, order)
        filled = {name: value.strip() for name, value in cells.items() if value.strip()}
        roles = columns.among(cells)
        if "text" not in roles and "speaker" not in columns.named:  # "From" in a list of trips is no speaker
            roles.pop("speaker", None)
        written = _written_time(roles, cells)
        when = read_time(gregorian(written), order) if _has_digits(written) else None
        if not (when and _is_clock(roles, cells)):
            roles.pop("clock", None)
        if not when:
            roles.pop("time", None)
        values = {role: filled.get(name, "") for role, name in roles.items()}
        others = {name: value for name, value in filled.items() if name not in roles.values()}
        if not (others or values.get("text", filled)):
            raise Unreadable("it has no text")
        if text_id and not others and when == text_time:
            id_ = text_id
        else:  # the same however the header, the date and the decimal mark are spelled
            timeless = filled.keys() - {roles.get("time"), roles.get("clock")}
            id_ = self._ids.identify(
                _utc(when), sorted((plain(name), filled[name].replace(",", ".")) for name in timeless)
            )
        speaker = _speaker(values)
        yield Item(
            id=id_,
            former_id=text_id if text_id != id_ else None,
            text=_text(filled, roles, others, when),
            thread=f"table:{values.get('thread') or table}",
            time=when,
            speaker=speaker,
            aliases=(speaker,),
            trust=_ROLES.get(speaker),
        )


def _text(filled: Cells, roles: Mapping[str, str], others: Cells, when: datetime | None) -> str:
    """A message comes first, as it was said. Any other row is its columns, with the date in one spelling."""
    said = filled.get(roles.get("text", ""))
    if said and (not others or ("speaker" in roles and plain(roles["text"]) not in REMARK_COLUMNS)):
        return "\n".join([said, *_lines(others)])
    if when:
        has_clock = "clock" not in roles and (when.time() != time() or when.tzinfo)
        filled = {**filled, roles["time"]: when.isoformat(" ") if has_clock else when.date().isoformat()}
    return "\n".join(_lines(filled))


def _lines(cells: Cells) -> list[str]:
    return [f"{' '.join(name.split())}: {value}" for name, value in cells.items()]


def _speaker_warning(columns: Columns, sample: list[Cells]) -> Found:
    """Say so where a table of messages may have its speakers in a column of unusual name."""
    names = {name: None for cells in sample for name in cells}
    roles = columns.among(names)
    has_messages = "text" in roles and plain(roles["text"]) not in REMARK_COLUMNS
    if has_messages and "speaker" not in roles and (unread := tuple(n for n in names if n not in roles.values())):
        yield FileWarning("no column was read as the speaker. If there is one", Advice("speaker_column", unread))


def _sound(rows: Rows) -> Iterator[Row]:
    return (row for row in rows() if not isinstance(row, Skipped))


def _written_time(roles: Mapping[str, str], cells: Cells) -> str:
    date = cells[roles["time"]].strip() if "time" in roles else ""
    return f"{date} {cells[roles['clock']].strip()}" if _is_clock(roles, cells) else date


def _is_clock(roles: Mapping[str, str], cells: Cells) -> bool:
    """Whether the row has a time of day to add to its date. A column named "Time" may also hold how long it took."""
    date = cells[roles["time"]] if "clock" in roles else ""
    return _has_digits(date) and ":" not in date and bool(_CLOCK.match(cells[roles["clock"]].strip()))


def _has_digits(text: str) -> bool:
    return any(map(str.isdigit, text))


def _speaker(values: Mapping[str, str]) -> str:
    speaker = values.get("speaker", "")
    return speaker.lower() if speaker.lower() in _ROLES else speaker


def _utc(when: datetime | None) -> datetime | None:
    return when.astimezone(UTC) if when and when.tzinfo else when
