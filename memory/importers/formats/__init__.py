"""A module for each format. Its reader takes a file and the options, and yields items, skips and warnings.

To add a format, write its module and give it a line in `formats()`. A test then asks for its name in the help
of `wakeful import`, which cannot import the readers and still start quickly.
"""

from collections.abc import Callable
from dataclasses import dataclass

from wakeful.memory.importers.files import File
from wakeful.memory.importers.formats import chatgpt, claude, documents, json_rows, mail, notes, slack, tables, whatsapp
from wakeful.memory.importers.items import Found
from wakeful.memory.importers.options import Options


@dataclass(frozen=True)
class Format:
    read: Callable[[File, Options], Found]
    suffixes: tuple[str, ...]
    matches: Callable[[File, Options], bool] = lambda *_: True
    """Tells it from other formats with the same suffix."""


def formats() -> dict[str, Format]:
    """A file is of the first format that fits it. Each import gets its own readers, as Slack's has a cache."""
    return {
        "claude": Format(claude.read, (".json",), claude.matches),
        "chatgpt": Format(chatgpt.read, (".json",), chatgpt.matches),
        "slack": Format(slack.Reader().read, (".json",), slack.matches),
        "mail": Format(mail.read, (".eml", ".mbox", ".txt", ".log", ""), mail.matches),
        "whatsapp": Format(whatsapp.read, (".txt",), whatsapp.matches),
        "notes": Format(notes.read, (".md", ".markdown", ".txt")),
        "pdf": Format(documents.read_pdf, (".pdf",)),
        "docx": Format(documents.read_docx, (".docx",)),
        "html": Format(documents.read_html, (".html", ".htm", ".xhtml")),
        "csv": Format(tables.read, (".csv", ".tsv")),
        "jsonl": Format(json_rows.read_lines, (".jsonl", ".ndjson", ".json", ".log", ""), json_rows.is_lines),
        "json": Format(json_rows.read_array, (".json", ".jsonl", ".ndjson")),
    }
