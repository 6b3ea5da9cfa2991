"""Works out the format of each file, and reads it."""

import re

from wakeful.cognition.types.errors import InvalidInput
from wakeful.memory.importers.files import File
from wakeful.memory.importers.formats import formats
from wakeful.memory.importers.items import Found, fault, guarded, left_out
from wakeful.memory.importers.options import Options
from wakeful.memory.importers.report import Skip

_SAVE_AS = {
    **dict.fromkeys((".xls", ".xlsx", ".ods", ".numbers"), "save it as CSV"),
    **dict.fromkeys((".doc", ".odt", ".rtf", ".pages"), "save it as DOCX"),
    **dict.fromkeys((".gz", ".tgz", ".tar", ".7z", ".rar"), "unpack it"),
}
_EXPORT_INDEXES = ("conversations.json", "conversations-000.json", "channels.json")
_EXPORT_EXTRAS = re.compile(
    r"chat\.html|(users?|user_settings|message_feedback|model_comparisons|shared_conversations|export_manifest|sora"
    r"|projects|memories|channels|groups|dms|mpims|integration_logs|canvases|lists|file_conversations)\.json"
)


class FileReader:
    def __init__(self, options: Options) -> None:
        self._options = options
        self._formats = formats()
        if options.format not in (None, *self._formats):
            raise InvalidInput(f"The format must be one of {', '.join(self._formats)}.")

    def read(self, file: File) -> tuple[str | None, Found]:
        """The name of the file's format, and its contents. If there are none, a skip says why."""
        try:
            known = self._detect(file)
        except Exception as error:  # noqa: BLE001 - a boundary: detection may have to unpack the start of the file
            known = fault("", error)
        if isinstance(known, Skip):
            return None, iter([known])
        return known, _or_empty(guarded("", self._formats[known].read(file, self._options)))

    def _detect(self, file: File) -> str | Skip:
        if not file.size:
            return left_out("", "it is empty")
        if _EXPORT_EXTRAS.fullmatch(file.path.name.lower()) and any(map(file.near, _EXPORT_INDEXES)):
            return left_out("", "it comes with an export, but is not where the messages are")
        if self._options.format:
            return self._options.format
        for name, candidate in self._formats.items():
            if file.suffix in candidate.suffixes and candidate.matches(file, self._options):
                return name
        if remedy := _SAVE_AS.get(file.suffix):
            return Skip(place="", reason=f"{file.suffix} files are not read: {remedy}", faulty=True)
        return left_out("", "it is not of a kind that is read (if it is, name the kind with --format)")


def _or_empty(found: Found) -> Found:
    yield next(found, None) or left_out("", "it has nothing in it")
    yield from found
