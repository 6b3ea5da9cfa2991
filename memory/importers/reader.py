"""Works out the format of each file, and reads it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from wakeful.cognition.types.errors import InvalidInput
from wakeful.memory.importers.archives import unpacked_size
from wakeful.memory.importers.files import File
from wakeful.memory.importers.formats import formats
from wakeful.memory.importers.formats.documents import DOCUMENT
from wakeful.memory.importers.items import Found, Item, Skipped, Unreadable, fault, guarded, left_out
from wakeful.memory.importers.kinds import extension_by_content, refusal
from wakeful.memory.importers.options import Options

MAX_DEPTH = 3
"""How many levels of mail attached to mail are read."""
MAX_ATTACHED_BYTES = 20_000_000
"""The most that an attached document may unpack to. It is low because anyone can send mail to a mailbox sensor."""
_EXPORT_INDEXES = ("conversations.json", "conversations-000.json", "channels.json")
_EXPORT_EXTRAS = re.compile(
    r"chat\.html|(users?|user_settings|message_feedback|model_comparisons|\w+_conversations|export_manifest|sora|ads"
    r"|library_files|group_chats|shopping|projects|memories|channels|groups|dms|mpims|integration_logs|canvases|lists"
    r"|huddle_transcripts|org_users)\.json"
)
_ASSET_NAMES = "conversation_asset_file_names.json"


class FileReader:
    """`depth` is the number of mails that the files are attached to."""

    def __init__(self, options: Options, depth: int = 0) -> None:
        self._options = options
        self._depth = depth
        self._formats = formats(self.read_attached)
        if options.format not in (None, *self._formats):
            raise InvalidInput(f"The format must be one of {', '.join(self._formats)}.")

    def read(self, file: File) -> tuple[str | None, Found]:
        """The name of the file's format, and its contents. If there are none, a skip says why."""
        try:
            known = self._detect(file)
            if isinstance(known, str) and self._formats[known].is_text:
                file.require_text(self._options.encoding)
        except Exception as error:  # noqa: BLE001 - a boundary: detection may have to unpack the start of the file
            known = fault("", error)
        if isinstance(known, Skipped):
            return None, iter([known])
        return known, _or_empty(guarded("", self._formats[known].read(file, self._options)))

    def read_attached(self, file: File, encoding: str) -> Found:
        """A file that came with a mail, as at most one item. Of the options, only those about spelling apply to it."""
        if self._depth >= MAX_DEPTH:
            yield left_out("", f"attachments are read {MAX_DEPTH} deep at most")
            return
        if unpacked_size(file) > MAX_ATTACHED_BYTES:
            raise Unreadable(f"it unpacks to over {MAX_ATTACHED_BYTES // 10**6} MB: save it, and import it by itself")
        options = Options(encoding=encoding, date_order=self._options.date_order, zone=self._options.zone)
        items = []
        for found in FileReader(options, self._depth + 1).read(file)[1]:
            if isinstance(found, Item):
                items.append(found)
            else:
                applies = found.advice and found.advice.option in ("date_order", "encoding")
                yield found if applies else replace(found, advice=None)
        if items:
            yield replace(items[0], text=joined(items))

    def _detect(self, file: File) -> str | Skipped:
        if not file.size:
            return left_out("", "it is empty")
        name = file.path.name.lower()
        if name == _ASSET_NAMES or (_EXPORT_EXTRAS.fullmatch(name) and any(map(file.near, _EXPORT_INDEXES))):
            return left_out("", "it comes with an export, but is not where the messages are")
        if self._options.format:
            return self._options.format
        # A name may be missing or wrong. But a locked Office file looks like an old one, and any may look like a ZIP.
        by_content = extension_by_content(file)
        for suffix in (f".{by_content}", file.suffix) if by_content else (file.suffix,):
            for kind, candidate in self._formats.items():
                fits = suffix in candidate.suffixes and not (by_content and candidate.is_text)
                if fits and candidate.matches(file, self._options):
                    return kind
        return refusal(file, by_content)


def joined(items: Sequence[Item]) -> str:
    """A file's items as one text. Unless it is a document, each keeps its speaker and its time."""
    texts = []
    for item in items:
        label = ", ".join(filter(None, [item.speaker, f"{item.time:%Y-%m-%d %H:%M}" if item.time else None]))
        texts.append(f"[{label}] {item.text}" if label and not item.thread.startswith(DOCUMENT) else item.text)
    return "\n\n".join(texts)


def _or_empty(found: Found) -> Found:
    yield next(found, None) or left_out("", "it has nothing in it")
    yield from found
