"""WhatsApp's "Export chat", from an iPhone or from Android, or messages copied from its web app."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from wakeful.cognition.language.transcripts import is_chat_line
from wakeful.cognition.language.whatsapp import chat_name, has_media, own_words, stamped
from wakeful.memory.importers.advice import Advice
from wakeful.memory.importers.files import File
from wakeful.memory.importers.items import (
    FileWarning,
    Found,
    Item,
    MessageIds,
    Unreadable,
    fault,
    guarded,
    left_out,
    media_left_out,
)
from wakeful.memory.importers.options import DateOrder, Options
from wakeful.memory.importers.times import detect_date_order, read_time, with_full_year

# A colon inside quotes belongs to a notice: Bo changed the subject to "Trip: day 2".
_SPOKEN = re.compile(r'(?P<speaker>(?:[^:"“\n]|["“][^"”:\n]{0,100}["”]){1,200}):(?:\s|$)(?P<text>.*)', re.DOTALL)
_DIRECTION = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")
YEARS = range(2009, 2052)
"""WhatsApp began in 2009, which in Thailand was 2552. Any other year is of a calendar that is not known."""
_MARKED_LINE = re.compile("\\A\u200e.*")
_SHORT_THAI_YEAR = re.compile(r"(\d\d?[./-]\d\d?[./-])(?=[5-9]\d\b)")
_NOTICE = "it is a notice from WhatsApp"
_COPY_NUMBER = re.compile(r"[ -]\d\d?$")


@dataclass
class _Entry:
    place: str
    stamp: str | None
    lines: list[str]


def matches(file: File, options: Options) -> bool:
    lines = [stamped(line) for line in file.head(options.encoding).splitlines() if line.strip()]
    spoken = [bool(_SPOKEN.match(line.rest)) for line in lines if line]
    is_mostly_spoken = any(spoken) and 2 * sum(spoken) >= len(spoken)  # a diary may have the same stamps
    # One that cannot be read must not pass for a note, which would make all of it the user's word.
    return (any(lines[:5]) and is_mostly_spoken) or _is_named_as_a_chat(file)


def _is_named_as_a_chat(file: File) -> bool:
    return file.path.stem == "_chat" or bool(chat_name(file.path.stem))


def read(file: File, options: Options) -> Found:
    stamps = ((entry.place, entry.stamp or "") for entry in _entries(file, options.encoding))
    order = options.date_order or detect_date_order(stamps)
    # Only a name that WhatsApp gave tells chats apart. Any other may change from one export to the next.
    title = chat_name(file.path.stem) or chat_name(file.folder)
    thread = f"whatsapp:{title or file.path.with_suffix('')}"
    # A Mac saves the second export of "Bo" as "Bo 2" or "Bo-1", which must not double the chat.
    chat = _Chat(_COPY_NUMBER.sub("", title) if title else None, thread, order)
    for entry in _entries(file, options.encoding):
        spoken = _SPOKEN.match("\n".join(entry.lines).strip())
        if entry.stamp and spoken:
            yield from guarded(entry.place, chat.read(entry, entry.stamp, spoken))
        elif entry.stamp and _is_named_as_a_chat(file):
            yield left_out(entry.place, _NOTICE)
        elif entry.stamp:
            yield left_out(entry.place, f"{_NOTICE}. If the file is no chat", Advice("format", ("notes",), alone=True))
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


class _Chat:
    def __init__(self, name: str | None, thread: str, order: DateOrder) -> None:
        self._name = name
        self._thread = thread
        self._order = order
        self._ids = MessageIds("whatsapp")
        self._former_ids = MessageIds("whatsapp")

    def read(self, entry: _Entry, stamp: str, spoken: re.Match[str]) -> Found:
        if not (text := _DIRECTION.sub("", words := own_words(spoken["text"])).strip()):
            yield left_out(entry.place, "it has no text: it is a picture, a file, a notice or a deleted message")
            return
        speaker, time = _DIRECTION.sub("", spoken["speaker"]).lstrip("~").strip(), self._time(stamp)
        id_ = self._ids.identify(time.replace(second=0), self._name, speaker, text)  # Android exports no seconds
        former_id = self._former_id(stamp, speaker, words)
        has_others = any(map(is_chat_line, entry.lines[1:]))
        if has_others:
            yield FileWarning(
                "messages that hold lines of another chat, or with stamps of another kind, count as untrusted"
            )
        yield Item(
            id=id_,
            former_id=former_id if former_id != id_ else None,
            text=text,
            thread=self._thread,
            time=time,
            speaker=speaker,
            aliases=() if has_others else (speaker,),
        )
        if has_media(spoken["text"]):
            yield media_left_out(entry.place)

    def _time(self, stamp: str) -> datetime:
        is_short = self._order != "ymd" and _SHORT_THAI_YEAR.match(stamp)
        time = read_time(
            with_full_year(_SHORT_THAI_YEAR.sub(r"\g<1>25", stamp, count=1) if is_short else stamp), self._order
        )
        if time.year not in YEARS:
            raise Unreadable(
                f"its year, {time.year}, is not Gregorian or Thai: set the phone to such a calendar, and export again"
            )
        return time

    def _former_id(self, stamp: str, speaker: str, words: str) -> str | None:
        """Release 0086772 dropped a first line that began with U+200E, and took every year as it was written."""
        with suppress(Unreadable):
            if text := _DIRECTION.sub("", _MARKED_LINE.sub("", words)).strip():
                return self._former_ids.identify(
                    read_time(stamp, self._order).replace(second=0), self._name, speaker, text
                )
        return None
