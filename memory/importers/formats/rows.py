"""Turns the rows of a table, from CSV, Excel or JSON, into items that keep every column."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime, time
from itertools import islice

from wakeful.cognition.types.trust import ASSISTANT, USER, Trust
from wakeful.memory.importers.advice import Advice
from wakeful.memory.importers.formats.columns import Columns, plain
from wakeful.memory.importers.formats.row_dates import CLOCK, Cells, Dating, has_clock, settle_dating
from wakeful.memory.importers.items import FileWarning, Found, Item, MessageIds, Skipped, Unreadable, excerpt, guarded
from wakeful.memory.importers.options import DateOrder, Options
from wakeful.memory.importers.times import has_numeric_date, read_time, with_full_year

Row = tuple[str, Cells]
"""A row's place, and its cells by their columns' names."""
Rows = Callable[[], Iterator[Row | Skipped]]
"""It is called more than once, because the order of day and month must come from the whole table."""

SAMPLE_ROWS = 200
_NAME = re.compile(r"(?!(?i:true|false)$)[^\W\d][\w .'’@-]{0,60}")
_ROLES: dict[str, Trust] = {USER: "user", ASSISTANT: "agent"}


class TextIds:
    """The id of a row that has a text column, from its time, speaker, thread and text alone.

    Release 0086772 stored no more of a row than that. So this must not change, or a repeat would double those records.
    """

    def __init__(self, options: Options) -> None:
        self._columns = Columns.of(options, more_speakers=())
        self._ids = MessageIds("row")

    def identify(self, cells: Cells, order: DateOrder) -> tuple[str | None, datetime | None]:
        """The id, if the row has one, and the time that went into it."""
        found = self._columns.among(cells)
        values = {role: cells[name].strip() for role, name in found.items()}
        written = values.get("time", "")
        if "clock" in found and (plain(found["time"]), plain(found["clock"])) == ("date", "time"):
            clock = values["clock"]
            written = f"{written} {clock}" if not clock or CLOCK.match(clock) else clock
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
        dating = settle_dating(columns, sample, lambda: _sound(rows), self._options.date_order)
        yield from dating.warnings
        yield from _speaker_warning(dating.columns, sample)
        undated: list[str] = []
        for row in rows():
            if isinstance(row, Skipped):
                yield row
                continue
            place, cells = row
            for found in guarded(place, self._item(cells, dating, name)):
                if isinstance(found, Item) and not found.time and (written := dating.written(cells)):
                    undated.append(f"{excerpt(written)} in {place}")
                yield found
        if undated:
            yield FileWarning(f"rows with no single date, such as {undated[0]}, take the file's time: {len(undated):,}")

    def _item(self, cells: Cells, dating: Dating, table: str) -> Found:
        text_id, text_time = self._text_ids.identify(cells, dating.order)
        filled = {name: value.strip() for name, value in cells.items() if value.strip()}
        roles, when = _roles_and_time(cells, dating)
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
        speaker, is_message = _speaker(values), dating.columns.has_messages(roles)
        if values.get("text") and (not others or (is_message and "speaker" in roles)):
            text = "\n".join([values["text"], *_lines(others)])
        else:
            text = "\n".join(_lines(filled | _date_cell(roles, when)))
        yield Item(
            id=id_,
            former_id=text_id if text_id != id_ else None,
            text=text,
            thread=f"table:{values.get('thread') or table}",
            time=when,
            speaker=speaker,
            aliases=(speaker,) if speaker else (),
            trust=_ROLES.get(speaker) if is_message else None,
        )


def _roles_and_time(cells: Cells, dating: Dating) -> tuple[dict[str, str], datetime | None]:
    """The columns that have a role in this row."""
    columns = dating.columns
    roles, written, when = columns.among(cells), dating.written(cells), None
    is_data = "text" not in roles or not (columns.has_messages(roles) or len(cells) == len(roles))
    if is_data and "speaker" not in columns.named:  # a statement's "Name" is a payee, and "From" may be a town
        roles.pop("speaker", None)
    try:
        when = read_time(with_full_year(written), dating.order) if any(map(str.isdigit, written)) else None
    except Unreadable:
        # Data may have a span or "Q1" for its date. But a date in numbers may only be in another order.
        if not is_data or has_numeric_date(written):
            raise
    if not (when and has_clock(roles, cells)):
        roles.pop("clock", None)
    if not when:
        roles.pop("time", None)
    return roles, when


def _date_cell(roles: Mapping[str, str], when: datetime | None) -> dict[str, str]:
    """The date in one spelling, whatever the file's is."""
    if not when:
        return {}
    has_time = "clock" not in roles and (when.time() != time() or when.tzinfo)
    return {roles["time"]: when.isoformat(" ") if has_time else when.date().isoformat()}


def _lines(cells: Cells) -> list[str]:
    return [f"{' '.join(name.split())}: {value}" for name, value in cells.items()]


def _speaker_warning(columns: Columns, sample: list[Cells]) -> Found:
    """Say so where a table of messages may have its speakers in a column of unusual name."""
    names = {name: None for cells in sample for name in cells}
    roles = columns.among(names)
    if columns.has_messages(roles) and "speaker" not in roles:
        unread = [name for name in names if name not in roles.values()]
        if likely := tuple(name for name in unread if all(_NAME.fullmatch(cells.get(name, "")) for cells in sample)):
            yield FileWarning("no column was read as the speaker. If there is one", Advice("speaker_column", likely))


def _sound(rows: Rows) -> Iterator[Row]:
    return (row for row in rows() if not isinstance(row, Skipped))


def _speaker(values: Mapping[str, str]) -> str:
    speaker = values.get("speaker", "")
    return speaker.lower() if speaker.lower() in _ROLES else speaker


def _utc(when: datetime | None) -> datetime | None:
    return when.astimezone(UTC) if when and when.tzinfo else when
