"""Reads the files that come with a message. One that cannot be read is refused before anything is stored."""

import mimetypes
import os
from base64 import b64decode
from collections.abc import Sequence
from pathlib import PurePosixPath

from wakeful.cognition.types.attachments import MAX_ATTACHMENTS, MAX_FILE_BYTES, Attachment
from wakeful.cognition.types.errors import InputTooLarge, InvalidInput
from wakeful.cognition.types.limits import MAX_TEXT_BYTES, storable
from wakeful.memory.folders import is_database_file
from wakeful.memory.importers.files import File
from wakeful.memory.importers.items import FileWarning, Item, Skipped, Unreadable
from wakeful.memory.importers.options import Options
from wakeful.memory.importers.pictures import read_picture
from wakeful.memory.importers.reader import FileReader, joined
from wakeful.memory.maintenance.files import absolute

Paths = Sequence[str | os.PathLike[str]]

_PLAIN_TEXT = (None, "notes", "whatsapp", "csv", "json", "jsonl", "telegram", "mem0")
"""A model reads these best as they stand. None is a kind that no importer knows, such as source code."""


def read_paths(paths: Paths) -> list[Attachment]:
    if isinstance(paths, str) or not isinstance(paths, Sequence):
        raise InvalidInput('Pass the attachments as a list of paths, such as ["photo.jpg"].')
    accept_number(len(paths))
    return [*map(_read_path, paths)]


def accept_number(count: int) -> None:
    if count > MAX_ATTACHMENTS:
        raise InputTooLarge(f"A message may have {MAX_ATTACHMENTS} attachments at most.")


def read_base64(encoded: str, name: str | None, media_type: str | None = None) -> Attachment:
    """`encoded` may be a data URL. A document's kind is told by the suffix of its name, or else by its media type."""
    if encoded.startswith("data:"):
        head, _, encoded = encoded.partition(",")
        media_type = head.removeprefix("data:").partition(";")[0]
    name = name or ("picture" if (media_type or "").startswith("image/") else "file")
    if not PurePosixPath(name).suffix:
        name += mimetypes.guess_extension(media_type or "") or ""
    try:
        data = b64decode("".join(encoded.split()), validate=True)
    except ValueError as error:
        raise InvalidInput(f"Cannot attach {_shown(name)}: its data is not base64.") from error
    return read_bytes(data, name)


def read_bytes(data: bytes, name: str) -> Attachment:
    name = _shown(name)
    if len(data) > MAX_FILE_BYTES:
        raise InputTooLarge(f"Cannot attach {name}: it is over the limit of {MAX_FILE_BYTES // 10**6} MB.")
    try:
        attachment = _as_picture(data, name) or _as_document(data, name)
    except Unreadable as error:
        raise InvalidInput(f"Cannot attach {name}: {error}.") from error
    if len(attachment.text.encode()) > MAX_TEXT_BYTES:
        raise InputTooLarge(f"Cannot attach {name}: its text is over the limit of 1 MB. Import it instead.")
    return attachment


def _read_path(path: str | os.PathLike[str]) -> Attachment:
    if not isinstance(path, str | os.PathLike):
        raise InvalidInput(f"An attachment is the path of a file, not {type(path).__name__}.")
    file, shown = absolute(path), storable(str(path))
    try:
        if not file.is_file():
            raise InvalidInput(f"Cannot attach {shown}: {'it is not a' if file.exists() else 'there is no such'} file.")
        if is_database_file(file):
            raise InvalidInput(f"Cannot attach {shown}: it is a mind's database.")
        with file.open("rb") as stream:
            data = stream.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InvalidInput(f"Cannot attach {shown}: {(error.strerror or 'it cannot be opened').lower()}.") from error
    return read_bytes(data, file.name)


def _shown(name: str) -> str:
    """The name on one line, without its folder. A long one keeps its end, where the suffix is."""
    return " ".join(storable(name).replace("\\", "/").rpartition("/")[2].split())[-120:] or "file"


def _as_picture(data: bytes, name: str) -> Attachment | None:
    if found := read_picture(data):
        picture, frames = found
        warnings = (f"{name} has {frames} frames or pages, and only the first is kept.",) * (frames > 1)
        return Attachment(name=name, text=f"A picture: {name}", picture=picture, warnings=warnings)
    media_type = mimetypes.guess_type(name)[0] or ""
    if data and media_type.startswith("image/") and media_type != "image/svg+xml":
        raise Unreadable("it is damaged, or a kind of picture that is not read: save it as JPEG or PNG")
    return None


def _as_document(data: bytes, name: str) -> Attachment:
    file = File.of(name, data)
    kind, found = FileReader(Options()).read(file)
    parts = list(found) if kind is None or kind not in _PLAIN_TEXT else []
    skips = [part for part in parts if isinstance(part, Skipped)]
    if kind in _PLAIN_TEXT and not any(skip.faulty and not skip.advice for skip in skips):
        return Attachment(name=name, text=_plain_text(file))
    if not (items := [part for part in parts if isinstance(part, Item)]):
        raise Unreadable(skips[0].reason)
    problems = [f"{skip.place}: {skip.reason}" if skip.place else skip.reason for skip in skips]
    problems += [part.text.rstrip(".") for part in parts if isinstance(part, FileWarning)]
    more = f"; and {len(problems) - 3} more" * (len(problems) > 3)
    warnings = (f"Not all of {name} was read ({'; '.join(problems[:3])}{more}).",) * bool(problems)
    return Attachment(name=name, text=storable(joined(items)), warnings=warnings)


def _plain_text(file: File) -> str:
    try:
        text = file.read_text("utf-8-sig")
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise Unreadable("it is not a picture, PDF, Office file, web page, mail or UTF-8 text: save it as one of those")
    if not text.strip():
        raise Unreadable("it is empty")
    return text
