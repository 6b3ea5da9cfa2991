"""The JSON export of Telegram Desktop: one chat, or a whole account."""

from dataclasses import dataclass, field
from itertools import count
from typing import Any

from pydantic import Field

from wakeful.memory.importers.files import File
from wakeful.memory.importers.formats.json_rows import cells_of
from wakeful.memory.importers.formats.json_stream import ExportModel, Role, Time, keys_in, pieces
from wakeful.memory.importers.formats.markup import struck
from wakeful.memory.importers.formats.rows import TextIds
from wakeful.memory.importers.items import Found, Item, guarded, identify, left_out, media_left_out
from wakeful.memory.importers.options import Options

_CHATS = ((), ("chats", "list", "*"), ("left_chats", "list", "*"))
_CONTACT = ("contacts", "list", "*")
_SHARED = ("poll", "place_name", "address", "location_information", "contact_information", "todo_list")
"""What a message may hold in place of a text."""
_NOT_SHOWN = ("closed", "chosen")


class _Span(ExportModel):
    type: str = "plain"
    text: str = ""
    href: str = ""

    @property
    def shown(self) -> str:
        text = struck(self.text) if self.type == "strikethrough" else self.text
        return f"{text} ({self.href})" if self.href else text


class _Message(ExportModel):
    id: str
    type: Role = "message"
    date: Time = None
    date_unixtime: Time = None
    sender: str = Field("", alias="from")
    from_id: str = ""
    forwarded_from: str = ""
    via_bot: str = ""
    text: str | list[str | _Span] = ""
    sticker_emoji: str = ""
    photo: str = ""
    file: str = ""
    reactions: list[Any] = Field([])


class _Person(ExportModel):
    first_name: str = ""
    last_name: str = ""
    phone_number: str = ""
    date: Time = None


@dataclass
class _Chat:
    about: dict[str, str] = field(default_factory=dict)
    """Its name, type and id, which come before its messages."""
    count: int = 0


def matches(file: File, options: Options) -> bool:
    keys = keys_in(file, options)
    is_chat = "messages" in keys and (
        {"from_id", "actor_id", "date_unixtime"} & keys or keys == {"name", "type", "id", "messages"}
    )
    return bool(is_chat or ({"about", "list"} <= keys and {"personal_information", "contacts", "chats"} & keys))


def read(file: File, options: Options) -> Found:
    chat, owner, former_ids, contacts = _Chat(), "", TextIds(options), count(1)
    wanted = [_CONTACT, *((*path, "messages", "*") for path in _CHATS)]
    for path, value in pieces(file, options.encoding, wanted):
        if path[-2:] == ("messages", "*"):
            chat.count += 1
            place = f"{chat.about.get('name', 'chat')[:60]}, message {chat.count}"
            # Release 0086772 read a single chat as a table.
            former = former_ids.identify(dict(cells_of(value)), "ymd")[0] if len(path) == 2 else None
            yield from guarded(place, _message(value, place, chat, owner, former))
        elif path and path[:-1] in _CHATS and path[-1] in ("name", "type", "id"):
            chat = _Chat() if chat.count or path[-1] in chat.about else chat
            chat.about[path[-1]] = str(value or "")
        elif path == _CONTACT:
            yield from guarded(f"contact {next(contacts)}", _contact(value))
        elif value and path[-1:] != ("about",):
            if path == ("personal_information",) and isinstance(value, dict):
                owner = str(value.get("user_id") or "")
            yield left_out(".".join(path), "of a Telegram export, only the chats and contacts are read")


def _message(given: Any, place: str, chat: _Chat, owner: str, former_id: str | None) -> Found:
    message = _Message.model_validate(given)
    if message.type == "service":
        yield left_out(place, "it is a notice, such as of a call or a join")
        return
    parts = message.text if isinstance(message.text, list) else [message.text]
    spans = [_Span(text=part) if isinstance(part, str) else part for part in parts]
    said = "".join(span.shown for span in spans).strip()
    shared = [
        f"{name}: {value}"
        for key in _SHARED
        for name, value in cells_of({key: given.get(key)})
        if value and not name.endswith(_NOT_SHOWN)
    ]
    if not (text := "\n".join([said or message.sticker_emoji, *shared]).strip()):
        yield left_out(place, "it has no text: it is a picture, a file or a recording")
        return
    if said and (message.photo or message.file):
        yield media_left_out(place)
    if message.reactions:
        yield left_out(place, "the reactions to a message are not read")
    is_forwarded = "forwarded_from" in given  # it is null if that account is gone
    is_own = not (is_forwarded or message.via_bot or any(span.type == "blockquote" for span in spans))
    is_owner = bool(owner) and message.from_id.removeprefix("user") == owner
    time, name = message.date_unixtime or message.date, chat.about.get("name") or chat.about.get("type") or "chat"
    yield Item(
        # Each account numbers its private chats' messages for itself, so two people's exports may share a number.
        id=identify("telegram", chat.about.get("id") or name, message.id, message.from_id.removeprefix("user")),
        former_id=former_id,
        text=f"Forwarded from {message.forwarded_from or 'someone'}:\n{text}" if is_forwarded else text,
        thread=f"telegram:{name}",
        time=time,
        speaker=message.sender or message.from_id,
        # Anyone can take any name, so where the export says who its owner is, no name counts.
        aliases=(message.sender, message.from_id) if is_own and (is_owner or not owner) else (),
        trust="untrusted" if not is_own else "user" if is_owner else None,
    )


def _contact(given: object) -> Found:
    person = _Person.model_validate(given)
    text = "\n".join([f"Contact: {person.first_name} {person.last_name}".strip(), f"Phone: {person.phone_number}"])
    yield Item(id=identify("contact", text), text=text, thread="telegram:contacts", time=person.date)
