"""What the readers of documents share. A document is known by its text, so a copy under another name is a repeat."""

import io
import re
from collections.abc import Collection
from datetime import datetime
from zipfile import BadZipFile, ZipFile

from wakeful.memory.importers.archives import UnpackLimit
from wakeful.memory.importers.files import File
from wakeful.memory.importers.items import Found, Item, Unreadable, identify, left_out

DOCUMENT = "document:"
"""What the thread of a document begins with."""
PICTURES = "the pictures in a document are not read"
_UNREAD_PARTS = {
    r"(?<!thumbnail)\.(?:png|jpe?g|gif|bmp|tiff?|emf|wmf|svg|webp)$": PICTURES,
    r"\.(?:mp[34]|m4[av]|wav|mov|wmv)$": "the sound and video in a document are not read",
    r"^(?:word|xl)/charts/": "charts are not read",
    r"^xl/drawings/drawing": "text boxes and shapes on a sheet are not read",
    r"^\w+/diagrams/": "SmartArt diagrams are not read",
    r"^(?:word|xl)/embeddings/|^ppt/embeddings/(?!.*\.xlsx)": "the files that are embedded in a document are not read",
    r"^xl/(?:threaded)?comments|^ppt/comments/": "the comments on cells and slides are not read",
}


def document(file: File, text: str, author: object = None, time: datetime | None = None) -> Item:
    if not text.strip():
        raise Unreadable("it has no text")
    return Item(
        id=document_id(text),
        text=text,
        thread=DOCUMENT + file.path.name,
        time=time if time and 1900 <= time.year <= 9000 else None,
        speaker=author if isinstance(author, str) else None,
    )


def document_id(text: str) -> str:
    return identify("document", *text.split())


def addition(file: File, to: Item, title: str, lines: Collection[str]) -> Found:
    """What was written into a document, as a record of its own, since one form may be filled in many times."""
    if lines:
        text = "\n".join([f"{title} {file.path.name}:", *lines])
        yield Item(id=identify("document", to.id, *lines), text=text, thread=to.thread, time=to.time)


def open_package(file: File, kind: str) -> tuple[io.BytesIO, list[str]]:
    """The content of a document that is a ZIP inside, and the names of its parts. `kind` names it in errors."""
    content = io.BytesIO(file.read())
    try:
        with ZipFile(content) as archive:
            UnpackLimit(file.size).spend(archive)
            return content, archive.namelist()
    except BadZipFile as error:
        raise Unreadable(f"it is not {kind}, or it is cut short, or locked with a password") from error


def unread_parts(names: Collection[str]) -> Found:
    """Name what a package shows beside its text."""
    for pattern, reason in _UNREAD_PARTS.items():
        if any(re.search(pattern, name, re.IGNORECASE) for name in names):
            yield left_out("", reason)
