"""Shared by the CSV and JSON readers: finds the text, speaker, time and thread columns, and turns rows into items."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from datetime import UTC

from wakeful.cognition.language.columns import COLUMN_NAMES
from wakeful.cognition.types.trust import ASSISTANT, USER, Trust
from wakeful.memory.importers.files import File
from wakeful.memory.importers.items import FileWarning, Found, Item, MessageIds, Unreadable, guarded
from wakeful.memory.importers.options import DateOrder, Options
from wakeful.memory.importers.report import Skip
from wakeful.memory.importers.times import detect_date_order, read_time

Row = tuple[str, Mapping[str, str]]
"""A row's place, and its cells by their columns' names."""

_TIME_OF_DAY = re.compile(r"\d\d?[:.]\d\d(?!\.\d{4})|\d\d? ?[AaPp]\.?[Mm]|$")
_ROLES: dict[str, Trust] = {USER: "user", ASSISTANT: "agent"}


def _plain(column: str) -> str:
    """One spelling for Created At, created_at and createdAt."""
    return re.sub(r"[\W_]+", "", column.casefold()) or column.strip()


class Columns:
    """Which column holds what: the one that the options name, or else the first with a usual name."""

    def __init__(self, options: Options) -> None:
        named = {role: getattr(options, f"{role}_column") for role in COLUMN_NAMES}
        self._named: dict[str, str] = {role: name for role, name in named.items() if name}
        taken = {role: _plain(name) for role, name in self._named.items()}
        self._wanted = {
            role: [taken[role]] if role in taken else [name for name in usual if name not in taken.values()]
            for role, usual in COLUMN_NAMES.items()
        }

    def among(self, columns: Collection[str]) -> dict[str, list[str]]:
        """The columns of each role that has any. Only a time may take two: a date, and a time of day."""
        written = {_plain(column): column for column in reversed(list(columns))}
        found = {role: [name for name in names if name in written] for role, names in self._wanted.items()}
        return {
            role: [written[name] for name in names[: 2 if names[:2] == ["date", "time"] else 1]]
            for role, names in found.items()
            if names
        }

    def require(self, columns: Collection[str], *roles: str) -> None:
        """Raise unless there are columns for these roles, or by default for the text and all that the options name."""
        found = self.among(columns)
        for role in roles or ("text", *self._named):
            if role not in found:
                wanted = f'named "{self._named[role]}"' if role in self._named else "is known to hold the text"
                raise Unreadable(f"no column {wanted}: choose among {_listed(columns)} with --{role}-column")

    def warnings(self, columns: Collection[str]) -> Iterator[FileWarning]:
        """Say so where a time or a speaker may be in a column that is not read."""
        found = self.among(columns)
        if unread := [name for name in columns if name and not any(name in names for names in found.values())]:
            for role in ("time", "speaker"):
                if role not in found:
                    yield FileWarning(
                        f"no column was read as the {role}; --{role}-column takes one of {_listed(unread)}"
                    )

    def values(self, cells: Mapping[str, str]) -> dict[str, str]:
        found = {role: [cells[name].strip() for name in names] for role, names in self.among(cells).items()}
        if len(time := found.get("time", [])) == 2 and not _TIME_OF_DAY.match(time[1]):
            del time[0]  # the time has its own date
        return {role: " ".join(parts).strip() for role, parts in found.items()}


def items(file: File, options: Options, names: Collection[str], rows: Callable[[], Iterator[Row | Skip]]) -> Found:
    """`rows` is called twice, because the order of day and month must come from the whole file."""
    columns, ids = Columns(options), MessageIds("row")
    if names:
        columns.require(names)
        yield from columns.warnings(names)
    order = options.date_order or detect_date_order(
        (row[0], columns.values(row[1]).get("time", "")) for row in rows() if not isinstance(row, Skip)
    )
    for row in rows():
        if isinstance(row, Skip):
            yield row
        else:
            yield from guarded(row[0], _item(row[1], columns, order, ids, file.path.name))


def _listed(columns: Collection[str]) -> str:
    return ", ".join(filter(None, columns))[:200]


def _item(cells: Mapping[str, str], columns: Columns, order: DateOrder, ids: MessageIds, name: str) -> Found:
    values = columns.values(cells)
    if "text" not in values:
        columns.require(cells, "text")
    if not (text := values["text"]):
        raise Unreadable("it has no text")
    speaker, thread = values.get("speaker", ""), values.get("thread", "")
    time = read_time(values["time"], order) if values.get("time") else None
    if role := _ROLES.get(speaker.lower()):
        speaker = speaker.lower()
    yield Item(
        id=ids.identify(time.astimezone(UTC) if time and time.tzinfo else time, speaker, thread, text),
        text=text,
        thread=f"table:{thread or name}",
        time=time,
        speaker=speaker,
        aliases=(speaker,),
        trust=role,
    )
