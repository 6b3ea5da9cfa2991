"""E-books in the EPUB format."""

import re
from zipfile import ZipFile

from wakeful.memory.importers.files import File
from wakeful.memory.importers.formats.documents import document, open_package, unread_parts
from wakeful.memory.importers.items import Found, Unreadable, files_extra
from wakeful.memory.importers.options import Options

_ENCRYPTION = "META-INF/encryption.xml"
_LOCKED_CHAPTER = re.compile(rb"""URI=["'][^"']*\.(?:x?html?|xml)["']""", re.IGNORECASE)
"""A free book may have encrypted fonts."""


def read(file: File, _: Options) -> Found:
    with files_extra():
        from markitdown import StreamInfo
        from markitdown.converters import EpubConverter

    content, parts = open_package(file, "an EPUB book")
    with ZipFile(content) as archive:
        if _ENCRYPTION in parts and _LOCKED_CHAPTER.search(archive.read(_ENCRYPTION)):
            raise Unreadable("it is locked by its seller (DRM), so its text cannot be read")
    converter = EpubConverter()  # type: ignore[no-untyped-call]
    yield document(file, converter.convert(content, StreamInfo(), sup_symbol="^").markdown)
    yield from unread_parts(parts)
