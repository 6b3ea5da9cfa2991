"""What a format's reader yields (items, skips and warnings), and helpers for errors and ids."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Literal, TypeVar

from wakeful.cognition.types.errors import explain
from wakeful.cognition.types.limits import storable
from wakeful.cognition.types.trust import Trust
from wakeful.memory.db.digests import digest
from wakeful.memory.importers.advice import Advice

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
    """The author's names and addresses. If `me` gives one of them, the item has the user's trust."""
    trust: Trust | None = None
    """Set if the format itself says who wrote it."""
    versioned_by: Literal["file", "thread"] | None = None
    """If it can be edited: whether it supersedes the earlier text of its file, as a note does, or of its thread."""
    former_id: str | None = None
    """Its id under an earlier release, which kept less of it. If that id is stored, the item counts as stored."""
    metadata: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Skipped:
    """It becomes a `Skip` in the report, where the advice is worded."""

    place: str
    reason: str
    faulty: bool
    advice: Advice | None = None


@dataclass(frozen=True)
class FileWarning:
    """A warning about a file that was read all the same."""

    text: str
    advice: Advice | None = None


Found = Iterator[Item | Skipped | FileWarning]
ENCODING = Advice("encoding", ("cp1252", "utf-16"), alone=True)
"""What Windows saves, if not UTF-8."""


class Unreadable(Exception):
    """A file or entry cannot be parsed. The message is shown to the user."""

    def __init__(self, reason: str, advice: Advice | None = None) -> None:
        super().__init__(reason)
        self.advice = advice


def left_out(place: str, reason: str, advice: Advice | None = None) -> Skipped:
    """A skip for something that is not imported on purpose."""
    return Skipped(storable(place), storable(reason), faulty=False, advice=advice)


def media_left_out(place: str) -> Skipped:
    """A skip for the attachment of a message whose text is imported."""
    return left_out(place, "a picture or file that came with the text is not read")


def fault(place: str, error: Exception) -> Skipped:
    """A skip for something that could not be read."""
    advice = None
    match error:
        case Unreadable():
            reason, advice = str(error), error.advice
        case UnicodeError():
            reason, advice = "it is not text in the encoding used (UTF-8 by default). If it is from Windows", ENCODING
        case OSError(strerror=str(cause)):
            reason = f"it cannot be opened: {cause.lower()}"
        case _:
            reason = f"it is damaged, or not in the expected form ({explain(error, 160)})"
    return Skipped(storable(place), storable(reason), faulty=True, advice=advice)


def excerpt(text: str, characters: int = 80) -> str:
    """The start of a text in quotes, on one line, to name it in a report."""
    words = " ".join(text[: 10 * characters].split())
    return f'"{words[:characters]}{"…" * (len(words) > characters)}"'


@contextmanager
def files_extra() -> Iterator[None]:
    """Wraps the import of a library that only the `files` extra installs."""
    try:
        yield
    except ImportError as error:
        install = "In Wakeful's folder, run: pip install '.[files]'"
        raise Unreadable(f'this kind of file needs the "files" extra. {install}') from error


def guarded(place: str, found: Found) -> Found:
    """Pass on what a reader yields. If it raises, yield the error as a skip, so that the import goes on."""
    try:
        yield from found
    except Exception as error:  # noqa: BLE001 - a boundary: parsers raise anything at damaged files, and it is reported
        yield fault(place, error)


def within(place: str, remark: Skipped | FileWarning) -> Skipped | FileWarning:
    """Prefix a skip or warning about a sheet or an attachment with its `place` in the outer file."""
    if isinstance(remark, FileWarning):
        return replace(remark, text=f"in {place}, {remark.text}")
    return replace(remark, place=", ".join(filter(None, [place, remark.place])))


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
