"""One module for each format. A reader takes a file and the options, and yields items and skips."""

from collections.abc import Callable

from wakeful.memory.importers.files import File
from wakeful.memory.importers.formats import chatgpt, claude, documents, mail, notes, slack, tables, whatsapp
from wakeful.memory.importers.formats import json_rows as logs
from wakeful.memory.importers.formats.detection import recognise
from wakeful.memory.importers.items import Found, fault, guarded, left_out
from wakeful.memory.importers.options import Format, Options
from wakeful.memory.importers.report import Skip


class Formats:
    """The readers of one import."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._readers: dict[Format, Callable[[File, Options], Found]] = {
            "chatgpt": chatgpt.read,
            "claude": claude.read,
            "slack": slack.Reader().read,
            "whatsapp": whatsapp.read,
            "mail": mail.read,
            "notes": notes.read,
            "pdf": documents.read_pdf,
            "docx": documents.read_docx,
            "html": documents.read_html,
            "csv": tables.read,
            "jsonl": logs.read_lines,
            "json": logs.read_array,
        }

    def read(self, file: File) -> tuple[Format | None, Found]:
        """The file's format, and what is in it, which is at least a skip that says why there is nothing."""
        try:
            known = recognise(file, self._options)
        except Exception as error:  # noqa: BLE001 - a boundary: knowing a file may take unpacking its beginning
            known = fault("", error)
        if isinstance(known, Skip):
            return None, iter([known])
        return known, _or_empty(guarded("", self._readers[known](file, self._options)))


def _or_empty(found: Found) -> Found:
    yield next(found, None) or left_out("", "it has nothing in it")
    yield from found
