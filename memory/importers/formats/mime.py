"""The text, the attachments and the headers of one mail. Charset labels are read as browsers read them."""

import email.policy
import mimetypes
import re
from collections.abc import Iterator
from contextlib import suppress
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import EmailMessage, MIMEPart
from email.utils import getaddresses
from functools import lru_cache
from typing import Any

import webencodings

from wakeful.memory.importers.formats.markup import flattened, is_cut_short, shown_text
from wakeful.memory.importers.items import Unreadable

MAX_HEADER_CHARACTERS = 5000
"""For those that describe a part, such as Content-Type. Addresses are read as they are written, and have no limit."""
_ENCODED_WORDS = re.compile(r"=\?[^?\s]+\?[bBqQ]\?[^?]*\?=(?:\s*=\?[^?\s]+\?[bBqQ]\?[^?]*\?=)*")
_SPELLED_OUT = re.compile(r"(?<![^\s<,])([\w.+=-]+) at ([\w-]+(?:\.[\w-]+)+)(?= ?[(>,]|$)")
"""An address in a mailing list's archive."""


class _Policy(email.policy.EmailPolicy):
    """Python parses a header again at each look, in a time that grows with the square of its length."""

    def header_fetch_parse(self, name: str, value: str) -> Any:
        if len(value) > MAX_HEADER_CHARACTERS:
            raise Unreadable(f"its {name} header is over the limit of {MAX_HEADER_CHARACTERS:,} characters")
        return _parsed_header(name, value)


_parsed_header = lru_cache(maxsize=256)(email.policy.default.header_fetch_parse)
_POLICY: Any = _Policy()


def parse(source: bytes) -> MIMEPart:
    try:
        return email.message_from_bytes(source, EmailMessage, policy=_POLICY)
    except RecursionError as error:
        raise Unreadable("its parts are nested too deep") from error


def charset(label: str | None, otherwise: str) -> str:
    """Mail labelled gb2312 is nearly always GBK, and iso-8859-1 is Windows' own."""
    known = webencodings.lookup(label or "")
    return str(known.codec_info.name) if known and known.name not in ("replacement", "x-user-defined") else otherwise


def decoded(header: str, encoding: str) -> str:
    """`encoding` is that of the bytes that the header has as they are."""

    def words(found: re.Match[str]) -> str:
        with suppress(HeaderParseError):
            parts = decode_header(found[0])
            return "".join(
                part.decode(charset(label, encoding), "replace") if label else str(part) for part, label in parts
            )
        return found[0]

    text = header if header.isascii() else header.encode("utf-8", "surrogateescape").decode(encoding, "replace")
    return _ENCODED_WORDS.sub(words, text).strip()


def people(header: str, encoding: str) -> list[tuple[str, str]]:
    """The name and the address of each. A header that cannot be parsed is kept whole, as a name."""
    header = header if "@" in header else _SPELLED_OUT.sub(r"\1@\2", header)
    found = [(decoded(name, encoding), decoded(address, encoding)) for name, address in getaddresses([header])]
    addressed = [(name, address) for name, address in found if "@" in address]
    is_whole = addressed and len(addressed) == sum(map(any, found))
    return addressed if is_whole else [(decoded(header, encoding), "")] * bool(header)


def body(part: MIMEPart, encoding: str) -> str:
    """All the parts in their order, since a picture splits the text. Of alternatives, the plain one if it is whole."""
    if not part.is_multipart() or part.get_content_maintype() != "multipart":
        if not _is_body(part) or not isinstance(content := part.get_payload(decode=True), bytes):
            return ""
        text = content.decode(charset(part.get_content_charset(), encoding), "replace").replace("\r\n", "\n")
        return (_html_as_text(text) if part.get_content_subtype() == "html" else text).rstrip()
    if part.get_content_subtype() != "alternative":
        return "\n\n".join(filter(None, (body(inner, encoding) for inner in part.iter_parts())))
    choices = sorted(part.iter_parts(), key=lambda choice: choice.get_content_type() != "text/plain")
    plain, *others = [*filter(None, (body(choice, encoding) for choice in choices))] or [""]
    return next((other for other in others if _says_more(other, plain)), plain)


def _says_more(rich: str, plain: str) -> bool:
    """The plain part may only say that there is another."""
    words, known = (set(re.findall(r"\w+", text.casefold())) for text in (rich, plain))
    return len(words - known) > max(len(words) // 2, 2)


def attachments(part: MIMEPart) -> Iterator[MIMEPart]:
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        for inner in part.iter_parts():
            yield from attachments(inner)
    elif not _is_body(part):
        yield part


def file_name(part: MIMEPart) -> str:
    """Its own, or one that shows its kind."""
    name = " ".join((part.get_filename() or "attachment").replace("\\", "/").rpartition("/")[2].split())
    suffix = (
        ".eml" if part.get_content_type() == "message/rfc822" else mimetypes.guess_extension(part.get_content_type())
    )
    has_suffix = name.lower().endswith(".eml") if suffix == ".eml" else "." in name
    return name if has_suffix else name + (suffix or "")


def content(part: MIMEPart) -> bytes:
    if part.is_multipart():  # an attached mail, which is written out as it came
        return b"".join(
            inner.as_bytes(policy=email.policy.default.clone(refold_source="none")) for inner in part.iter_parts()
        )
    return data if isinstance(data := part.get_payload(decode=True), bytes) else b""


def _is_body(part: MIMEPart) -> bool:
    """Apple Mail marks attached files as inline, so a name counts too. With a broken boundary, all is text."""
    is_broken = part.get_content_maintype() == "multipart" and not part.is_multipart()
    is_text = part.get_content_type() in ("text/plain", "text/html")
    return is_broken or (is_text and not (part.is_attachment() or part.get_filename()))


def _html_as_text(html: str) -> str:
    """The text of an HTML mail, with its quotes marked as they are in a plain one."""
    import html_text

    if is_cut_short(tree := html_text.parse_html(html)):
        tree = html_text.parse_html(flattened(html))
    for quote in tree.xpath("//blockquote[not(ancestor::blockquote)]"):
        lines = html_text.extract_text(quote).splitlines()
        quote.clear(keep_tail=True)
        for line in filter(None, lines):
            quote.append(paragraph := quote.makeelement("div"))
            paragraph.text = f"> {line}"
    return shown_text(tree)
