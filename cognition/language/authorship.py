"""Signs that a text file is not its owner's own writing. They err towards finding one, which only lowers its trust."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

LINE_CHARACTERS = 200
"""How much of each line is looked at."""
EDGE_LINES = 8
"""How near the start or the end a byline or a source must stand."""

_CLOCK = r"\d{1,2}[:.h]\d\d(?![\d/-])"
_TIME = rf"{_CLOCK}(?::\d\d)?(?:\s?[AaPp][Mm])?"
_DATE = r"\d{1,4}\W{1,3}(?:\d\d?|[^\W\d]{3,9})\W{1,3}\d{2,4}|[^\W\d]{3,9}\.? \d\d?,? \d{4}|\d{2,4}[年년] ?\d\d?[月월]"
_NAME = r"[^\W\d][\w .'’@#-]{0,39}?|\+\d[\d ()-]{6,20}"
_BARE = re.compile(r"[*_\u200e\u200f\u202a-\u202e\ufeff]|^[\s>#-]+")
_DATE_AND_CLOCK = re.compile(
    rf"^\W{{0,2}}\w{{0,9}}\W{{0,2}}(?:(?:{_DATE}).{{0,20}}?{_CLOCK}|{_CLOCK}.{{0,12}}?(?:{_DATE}))"
)
_THEN_A_NAME = re.compile(rf"[^:]{{0,24}}?(?::\d\d[^:]{{0,12}}?)?[\]\-–—|,)\s]\s*~?\s?(?:{_NAME}) ?[:：](?:\s|$)")
_TURNS = [
    re.compile(pattern)
    for pattern in (
        rf"^[\[(]?[^:<]{{0,24}}?{_CLOCK}(?::\d\d)?[^:<]{{0,4}}?[\])]?[\s|,–—-]+(?P<name>{_NAME}) ?[:：\t]",
        r"^[\d\W]{0,24}<[@+ ]?(?P<name>[\w|^`-]{2,30})> [^<]+$",  # IRC
        rf"^(?P<name>{_NAME})[\s,—–-]+[\[(]?(?:[^\W\d]+ at |(?:{_DATE}),? )?{_TIME}[\])]?(?::.*)?$",
        rf"^\[?(?:{_DATE}),? {_TIME}\]?\s+(?P<name>{_NAME})$",
        rf"^\[?(?P<name>{_NAME})\]?(?: \([^)]*\))? ?[:：] ?(?=[^\d/]*[^\W\d]+\W+[^\W\d]|[^\d/]*[.?!。？！])",
    )
]
_LABELS = re.compile(
    r"(?i)(?:to ?do|note|n\.?b|tip|warning|example|e\.g|step|q|a|question|answer|pro|con|plus|minus|idea|goal|task"
    r"|status|action|decision|result|reason|problem|solution|fix|title|topic|summary|description|date|time|where|when"
    r"|what|why|who|how|mood|weather|breakfast|lunch|dinner|snack|morning|afternoon|evening|today|yesterday|tomorrow"
    r"|done|next|plan|link|tag|type|name|address|phone|price|location|ingredient|method|input|output|before|after"
    r"|front|back|update|day|week|(?:mon|tues|wednes|thurs|fri|satur|sun)day)s?(?: \d+)?"
)
_ASSISTANT = re.compile(r"(?i)(?:assistant|chatgpt|claude|gemini|copilot|ai|bot|model|response)(?: said)?(?::|$)")
_ASKER = re.compile(r"(?i)(?:user|you|human|me|prompt)(?: said| asked)?(?::|$)")
_SUBTITLE = re.compile(r"\d\d:\d\d[.,]\d+ --> ")
_SENDER = re.compile(r"(?i)(?:from|von|de|van|da) ?: .*\S")
_SUBJECT = re.compile(r"(?i)(?:subject|betreff|objet|asunto|onderwerp|oggetto|sent|message-id) ?: ")
_QUOTED_MAIL = re.compile(r"(?i)forwarded message|original message ?-|^on .*\d.* wrote:$")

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
    lines = [_BARE.sub("", line).strip() for line in raw]
    edges = lines[:EDGE_LINES] + lines[-EDGE_LINES:]
    is_clipping = (
        any(map(_CLIPPING_NAME.fullmatch, [*folders, name]))
        or _CLIPPING_PROPERTY.search(front_matter[:10_000])
        or any(map(_SOURCE_LINE.match, edges))
        or any(map(_CLIPPING_LINE.search, raw))
    )
    if is_clipping:
        return "a clipping"
    if any(map(_QUOTED_MAIL.search, lines)) or _has_mail_headers(lines):
        return "a mail"
    if _is_chat(lines):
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


def is_chat_line(line: str) -> bool:
    """Whether it has a date, a time and a speaker, in whatever order and calendar a chat's export writes them."""
    line = _BARE.sub("", line[:LINE_CHARACTERS])
    return bool((stamp := _DATE_AND_CLOCK.match(line)) and _THEN_A_NAME.match(line, stamp.end()))


def _has_mail_headers(lines: list[str]) -> bool:
    return any(
        any(map(_SUBJECT.match, lines[max(at - 4, 0) : at + 5])) for at, line in enumerate(lines) if _SENDER.match(line)
    )


def _is_chat(lines: list[str]) -> bool:
    if any(map(is_chat_line, lines)) or any(map(_SUBTITLE.search, lines)):
        return True
    if any(map(_ASSISTANT.match, lines)) and any(map(_ASKER.match, lines)):
        return True
    for pattern in _TURNS:
        names = [found["name"].strip() for found in map(pattern.match, lines) if found]
        names = [name for name in names if not _LABELS.fullmatch(name) and len(name.split()) <= 3]
        # Speakers take turns, so there are few names, and they come back. Labels in a list do not.
        counts, changes = Counter(names), sum(one != other for one, other in pairwise(names))
        if (changes >= 2 and len(names) >= 1.3 * len(counts)) or (len(counts) == 2 and len(names) == len(lines)):
            return True
    return False
