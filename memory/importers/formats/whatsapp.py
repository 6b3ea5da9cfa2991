"""WhatsApp's "Export chat", from an iPhone or from Android, or messages copied from its web app."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from wakeful.cognition.language.whatsapp import chat_name, has_media, own_words, stamped
from wakeful.memory.importers.files import File
from wakeful.memory.importers.items import Found, Item, MessageIds, Unreadable, fault, guarded, left_out, media_left_out
from wakeful.memory.importers.options import DateOrder, Options
from wakeful.memory.importers.times import detect_date_order, read_time

# A colon inside quotes belongs to a notice: Bo changed the subject to "Trip: day 2".
_SPOKEN = re.compile(r'(?P<speaker>(?:[^:"“\n]|["“][^"”:\n]*["”])+):(?:\s|$)(?P<text>.*)', re.DOTALL)
_DIRECTION = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_COPY_NUMBER = re.compile(r"[ -]\d\d?$")


@dataclass
class _Entry:
    place: str
    stamp: str | None
    lines: list[str]


def matches(file: File, options: Options) -> bool:
    lines = [stamped(line) for line in file.head(options.encoding).splitlines() if line.strip()]
    spoken = any(line and _SPOKEN.match(line.rest) for line in lines)
    # One that cannot be read must not pass for a note, which would make all of it the user's word.
    return (any(lines[:5]) and spoken) or file.path.stem == "_chat" or bool(chat_name(file.path.stem))


def read(file: File, options: Options) -> Found:
    stamps = ((entry.place, entry.stamp or "") for entry in _entries(file, options.encoding))
    order = options.date_order or detect_date_order(stamps)
    # Only a name that WhatsApp gave tells chats apart. Any other may change from one export to the next.
    title = chat_name(file.path.stem) or chat_name(file.folder)
    thread = f"whatsapp:{title or file.path.with_suffix('')}"
    # A Mac saves the second export of "Bo" as "Bo 2" or "Bo-1", which must not double the chat.
    chat, ids = _COPY_NUMBER.sub("", title) if title else None, MessageIds("whatsapp")
    for entry in _entries(file, options.encoding):
        if entry.stamp:
            yield from guarded(entry.place, _message(entry, entry.stamp, order, chat, thread, ids))
        else:
            yield fault(entry.place, Unreadable('it does not begin as "31/12/2025, 18:30 - Name: text" does'))


def _entries(file: File, encoding: str) -> Iterator[_Entry]:
    """Each stamped line, with the lines that continue it."""
    entry = style = None
    with file.open_text(encoding) as lines:
        for number, line in enumerate(lines, 1):
            # A stamp in another style was pasted into a message, and speaks for nobody.
            if (start := stamped(line)) and style in (None, start.style):
                if entry:
                    yield entry
                entry, style = _Entry(f"line {number}", start.stamp, [start.rest]), start.style
            elif entry:
                entry.lines.append(line.rstrip())
            elif line.strip():
                entry = _Entry(f"line {number}", None, [])
    if entry:
        yield entry


def _message(entry: _Entry, stamp: str, order: DateOrder, chat: str | None, thread: str, ids: MessageIds) -> Found:
    if not (spoken := _SPOKEN.match("\n".join(entry.lines).strip())):
        yield left_out(entry.place, "it is a notice from WhatsApp")
    elif not (text := _DIRECTION.sub("", own_words(spoken["text"])).strip()):
        yield left_out(entry.place, "it has no text: it is a picture, a file, a notice or a deleted message")
    else:
        speaker, time = _DIRECTION.sub("", spoken["speaker"]).lstrip("~").strip(), read_time(stamp, order)
        id_ = ids.identify(time.replace(second=0), chat, speaker, text)  # Android exports no seconds
        yield Item(id=id_, text=text, thread=thread, time=time, speaker=speaker, aliases=(speaker,))
        if has_media(spoken["text"]):
            yield media_left_out(entry.place)
