"""Claude's export."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Any

from pydantic import Field, ValidationError

from wakeful.cognition.types.trust import ASSISTANT, USER, Trust
from wakeful.memory.importers.files import File
from wakeful.memory.importers.formats.branches import ABANDONED, branch
from wakeful.memory.importers.formats.json_stream import ExportModel, Role, Time, elements, keys_in
from wakeful.memory.importers.items import Found, Item, Unreadable, each, guarded, identify, left_out, media_left_out
from wakeful.memory.importers.options import Options

_SENDERS: dict[str, tuple[str, Trust]] = {"human": (USER, "user"), "assistant": (ASSISTANT, "agent")}


class _Block(ExportModel):
    type: str = "text"
    text: str = ""


class _Attachment(ExportModel):
    file_name: str = ""
    extracted_content: str = ""


class _Message(ExportModel):
    uuid: str | None = None
    sender: Role
    text: str = ""
    content: list[_Block] = Field([])
    created_at: Time = None
    attachments: list[_Attachment] = Field([])
    files: list[Any] = Field([])

    @property
    def said(self) -> str:
        """`text` repeats the blocks, reasoning included, so it counts only where they have nothing to say."""
        if blocks := [block.text for block in self.content if block.type == "text" and block.text.strip()]:
            return "\n\n".join(blocks)
        return "" if any(block.type == "thinking" for block in self.content) else self.text


class _Link(ExportModel):
    uuid: str | None = None
    parent_message_uuid: str | None = None
    created_at: Time = None


class _Conversation(ExportModel):
    uuid: str | None = None
    name: str = ""
    created_at: Time = None
    current_leaf_message_uuid: str | None = None
    chat_messages: list[Any] = Field([])


def matches(file: File, options: Options) -> bool:
    return "chat_messages" in keys_in(file, options)


def read(file: File, options: Options) -> Found:
    yield from each("conversation", elements(file, options.encoding, "conversations"), _conversation)


def _conversation(given: object, place: str) -> Found:
    conversation = _Conversation.model_validate(given)
    if not conversation.chat_messages:
        raise Unreadable("it has no messages")
    id_ = conversation.uuid or identify("claude", conversation.created_at, conversation.chat_messages[0])
    thread, time = f"claude:{conversation.name[:200] or 'Untitled'} ({id_[-8:]})", conversation.created_at
    abandoned = _abandoned(conversation)
    for number, message in enumerate(conversation.chat_messages, 1):
        here = f"{place}, message {number}"
        if number in abandoned:
            yield left_out(here, ABANDONED)
            continue
        for found in guarded(here, _message(message, here, (id_, number), thread, time)):
            time = found.time if isinstance(found, Item) else time
            yield found


def _abandoned(conversation: _Conversation) -> set[int]:
    """The numbers of the messages off the last branch. An older export names no parents, and has one branch."""
    links = {}
    for number, message in enumerate(conversation.chat_messages, 1):
        with suppress(ValidationError):  # reading the message reports it
            links[number] = _Link.model_validate(message)
    root = next(iter(links.values()), _Link()).parent_message_uuid
    known = {root, *(link.uuid for link in links.values())} - {None}
    parents: dict[str, str | None] = {}
    for link in links.values():
        if link.uuid:  # an edit of the first message has its parent. One whose parent is missing follows the one before
            has_parent = link.parent_message_uuid in known
            parents[link.uuid] = link.parent_message_uuid if has_parent else next(reversed(parents), None)
    times = {link.uuid: link.created_at for link in links.values() if link.uuid}
    last = set(branch(parents, times, conversation.current_leaf_message_uuid))
    return {number for number, link in links.items() if link.uuid and link.uuid not in last}


def _message(given: object, place: str, position: tuple[str, int], thread: str, before: datetime | None) -> Found:
    message = _Message.model_validate(given)
    if message.sender not in _SENDERS:
        raise Unreadable(f'its sender is "{message.sender}", not human or assistant')
    (speaker, trust), (conversation, number) = _SENDERS[message.sender], position
    id_ = identify("claude", conversation, message.uuid or number)
    item = Item(
        id=id_, text=message.said, thread=thread, time=message.created_at or before, speaker=speaker, trust=trust
    )
    yield item if item.text.strip() else left_out(place, "it has no text")
    if item.text.strip() and any(block.type != "text" for block in message.content):
        yield left_out(place, "the reasoning, tool calls or artifacts beside the text are not read")
    if item.text.strip() and len(message.files) > len(message.attachments):  # an attachment is listed as a file too
        yield media_left_out(place)
    for count, attachment in enumerate(message.attachments, 1):
        if attachment.extracted_content.strip():
            text = f"{attachment.file_name}\n\n{attachment.extracted_content}"
            yield replace(item, id=identify("claude", id_, count), text=text, speaker=None, trust="untrusted")
        else:
            yield left_out(f"{place}, attachment {count}", "it has no text")
