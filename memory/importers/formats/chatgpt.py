"""ChatGPT's export. A conversation is a tree, of which the user last saw one branch."""

import re
from datetime import datetime
from typing import Any

from pydantic import AliasChoices, AliasPath, Field

from wakeful.cognition.types.trust import ASSISTANT, USER, Trust
from wakeful.memory.importers.files import File
from wakeful.memory.importers.formats.branches import ABANDONED, branch
from wakeful.memory.importers.formats.json_stream import ExportModel, Role, Time, elements, keys_in
from wakeful.memory.importers.items import Found, Item, Unreadable, each, guarded, identify, left_out, media_left_out
from wakeful.memory.importers.options import Options

_TRUST: dict[str, Trust] = {USER: "user", ASSISTANT: "agent"}
_WEB = ("tether_quote", "sonic_webpage")
_SKIPPED_CONTENT = {
    "thoughts": "it is the model's reasoning",
    "reasoning_recap": "it is the model's reasoning",
    "user_editable_context": "it is a copy of the custom instructions",
    "model_editable_context": "it is a copy of ChatGPT's own memory",
}
# The app draws citations and cards from these marks. Only that of an entity stands for words of the sentence.
_MARK = re.compile('\ue200(?:entity\ue202\\["[^"]*", ?"(?P<name>[^"]*)")?[^\ue200\ue201]*\ue201|【[^【】]*†[^【】]*】')


class _Content(ExportModel):
    content_type: str = "text"
    parts: list[Any] = Field([])
    text: str = ""
    domain: str | None = None


class _Message(ExportModel):
    role: Role = Field("", validation_alias=AliasPath("author", "role"))
    content: _Content = _Content()
    recipient: str = "all"
    hidden: bool | None = Field(None, validation_alias=AliasPath("metadata", "is_visually_hidden_from_conversation"))
    attachments: Any = Field(None, validation_alias=AliasPath("metadata", "attachments"))


class _Node(ExportModel):
    parent: str | None = None
    message: Any = None
    time: Time = Field(None, validation_alias=AliasPath("message", "create_time"))


class _Conversation(ExportModel):
    id: str | None = Field(None, validation_alias=AliasChoices("conversation_id", "id"))
    title: str = ""
    create_time: Time = None
    mapping: dict[str, _Node | None] = Field({})
    current_node: str | None = None
    is_do_not_remember: bool = False


def matches(file: File, options: Options) -> bool:
    keys = keys_in(file, options)
    is_named_so = file.path.name.startswith("conversations") and (not keys or keys & {"mapping", "create_time"})
    return {"mapping", "parent"} <= keys or "current_node" in keys or bool(is_named_so)


def read(file: File, options: Options) -> Found:
    yield from each("conversation", elements(file, options.encoding, "conversations"), _conversation)


def _conversation(given: object, place: str) -> Found:
    conversation = _Conversation.model_validate(given)
    if conversation.is_do_not_remember:
        yield left_out(place, "it is marked as not to be remembered")
        return
    nodes = {key: node for key, node in conversation.mapping.items() if node}
    parents, times = {key: node.parent for key, node in nodes.items()}, {key: node.time for key, node in nodes.items()}
    last = [key for key in branch(parents, times, conversation.current_node) if nodes[key].message]
    if not last:
        raise Unreadable("it has no messages")
    id_ = conversation.id or identify("chatgpt", conversation.create_time, nodes[last[0]].message)
    thread, time = f"chatgpt:{conversation.title[:200] or 'Untitled'} ({id_[-8:]})", conversation.create_time
    for number, key in enumerate(last, 1):
        here, time = f"{place}, message {number}", nodes[key].time or time
        yield from guarded(here, _message(nodes[key].message, here, identify("chatgpt", id_, key), thread, time))
    for key in sorted(nodes.keys() - last):
        if nodes[key].message:
            yield left_out(f"{place}, node {key}", ABANDONED)


def _message(given: object, place: str, id_: str, thread: str, time: datetime | None) -> Found:
    message = _Message.model_validate(given)
    content = message.content
    if reason := _why_skipped(message):
        yield left_out(place, reason)
        return
    parts = [_words(part) for part in content.parts]
    text = _MARK.sub(lambda mark: mark["name"] or "", "\n".join(filter(None, [*parts, content.text])))
    if not text.strip():
        yield left_out(place, "it has no text")
        return
    if message.attachments or any(map(_is_picture, content.parts)):
        yield media_left_out(place)
    if content.content_type in _WEB:
        yield Item(id=id_, text=text, thread=thread, time=time, speaker=content.domain or "web", trust="untrusted")
    else:
        yield Item(id=id_, text=text, thread=thread, time=time, speaker=message.role, trust=_TRUST[message.role])


def _why_skipped(message: _Message) -> str | None:
    if reason := _SKIPPED_CONTENT.get(message.content.content_type):
        return reason
    if message.hidden or message.role == "system":
        return "it was hidden from the conversation"
    if message.recipient != "all" or not (message.role in _TRUST or message.content.content_type in _WEB):
        return "it is a tool's call or output"
    return None


def _is_picture(part: object) -> bool:
    return isinstance(part, dict) and part.get("content_type") == "image_asset_pointer"


def _words(part: object) -> str:
    """A part is text, or an object, of which only a transcription of speech has words."""
    if isinstance(part, dict) and part.get("content_type") == "audio_transcription":
        part = part.get("text")
    return part if isinstance(part, str) else ""
