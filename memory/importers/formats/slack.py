"""Slack's export: a folder for each channel, and in it a file for each day."""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any, TypeVar

from pydantic import Field, ValidationError

from wakeful.memory.importers.advice import Advice
from wakeful.memory.importers.files import File
from wakeful.memory.importers.formats.json_stream import ExportModel, elements, keys_in
from wakeful.memory.importers.items import Found, Item, Unreadable, each, identify, left_out, media_left_out
from wakeful.memory.importers.options import Options
from wakeful.memory.importers.times import read_time

_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_DIRECT = re.compile(r"D[A-Z0-9]{8,}|mpdm-.*")
_NOTICE = re.compile(r"(channel|group)_(join|leave|archive|unarchive)|bot_(add|remove)|(un)?pinned_item|tombstone")
_REFERENCE = re.compile(r"<(?:(?P<sign>[@#!])|(?=\w+:))(?P<target>[^<>|]+)(?:\|(?P<label>[^<>]*))?>")
Entry = TypeVar("Entry", bound=ExportModel)


class _Profile(ExportModel):
    real_name: str = ""
    display_name: str = ""
    email: str = ""
    name: str = ""


class _User(ExportModel):
    id: str
    name: str = ""
    real_name: str = ""
    profile: _Profile = _Profile()

    @property
    def names(self) -> tuple[str, ...]:
        """All that they go by, the fullest first."""
        profile = self.profile
        known = self.real_name, profile.real_name, profile.display_name, self.name, profile.email, self.id
        return tuple(filter(None, known))


class _Channel(ExportModel):
    id: str
    name: str = ""


class _Attachment(ExportModel):
    title: str = ""
    text: str = ""
    fallback: str = ""


class _Message(ExportModel):
    ts: str
    thread_ts: str | None = None
    subtype: str = ""
    text: str = ""
    user: str = ""
    user_profile: _Profile = _Profile()
    username: str = ""
    bot_id: str = ""
    bot_profile: _Profile = _Profile()
    attachments: list[_Attachment] = Field([])
    files: list[Any] = Field([])
    blocks: list[Any] = Field([])
    reactions: list[Any] = Field([])


@dataclass(frozen=True)
class _Workspace:
    users: dict[str, _User]
    channels: dict[str, _Channel]
    """By id and by name, either of which may name a folder."""
    direct: set[str]


def matches(file: File, options: Options) -> bool:
    return bool(_DAY.fullmatch(file.path.stem) and ("ts" in keys_in(file, options) or file.near("../channels.json")))


class Reader:
    """It keeps each export's lists of users and channels, which every day's file needs."""

    def __init__(self) -> None:
        self._workspaces: dict[PurePosixPath, _Workspace] = {}

    def read(self, file: File, options: Options) -> Found:
        root = file.path.parent.parent
        if root not in self._workspaces:
            self._workspaces[root] = _workspace(file, options.encoding)
        workspace = self._workspaces[root]
        if (file.folder in workspace.direct or _DIRECT.fullmatch(file.folder)) and not options.direct_messages:
            yield left_out("", "it has direct messages, which are read only on request", Advice("direct_messages"))
            return
        channel = workspace.channels.get(file.folder) or _Channel(id=file.folder)
        messages = elements(file, options.encoding, "messages")
        yield from each("message", messages, lambda given, place: _message(given, place, channel, workspace))


def _workspace(day: File, encoding: str) -> _Workspace:
    def listed(kind: type[Entry], *names: str) -> Iterator[Entry]:
        for name in names:
            try:
                for entry in elements(file, encoding, name) if (file := day.near(f"../{name}.json")) else ():
                    with suppress(ValidationError):  # nothing can refer to an entry that has no id
                        yield kind.model_validate(entry)
            except Unreadable as error:
                raise Unreadable(f"the export's {name}.json is needed, but {error}") from error

    direct = list(listed(_Channel, "dms", "mpims"))
    channels = [*listed(_Channel, "channels", "groups"), *direct]
    return _Workspace(
        users={user.id: user for user in listed(_User, "users")},
        channels={key: channel for channel in channels for key in (channel.id, channel.name)},
        direct={key for channel in direct for key in (channel.id, channel.name)},
    )


def _message(given: object, place: str, channel: _Channel, workspace: _Workspace) -> Found:
    message = _Message.model_validate(given)
    if _NOTICE.fullmatch(message.subtype):
        yield left_out(place, "it is a notice, such as of a join or a leave")
        return
    # Bots put much of what they say in attachments. A person's attachments are previews of others' words.
    attached = [part for each in message.attachments for part in (each.title, each.text or each.fallback) if part]
    is_preview = bool(message.user and not message.bot_id and message.text.strip())
    # An app writes in blocks, and its `text` is only for the notification. A person's blocks repeat their text.
    laid_out = [part for part in _texts(message.blocks) if part not in message.text] * (not is_preview)
    if not (text := "\n".join([message.text, *laid_out, *(() if is_preview else attached)]).strip()):
        yield left_out(place, "it has no text")
        return
    if message.reactions:
        yield left_out(place, "the reactions to a message are not read")
    if message.files:
        yield media_left_out(place)
    if attached and is_preview:
        yield left_out(place, "the preview of a page or a shared message is not read")
    stranger = _User(
        id=message.user or message.bot_id,
        name=message.username or message.bot_profile.name,
        profile=message.user_profile,
    )
    user = workspace.users.get(message.user, stranger)
    # A bot may post under any name, and what is attached may be anyone's words.
    is_own = message.user and (is_preview or not attached)
    yield Item(
        id=identify("slack", channel.id, message.ts),
        text=html.unescape(_REFERENCE.sub(lambda reference: _resolved(reference, workspace), text)),
        thread="/".join(filter(None, [f"slack:{channel.name or channel.id}", message.thread_ts])),
        time=read_time(message.ts, "ymd"),
        speaker=next(iter(user.names), None),
        aliases=user.names if is_own else (),
    )


def _texts(block: object) -> Iterator[str]:
    if isinstance(block, dict) and isinstance(block.get("text"), str):
        yield block["text"]
    elif isinstance(block, dict | list):
        for inner in block.values() if isinstance(block, dict) else block:
            yield from _texts(inner)


def _resolved(reference: re.Match[str], workspace: _Workspace) -> str:
    target, label = reference["target"], reference["label"]
    match reference["sign"]:
        case "@":
            return "@" + (workspace.users[target].names[0] if target in workspace.users else label or target)
        case "#":
            return "#" + (label or (workspace.channels[target].name if target in workspace.channels else target))
        case "!":
            return label or f"@{target}"
        case _:
            return f"{label} ({target})" if label and not target.endswith(label) else label or target
