"""Separates what the user typed from what a chat UI added: its own prompts, and the documents that it pastes."""

import re
from dataclasses import dataclass

from wakeful.cognition.language.words import caseless

_LABEL = r"\b(?:title|tags|follow[- ]?up|next questions|search queries)\b"
_THE_CHAT = r"\b(?:this|the|our)(?: above| following| preceding)? (?:conversation|chat)(?: history)?"
_ASKS_FOR_A_LABEL = caseless(
    r"\A(?:[^\n]{0,150}[.:,] )?(?:please )?(?:"
    rf"(?:generate|create|write|provide|suggest)\b[^.\n]{{0,80}}{_LABEL}[^.\n]{{0,80}}{_THE_CHAT}"
    r"(?:[.,:\n]|\Z| in | with | above| below| using)|"
    rf"(?:summari[sz]e|analy[sz]e) {_THE_CHAT} (?:into|in|as|with|and provide)\b"
    rf"[^\n]{{0,150}}(?:\n.{{0,200}}){{0,3}}{_LABEL})|"
    r"\AYou are a title generator\b"
)
_OPEN_WEBUI_TASK = re.compile(
    r"\A### Task:\n.*<chat_history>.*</chat_history>|\AAvailable Tools: .*Your task is to choose|"
    r"\AYour task is to reflect the speaker's likely facial|\AYou have been provided with a set of responses from",
    re.DOTALL,
)
_FILE_LIST = re.compile(r"<attached_files>\n(?:(?!<attached_files>).)*?\n</attached_files>\s*", re.DOTALL)
# Both run to the last closing mark, since a document may hold one too.
_TAGGED = re.compile(r"^<(context|documents?|attachments?)(?: [^>\n]*)?>(?P<text>.*)</\1>", re.DOTALL | re.MULTILINE)
_FENCED = re.compile(r"^Attached document\(s\):\n```md(?P<text>.*)\n```", re.DOTALL | re.MULTILINE)
_NAME = re.compile(r'<source [^<>\n]*?\bname="([^"\n]+)"|\A# "([^"\n]+)"')
_USER_QUERY = re.compile(r"\A\s*<user_query>.*?</user_query>\s*(?=\S)", re.DOTALL)


@dataclass(frozen=True)
class MessageParts:
    own: str
    """What the user wrote."""
    document: str = ""
    name: str = ""
    directions: str = ""
    """What the UI tells the model to do with the document."""
    file_list: str = ""


def is_ui_task_prompt(text: str) -> bool:
    """Whether a UI asks for a title, tags, follow-up questions or the like."""
    if "<source id=" in text and "<chat_history>" not in text.partition("<source id=")[0]:
        return False
    return bool(_OPEN_WEBUI_TASK.search(text.strip()) or _ASKS_FOR_A_LABEL.search(text.strip()[:600]))


def split_message(first: str = "", *others: str) -> MessageParts:
    """Split a message, given as its text parts. Open WebUI pastes the same document at the start of each part."""
    repeated = first[: found.end()] if (found := _TAGGED.search(first)) else ""
    text = "\n".join([first, *(part.removeprefix(repeated) for part in others)])
    if pasted := _TAGGED.search(text) or _FENCED.search(text):
        before, document, after = text[: pasted.start()], pasted["text"].strip(), text[pasted.end() :]
    else:
        before, document, after = "", "", text
    is_a_template = before.startswith("### Task:") or "<source id=" in document
    listed = _FILE_LIST.search(after)
    own = _FILE_LIST.sub("", _USER_QUERY.sub("", after) if is_a_template else before + after, count=1)
    names = dict.fromkeys("".join(found) for found in _NAME.findall(document))
    return MessageParts(
        own=own.strip() if pasted or listed else text,
        document=document,
        name=", ".join(names)[:100] or "pasted document",
        directions=before.strip() if is_a_template else "",
        file_list=listed[0].strip() if listed else "",
    )
