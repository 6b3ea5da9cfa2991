"""A module for each format. Its reader takes a file and the options, and yields items, skips and warnings.

To add a format, write its module and give it a line in `formats()`. A test then asks for its name in the help
of `wakeful import`, which cannot import the readers and still start quickly.
"""

from collections.abc import Callable
from dataclasses import dataclass

from wakeful.memory.importers.files import File
from wakeful.memory.importers.formats import (
    books,
    calendars,
    chatgpt,
    claude,
    contacts,
    json_rows,
    mail,
    mem0,
    notes,
    pages,
    pdf,
    sheets,
    slack,
    slides,
    tables,
    telegram,
    whatsapp,
    word,
)
from wakeful.memory.importers.items import Found, left_out
from wakeful.memory.importers.options import Options


@dataclass(frozen=True)
class Format:
    read: Callable[[File, Options], Found]
    suffixes: tuple[str, ...]
    matches: Callable[[File, Options], bool] = lambda *_: True
    """Tells it from other formats with the same suffix."""
    is_text: bool = True
    """It is read in the import's encoding, so a binary file is not of this format, whatever its name."""


def _unread(*_: object) -> Found:
    yield left_out("", "attachments are not read")


def formats(read_attached: mail.ReadAttached = _unread) -> dict[str, Format]:
    """A file is of the first format that fits it. Each import gets its own readers, as Slack's has a cache."""
    return {
        "claude": Format(claude.read, (".json",), claude.matches),
        "chatgpt": Format(chatgpt.read, (".json",), chatgpt.matches),
        "slack": Format(slack.Reader().read, (".json",), slack.matches),
        "telegram": Format(telegram.read, (".json",), telegram.matches),
        "mem0": Format(mem0.read, (".json",), mem0.matches),
        "mail": Format(mail.Reader(read_attached).read, (".eml", ".mbox", ".mbx", ".txt", ".log", ""), mail.matches),
        "whatsapp": Format(whatsapp.read, (".txt",), whatsapp.matches),
        "notes": Format(notes.read, (".md", ".markdown", ".txt")),
        "pdf": Format(pdf.read, (".pdf",), is_text=False),
        "docx": Format(word.read, (".docx",), is_text=False),
        "pptx": Format(slides.read, (".pptx", ".pptm"), is_text=False),
        "epub": Format(books.read, (".epub",), is_text=False),
        "html": Format(pages.read, (".html", ".htm", ".xhtml"), is_text=False),
        "xlsx": Format(sheets.read, (".xlsx", ".xlsm"), is_text=False),
        "csv": Format(tables.read, (".csv", ".tsv")),
        "ics": Format(calendars.read, (".ics", ".ical")),
        "vcf": Format(contacts.read, (".vcf", ".vcard")),
        "jsonl": Format(json_rows.read_lines, (".jsonl", ".ndjson", ".json", ".log", ""), json_rows.is_lines),
        "json": Format(json_rows.read_array, (".json", ".jsonl", ".ndjson")),
    }
