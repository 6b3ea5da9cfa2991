"""Detects a text file that its owner did not write. A false positive only lowers the file's trust, so it is strict."""

import re
from collections.abc import Iterable

from wakeful.cognition.language.transcripts import LINE_CHARACTERS, bare, is_transcript

EDGE_LINES = 8
"""How near the start or the end a byline or a source must stand."""

_SENDER = re.compile(r"(?i)(?:from|von|de|van|da) ?: .*\S")
_SUBJECT = re.compile(r"(?i)(?:subject|betreff|objet|asunto|onderwerp|oggetto|sent|message-id) ?: ")
_QUOTED_MAIL = re.compile(r"(?i)forwarded message|original message ?-|^on .*\d.* wrote:$|^to me(?:$|, )")
_GREETING = re.compile(
    r"(?i)(?:dear|hi|hello|liebe[r]?|sehr geehrte[r]?|ch[eè]re?|querid[oa]) (?!diary)[^,]{1,40}[,:]?$"
)
_CLOSING = re.compile(
    r"(?i)(?:\w+ ){0,2}(?:regards|sincerely|yours|best|wishes|love|cheers|thanks|grüße|cordialement),?$"
)

_CLIPPINGS = r"(?:web ?)?clip(?:ping)?s|readwise|omnivore|instapaper|raindrop|read ?it ?later|kindle"
_CLIPPING_NAME = re.compile(rf"(?i)(?:my )?(?:{_CLIPPINGS})")
_CLIPPING_PROPERTY = re.compile(
    r"(?im)^(?:clipped|(?:date[ _-]?)?(?:clipped|saved)(?:[ _-]?(?:at|on|date))?|kindle-\w+) *:"
    r"|^(?:source|url|link|origin(?:al)?|canonical|site)(?:[ _-]?(?:url|link))? *:(?:.{0,200}?|\s+- .{0,200}?)(?:https?://|www\.)"
    rf"|^(?:tags?|categor(?:y|ies)|type|kind) *:(?:.*\n *- ){{0,30}}.{{0,200}}?\b(?:{_CLIPPINGS}|clipping)\b"
)
_SOURCE_LINE = re.compile(
    r"(?i)(?:source|url|(?:clipped|saved|retrieved|copied|originally published) (?:from|at|on)"
    r"|original(?: article| link)?|quelle|fuente|来源)\W.{0,80}(?:https?://|www\.)"
)
_CLIPPING_LINE = re.compile(rf"(?i)(?<!\S)#(?:{_CLIPPINGS})\b|^\W*your (?:highlight|note) (?:on|at) (?:page|location)")
_BYLINE = re.compile(
    r"(?:(?:[Ww]ritten )?[Bb]y|Authors?::?) +\[*[A-Z][\w.'’-]*(?: [A-Z][\w.'’-]*){1,3}\]*(?:$| ?[,|·(])"
)
_PUBLISHED = re.compile(
    r"(?i)all rights reserved|(?:copyright|©)\W{0,3}(?:c\) )?\d{4}|project gutenberg|licen[sc]ed under"
)
_AUTHOR = re.compile(r"(?im)^(?:authors?|by|creator|from) *:(?P<names>.*(?:\n *- .*)*)")
_ONESELF = ("me", "myself", "i", "self")


def seems_to_be(folders: Iterable[str], name: str, front_matter: str, body: str) -> str | None:
    """What a note looks like, such as "a chat", if not like its owner's own."""
    raw = [line[:LINE_CHARACTERS] for line in body.split("\n") if line.strip()]
    lines = [*filter(None, map(bare, raw))]
    edges = lines[:EDGE_LINES] + lines[-EDGE_LINES:]
    is_clipping = (
        any(map(_CLIPPING_NAME.fullmatch, [*folders, name]))
        or _CLIPPING_PROPERTY.search(front_matter[:10_000])
        or any(map(_SOURCE_LINE.match, edges))
        or any(map(_CLIPPING_LINE.search, raw))
    )
    if is_clipping:
        return "a clipping"
    if any(map(_QUOTED_MAIL.search, lines)) or _has_mail_headers(lines) or _is_a_letter(lines):
        return "a mail or a letter"
    if is_transcript(lines):
        return "a chat or a transcript"
    is_quotation = 2 * sum(len(line) for line in raw if re.match(r"\s*>(?! ?\[!)", line)) > sum(map(len, raw))
    if is_quotation or any(map(_BYLINE.match, lines[:EDGE_LINES])) or any(map(_PUBLISHED.search, edges)):
        return "someone else's writing"
    return None


def authors(front_matter: str) -> list[str]:
    """The names that the front matter gives as the note's authors."""
    listed = (name for found in _AUTHOR.finditer(front_matter) for name in re.split(r",|\n *- ", found["names"]))
    names = (name.strip(" \"'[]") for name in listed)
    return [name for name in names if name and name.lower() not in _ONESELF]


def _is_a_letter(lines: list[str]) -> bool:
    return any(map(_GREETING.match, lines[:EDGE_LINES])) and any(map(_CLOSING.match, lines[-EDGE_LINES:]))


def _has_mail_headers(lines: list[str]) -> bool:
    return any(
        any(map(_SUBJECT.match, lines[max(at - 4, 0) : at + 5])) for at, line in enumerate(lines) if _SENDER.match(line)
    )
