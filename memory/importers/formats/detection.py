"""Tells a file's format by its name, its neighbours and its beginning."""

import re

from wakeful.memory.importers.files import File
from wakeful.memory.importers.formats import mail, slack, whatsapp
from wakeful.memory.importers.items import left_out
from wakeful.memory.importers.options import Format, Options
from wakeful.memory.importers.report import Skip

_BY_SUFFIX: dict[str, Format] = {
    ".csv": "csv",
    ".docx": "docx",
    ".eml": "mail",
    ".htm": "html",
    ".html": "html",
    ".markdown": "notes",
    ".mbox": "mail",
    ".md": "notes",
    ".pdf": "pdf",
    ".tsv": "csv",
    ".xhtml": "html",
}
_BY_CONTENT = (".json", ".jsonl", ".ndjson", ".log", ".txt", "")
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


def recognise(file: File, options: Options) -> Format | Skip:
    name, suffix = file.path.name.lower(), file.path.suffix.lower()
    if not file.size:
        return left_out("", "it is empty")
    if _EXPORT_EXTRAS.fullmatch(name) and any(map(file.near, _EXPORT_INDEXES)):
        return left_out("", "it comes with an export, but is not where the messages are")
    if known := options.format or _BY_SUFFIX.get(suffix):
        return known
    if suffix in _BY_CONTENT and (known := _by_content(file, suffix, file.head(options.encoding))):
        return known
    if remedy := _SAVE_AS.get(suffix):
        return Skip(place="", reason=f"{suffix} files are not read: {remedy}", faulty=True)
    return left_out("", "it is not of a kind that is read (if it is, name the kind with --format)")


def _by_content(file: File, suffix: str, head: str) -> Format | None:
    if suffix == ".json":
        return _kind_of_json(file, head)
    if suffix in (".jsonl", ".ndjson"):
        return "json" if re.match(r"\[\s*\{", head) else "jsonl"
    if mail.SEPARATOR.match(head):
        return "mail"
    if suffix == ".txt":
        return "whatsapp" if whatsapp.is_chat(file, head) else "notes"
    return "jsonl" if head.startswith("{") else None


def _kind_of_json(file: File, head: str) -> Format:
    def has(key: str) -> bool:
        return bool(re.search(rf'(?<!\\)"{key}"\s*:', head))

    if has("chat_messages"):
        return "claude"
    if (has("mapping") and has("parent")) or has("current_node") or file.path.name.startswith("conversations"):
        return "chatgpt"
    if slack.DAY.fullmatch(file.path.stem) and (has("ts") or file.near("../channels.json")):
        return "slack"
    return "jsonl" if re.match(r"\{.*\}\s*[\r\n]\s*(\{|$)", head) else "json"
