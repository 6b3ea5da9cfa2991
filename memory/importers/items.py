"""What a format's reader yields (items, skips and warnings), and helpers for errors and ids."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar

from wakeful.cognition.types.errors import explain
from wakeful.cognition.types.limits import storable
from wakeful.cognition.types.trust import Trust
from wakeful.memory.db.digests import digest
from wakeful.memory.importers.report import Skip

Entry = TypeVar("Entry")


@dataclass(frozen=True, kw_only=True)
class Item:
    """A message, note or document, before it is a record."""

    id: str
    """The same whenever and from wherever it is imported."""
    text: str
    thread: str
    time: datetime | None
    """With no zone it is in the user's, and with no time at all it takes its file's."""
    speaker: str | None = None
    aliases: tuple[str, ...] = ()
    """The author's names and addresses. If `--me` gives one of them, the item has the user's trust."""
    trust: Trust | None = None
    """Set if the format itself says who wrote it."""
    editable: bool = False
    """It is a note, so it supersedes the earlier version of its file."""


@dataclass(frozen=True)
class FileWarning:
    """A warning about a file that was read all the same."""

    text: str


Found = Iterator[Item | Skip | FileWarning]


class Unreadable(Exception):
    """A file or entry cannot be parsed. The message is shown to the user."""


def left_out(place: str, reason: str) -> Skip:
    """A skip for something that is not imported on purpose."""
    return Skip(place=storable(place), reason=reason, faulty=False)


def media_left_out(place: str) -> Skip:
    """A skip for the attachment of a message whose text is imported."""
    return left_out(place, "a picture or file that came with the text is not read")


def fault(place: str, error: Exception) -> Skip:
    """A skip for something that could not be read."""
    match error:
        case Unreadable():
            reason = str(error)
        case UnicodeError():
            remedy = "name its own. From Windows, that is mostly --encoding cp1252 or --encoding utf-16"
            reason = f"it is not text in the encoding used (UTF-8 by default): {remedy}"
        case OSError(strerror=str(cause)):
            reason = f"it cannot be opened: {cause.lower()}"
        case _:
            reason = f"it is damaged, or not in the expected form ({explain(error, 160)})"
    return Skip(place=place, reason=storable(reason), faulty=True)


def guarded(place: str, found: Found) -> Found:
    """Pass on what a reader yields. If it raises, yield the error as a skip, so that the import goes on."""
    try:
        yield from found
    except Exception as error:  # noqa: BLE001 - a boundary: parsers raise anything at damaged files, and it is reported
        yield fault(place, error)


def each(noun: str, entries: Iterable[Entry], read: Callable[[Entry, str], Found]) -> Found:
    """Read every entry on its own, at a place such as "message 3"."""
    for number, entry in enumerate(entries, 1):
        place = f"{noun} {number}"
        yield from guarded(place, read(entry, place))


def identify(kind: str, *parts: object) -> str:
    """An id that depends on the parts alone, and does not show them."""
    return f"{kind}:{_digest(12, *parts)}"


def _digest(size: int, *parts: object) -> str:
    return digest("\0".join(map(str, parts)), size)


class MessageIds:
    """Makes ids for messages that have none. Identical messages are told apart by their order in the file."""

    def __init__(self, kind: str) -> None:
        self._kind = kind
        self._seen: Counter[str] = Counter()

    def identify(self, time: datetime | None, *parts: object) -> str:
        """One day's ids begin alike. Scattered ones would make each batch rewrite most of the index of ids."""
        alike = _digest(12, time, *parts)
        self._seen[alike] += 1
        return f"{self._kind}:{_digest(2, time and time.date())}{_digest(10, alike, self._seen[alike])}"
