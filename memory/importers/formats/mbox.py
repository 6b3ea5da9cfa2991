"""Splits an mbox into its messages. Python's `mailbox` would need a path, which a file in a ZIP has not."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain, pairwise

from wakeful.memory.importers.files import MAX_WHOLE_BYTES, File

_FROM_LINE = re.compile(
    r"From (?:.{0,300}?\s(?P<date>(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? +(?:\w{3} +\d|\d+ \w{3} ).{0,12}\d:\d\d.*))?"
)
_HEADER = re.compile(
    r"(?:From|To|Date|Subject|Received|Return-Path|Delivered-To|Message-ID|MIME-Version|Content-Type|X-[\w-]+):",
    re.IGNORECASE,
)
_ESCAPED = re.compile(r">+From ")
_BOM = codecs.BOM_UTF8.decode("latin-1")


def begins_a_message(line: str, following: str) -> re.Match[str] | None:
    """Some programs leave a text's "From here on" unescaped, so the line must have a date, or a header after it."""
    found = _FROM_LINE.match(line)
    return found if found and (found["date"] or _HEADER.match(following)) else None


def messages(file: File) -> Iterator[tuple[str, bytes]]:
    """Each message's bytes, with the date on its "From" line. A file that begins with none is one message."""
    delivered, source, is_mbox = "", bytearray(), False
    with file.open_text("latin-1") as lines:  # it keeps every byte, since each part names its own charset
        for line, following in pairwise(chain(lines, [""])):
            line = line if source else line.removeprefix(_BOM)
            if (is_mbox or not source or file.suffix != ".eml") and (start := begins_a_message(line, following)):
                if source:
                    yield delivered, bytes(source)
                delivered, source, is_mbox = start["date"] or "", bytearray(), True
            elif (source or line.strip()) and len(source) <= MAX_WHOLE_BYTES:
                source += (line[1:] if is_mbox and _ESCAPED.match(line) else line).encode("latin-1")
    if source:
        yield delivered, bytes(source)
