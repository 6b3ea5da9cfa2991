"""Mail: one message in an `.eml`, or many in an mbox."""

import codecs
import email
import email.policy
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from email.message import MIMEPart
from email.utils import parseaddr, parsedate_to_datetime

from wakeful.cognition.language.mail import own_and_forwarded, read_subject
from wakeful.cognition.types.limits import YEARS
from wakeful.memory.importers.files import MAX_WHOLE_BYTES, File
from wakeful.memory.importers.items import Found, Item, Unreadable, each, identify, left_out
from wakeful.memory.importers.options import Options
from wakeful.memory.importers.times import read_time

_SEPARATOR = re.compile(r"From \S+ +(?P<date>\w{3},? .*\d:\d\d.*)")
_ESCAPED = re.compile(r">+From ")
_BOM = codecs.BOM_UTF8.decode("latin-1")


def matches(file: File, options: Options) -> bool:
    return file.suffix in (".eml", ".mbox") or bool(_SEPARATOR.match(file.head(options.encoding)))


def read(file: File, options: Options) -> Found:
    yield from each("message", _messages(file), lambda found, place: read_message(*found, place, options))


def _messages(file: File) -> Iterator[tuple[str, bytes]]:
    """Each message's bytes, with the date on its mbox line. `mailbox` would need a path, which a ZIP has not."""
    delivered, source = "", bytearray()
    with file.open_text("latin-1") as lines:  # it keeps every byte, since each part names its own charset
        for line in lines:
            line = line if source else line.removeprefix(_BOM)
            if separator := _SEPARATOR.match(line):
                if source:
                    yield delivered, bytes(source)
                delivered, source = separator["date"], bytearray()
            elif (source or line.strip()) and len(source) <= MAX_WHOLE_BYTES:
                source += (line[1:] if delivered and _ESCAPED.match(line) else line).encode("latin-1")
    if source:
        yield delivered, bytes(source)


def read_message(delivered: str, source: bytes, place: str, options: Options) -> Found:
    """One mail, whose lines end in line feeds. `delivered` dates it if its own headers do not."""
    if len(source) > MAX_WHOLE_BYTES:
        raise Unreadable(f"it is over the limit of {MAX_WHOLE_BYTES // 10**6} MB for one mail")
    message = email.message_from_bytes(source, policy=email.policy.default)
    # As written, because the strict parsers of these headers raise at much that real mail has.
    raw = {name.lower(): " ".join(value.split()) for name, value in reversed(list(message.raw_items()))}
    if not raw.keys() & {"from", "subject", "date", "message-id"}:
        raise Unreadable("it does not begin with mail headers, such as From and Subject")
    if "Spam" in raw.get("x-gmail-labels", "").split(","):
        yield left_out(place, "it is marked as spam")
        return
    name, address = parseaddr(raw.get("from", ""))
    name, subject = _decoded(name), _decoded(raw.get("subject", ""))
    topic, is_forward = read_subject(subject)
    own, forwarded = own_and_forwarded(_text(message, options.encoding), is_forward=is_forward)
    id_ = identify("mail", raw.get("message-id", "").strip("<>") or (address, raw.get("date"), subject, own, forwarded))
    thread = f"mail:{topic or name or address}"
    time = _time(raw.get("date", ""), raw.get("received", "").rpartition(";")[2], delivered)

    if text := f"{subject}\n\n{own}".strip():
        # Anyone can sign with any name, and services do sign with ours, so only the address makes it the user's.
        aliases = (address,) if "@" in address else ()
        speaker = name or address or _decoded(raw.get("from", ""))
        yield Item(id=id_, text=text, thread=thread, time=time, speaker=speaker, aliases=aliases)
    else:
        yield left_out(place, "it has no text")
    if forwarded:
        yield Item(id=identify("mail", id_, "forwarded"), text=forwarded, thread=thread, time=time, trust="untrusted")
    for part in _attachments(message):
        yield left_out(f"{place}, {part.get_filename() or 'attachment'}", "attachments to mail are not read")


def _decoded(header: str) -> str:
    return str(email.policy.default.header_factory("subject", header)).strip()


def _text(part: MIMEPart, encoding: str) -> str:
    """All the parts in their order, since a picture splits the text. Of alternatives, the plain one if it has words."""
    if part.get_content_type() == "multipart/alternative":
        choices = sorted(part.iter_parts(), key=lambda choice: choice.get_content_type() != "text/plain")
        return next(filter(None, (_text(choice, encoding) for choice in choices)), "")
    if part.get_content_maintype() == "multipart":
        return "\n\n".join(filter(None, (_text(inner, encoding) for inner in part.iter_parts())))
    if not _is_body(part) or not isinstance(content := part.get_payload(decode=True), bytes):
        return ""
    text = content.decode(_charset(part.get_content_charset(), encoding), "replace")
    return (_html_as_text(text) if part.get_content_subtype() == "html" else text).rstrip()


def _attachments(part: MIMEPart) -> Iterator[MIMEPart]:
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        for inner in part.iter_parts():
            yield from _attachments(inner)
    elif not _is_body(part):
        yield part


def _is_body(part: MIMEPart) -> bool:
    """Apple Mail marks attached files as inline, so a name counts too."""
    return part.get_content_type() in ("text/plain", "text/html") and not (part.is_attachment() or part.get_filename())


def _charset(declared: str | None, otherwise: str) -> str:
    try:
        return codecs.lookup(declared).name if declared else otherwise
    except LookupError:  # such as "unknown-8bit"
        return otherwise


def _time(*candidates: str) -> datetime | None:
    """The first that can be read. One with no zone is in the user's, but "-0000" is how mail spells UTC."""
    for written in filter(None, candidates):
        with suppress(ValueError, OverflowError):
            if (time := parsedate_to_datetime(written)).year in YEARS:
                return time.replace(tzinfo=UTC) if "-0000" in written else time
        with suppress(Unreadable):
            return read_time(written, "ymd")
    return None


def _html_as_text(html: str) -> str:
    """The text of an HTML mail, with its quotes marked as they are in a plain one."""
    import html_text

    tree = html_text.parse_html(html)
    for quote in tree.xpath("//blockquote[not(ancestor::blockquote)]"):
        lines = html_text.extract_text(quote).splitlines()
        quote.clear(keep_tail=True)
        for line in filter(None, lines):
            quote.append(paragraph := quote.makeelement("div"))
            paragraph.text = f"> {line}"
    return str(html_text.extract_text(tree))
