"""Reads a Telegram update, and tells the person's own words from those of others."""

from collections.abc import Sequence
from itertools import pairwise

from telegram import CallbackQuery, Chat, Message, MessageEntity, Update

from wakeful.app.channels.base import File, Incoming, Press
from wakeful.cognition.types.attachments import MAX_FILE_BYTES
from wakeful.cognition.types.limits import storable

KINDS = (Update.MESSAGE, Update.EDITED_MESSAGE, Update.CALLBACK_QUERY)
APPROVE, REJECT = "approve", "reject"
EDITED = "I do not read edits. Send it again as a new message."
_QUOTES = [MessageEntity.BLOCKQUOTE, MessageEntity.EXPANDABLE_BLOCKQUOTE]
_UNREAD = {
    "voice": "voice messages",
    "video_note": "video messages",
    "video": "videos",
    "audio": "audio",
    "animation": "animations",
    "sticker": "stickers",
    "location": "locations",
    "contact": "contacts",
    "poll": "polls",
}


def read_update(update: Update, bot: str) -> Incoming | None:
    """The update as an `Incoming`, or None if it is not from a private chat or needs no answer."""
    message = update.effective_message
    if not update.effective_chat or update.effective_chat.type != Chat.PRIVATE:
        return None
    if update.callback_query:
        return _press(update.callback_query)
    if message and update.message:
        return _message(message, bot)
    if message and message.edit_date and _words(message):  # a live location is edited all the time, and has no words
        id_ = f"{bot}:{message.id}:{message.edit_date.timestamp()}"
        return Incoming(id=id_, chat=str(message.chat_id), answer=EDITED)
    return None


def _press(query: CallbackQuery) -> Incoming | None:
    if not query.message or query.message.chat.id != query.from_user.id:
        return None
    choice, _, approval = storable(query.data or "").partition(":")
    known = approval if choice in (APPROVE, REJECT) else ""
    press = Press(approval=known, approves=choice == APPROVE, handle=f"{query.id}:{query.message.message_id}")
    return Incoming(id=f"press:{query.id}", chat=str(query.from_user.id), press=press)


def _message(message: Message, bot: str) -> Incoming:
    known = {"id": f"{bot}:{message.id}", "chat": str(message.chat_id), "time": message.date.timestamp()}
    if refusal := _refusal(message):
        return Incoming(**known, answer=refusal)
    own, others = ("", f"[{origin}]\n{_words(message)}") if (origin := _origin(message)) else _own_and_quoted(message)
    earlier = message.reply_to_message
    return Incoming(
        **known,
        sender=" ".join(filter(None, [message.chat.full_name, message.chat.username and f"@{message.chat.username}"])),
        text=storable(own),
        forwarded=storable(others),
        replied_to=storable(message.quote.text if message.quote else _words(earlier) if earlier else ""),
        files=_files(message),
        continues=bool(message.forward_origin or message.media_group_id),
    )


def _refusal(message: Message) -> str | None:
    kind = next((name for field, name in _UNREAD.items() if getattr(message, field)), None)
    if kind or not (message.text or message.photo or message.document):
        rest = " Its caption was not read either." * bool(message.caption)
        return f"I can read text, pictures and documents, but not {kind or 'this kind of message'}.{rest}"
    if message.document and (message.document.file_size or 0) > MAX_FILE_BYTES:
        return f"That file is over the limit of {MAX_FILE_BYTES // 10**6} MB, so I have not read the message."
    return None


def _files(message: Message) -> tuple[File, ...]:
    if message.photo:
        return (File(id=max(message.photo, key=lambda size: size.width).file_id, name="photo.jpg"),)
    document = message.document
    return (File(id=document.file_id, name=storable(document.file_name or "file")),) if document else ()


def _origin(message: Message) -> str | None:
    """Who wrote the message, if its sender did not."""
    if origin := message.forward_origin:
        writer = next(
            filter(None, (getattr(origin, each, None) for each in ("sender_user", "sender_chat", "chat"))), None
        )
        name = getattr(writer, "title", None) or getattr(writer, "full_name", None)
        name = name or getattr(origin, "sender_user_name", "someone")
        return f"Forwarded from {name}, written {origin.date:%Y-%m-%d %H:%M} UTC"
    return f"Written by the bot @{message.via_bot.username}" if message.via_bot else None


def _own_and_quoted(message: Message) -> tuple[str, str]:
    """Block quotes are cut out, with their links. Entities count in UTF-16 units."""
    quotes = sorted(_entities(message, _QUOTES), key=lambda quote: quote.offset)
    edges = [0, *(edge for quote in quotes for edge in (quote.offset, quote.offset + quote.length)), 2**31]
    pieces = [_words(message, start, end) for start, end in pairwise(edges)]
    return "(a quotation)".join(pieces[::2]), "\n\n".join(f"[Quoted]\n{quote}" for quote in pieces[1::2])


def _words(message: Message, start: int = 0, end: int = 2**31) -> str:
    """Its text or caption, or a stretch of that, and then the addresses that its links hide."""
    units = (message.text or message.caption or "").encode("utf-16-le", "replace")
    links = (link.url for link in _entities(message, [MessageEntity.TEXT_LINK]) if start <= link.offset < end)
    return units[2 * start : 2 * end].decode("utf-16-le", "replace") + "".join(f" ({url})" for url in links)


def _entities(message: Message, kinds: Sequence[str]) -> list[MessageEntity]:
    return [entity for entity in (*message.entities, *message.caption_entities) if entity.type in kinds]
