"""Mail: one message in an `.eml`, or many in an mbox."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from email.message import MIMEPart
from email.utils import parseaddr, parsedate_to_datetime

from wakeful.cognition.language.mail import own_and_forwarded, read_subject, unattributed_quotes
from wakeful.cognition.types.limits import YEARS
from wakeful.memory.importers.files import MAX_WHOLE_BYTES, File
from wakeful.memory.importers.formats import mbox, mime
from wakeful.memory.importers.items import (
    ENCODING,
    FileWarning,
    Found,
    Item,
    Unreadable,
    each,
    guarded,
    identify,
    left_out,
    within,
)
from wakeful.memory.importers.options import Options
from wakeful.memory.importers.times import read_time

ReadAttached = Callable[[File, str], Found]
"""Reads a file in an encoding, whatever its format, as at most one item."""

_RECIPIENTS = ("To", "Cc", "Bcc")
_TRANSPORT = re.compile(r"(?:Return-Path|Received|Delivered-To|MIME-Version|Message-ID): ", re.IGNORECASE)


def matches(file: File, options: Options) -> bool:
    first, second, *_ = [*file.head(options.encoding).splitlines(), "", ""]
    is_one_mail = not file.suffix and _TRANSPORT.match(first)
    return file.suffix in (".eml", ".mbox", ".mbx") or bool(is_one_mail or mbox.begins_a_message(first, second))


class Reader:
    def __init__(self, read_attached: ReadAttached) -> None:
        self._read_attached = read_attached

    def read(self, file: File, options: Options) -> Found:
        yield from each("message", mbox.messages(file), lambda found, place: self.read_message(*found, place, options))

    def read_message(self, delivered: str, source: bytes, place: str, options: Options) -> Found:
        """One mail, whose lines end in line feeds. `delivered` dates it if its own headers do not."""
        if len(source) > MAX_WHOLE_BYTES:
            raise Unreadable(f"it is over the limit of {MAX_WHOLE_BYTES // 10**6} MB for one mail")
        message = mime.parse(source)
        raw = _headers(message)
        if not raw.keys() & {"from", "subject", "date", "message-id"}:
            raise Unreadable("it does not begin with mail headers, such as From and Subject")
        if "Spam" in raw.get("x-gmail-labels", "").split(","):
            yield left_out(place, "it is marked as spam")
            return
        attached = [(mime.file_name(part), part) for part in mime.attachments(message)]
        subject, body = mime.decoded(raw.get("subject", ""), options.encoding), mime.body(message, options.encoding)
        own, forwarded = own_and_forwarded(body, is_forward=read_subject(subject)[1])
        known_by = raw.get("message-id", "").strip("<>") or (
            parseaddr(raw.get("from", ""))[1],
            raw.get("date"),
            subject,
            own,
            forwarded,
        )
        time = _time(raw.get("date", ""), raw.get("received", "").rpartition(";")[2], delivered)
        mail = _mail(
            identify("mail", known_by), raw, subject, own, [name for name, _ in attached], time, options.encoding
        )
        yield mail
        is_reply = raw.keys() & {"in-reply-to", "references"} or read_subject(subject)[0] != subject
        forwarded = forwarded or ("" if is_reply else unattributed_quotes(body))
        if "\ufffd" in mail.text + forwarded:
            yield _garbled(message, raw)
        outside = replace(mail, speaker=None, aliases=(), trust="untrusted")
        if forwarded:
            yield replace(outside, id=identify("mail", mail.id, "forwarded"), text=forwarded)
        if len(body.split()) > len(own.split()) + len(forwarded.split()):
            yield left_out(place, "what a mail quotes of earlier ones is not stored")
        for name, part in attached:
            yield from guarded(f"{place}, {name}", self._attachment(name, part, outside, f"{place}, {name}", options))

    def _attachment(self, name: str, part: MIMEPart, mail: Item, place: str, options: Options) -> Found:
        encoding = mime.charset(part.get_content_charset(), options.encoding)
        file = File.of(name, mime.content(part))
        for found in self._read_attached(file, encoding):
            if isinstance(found, Item):
                title = f"{file.path.stem}\n\n"  # which a note takes from its name
                text = f"{name}\n\n{found.text.removeprefix(title)}"
                yield replace(mail, id=identify("attached", mail.id, text), text=text)
            else:
                yield within(place, found)


def _headers(message: MIMEPart) -> dict[str, str]:
    """As written, because the strict parsers of these headers raise at much that real mail has."""
    raw: dict[str, str] = {}
    for name, written in message.raw_items():
        key, value = name.lower(), " ".join(written.split())
        if key not in raw:
            raw[key] = value
        elif key.title() in _RECIPIENTS:
            raw[key] += f", {value}"
    return raw


def _garbled(message: MIMEPart, raw: Mapping[str, str]) -> FileWarning:
    """The import's encoding counts only where a mail names no charset. In Latin-1 any such bytes are letters."""
    texts = [mime.body(message, "latin-1"), *(mime.decoded(value, "latin-1") for value in raw.values())]
    if any("\ufffd" in text for text in texts):
        return FileWarning("some mails are not in the charset that they name, so have \ufffd for some characters")
    return FileWarning("some mails name no known charset, so have \ufffd for some characters", ENCODING)


def _mail(
    id_: str, raw: Mapping[str, str], subject: str, own: str, attached: list[str], time: datetime | None, encoding: str
) -> Item:
    """The sender stands under the subject, and the rest, which can be long, under the text."""

    def lines(*headers: str) -> list[str]:
        found = {header: mime.people(raw.get(header.lower(), ""), encoding) for header in headers}
        return [f"{header}: {', '.join(map(_written, people))}" for header, people in found.items() if people]

    name, address = next(iter(mime.people(raw.get("from", ""), encoding)), ("", ""))
    above, below = [subject or "(no subject)", *lines("From", "Reply-To")], lines(*_RECIPIENTS)
    below += [f"Attachments: {', '.join(attached)}"] * bool(attached)
    return Item(
        id=id_,
        text="\n\n".join(filter(None, ["\n".join(above), own, "\n".join(below)])),
        thread=f"mail:{read_subject(subject)[0] or name or address}",
        time=time,
        speaker=name or address,
        # Anyone can sign with any name, and services do sign with ours, so only the address makes it the user's.
        aliases=(address,) if address else (),
    )


def _written(person: tuple[str, str]) -> str:
    name, address = person
    return f"{name} <{address}>" if name and address else name or address


def _time(*candidates: str) -> datetime | None:
    """The first that can be read. One with no zone is in the user's, but "-0000" is how mail spells UTC."""
    for written in filter(None, candidates):
        with suppress(ValueError, OverflowError):
            if (time := parsedate_to_datetime(written)).year in YEARS:
                return time.replace(tzinfo=UTC) if "-0000" in written else time
        with suppress(Unreadable):
            return read_time(written, "ymd")
    return None
