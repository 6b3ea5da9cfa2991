"""Recognises a chat or a transcript, from any program, by its shape: a few speakers who take turns."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

LINE_CHARACTERS = 200
"""How much of each line is looked at."""

_CLOCK = r"(?<![\d.])\d{1,2}(?:[:.]| ?h ?)\d\d(?![\d/-])"
_DATE = r"\d{1,4}\W{1,3}(?:\d\d?|[^\W\d]{3,9})\W{1,3}\d{2,4}|[^\W\d]{3,9}\.? \d\d?,? \d{4}|\d{2,4}[年년] ?\d\d?[月월]"
_NAME = r"[^\W\d][\w .'’@#-]{0,39}?|\+\d[\d ()-]{6,20}"
_MARKUP = re.compile(r"[*_\u200e\u200f\u202a-\u202e\ufeff]|^[\s>#-]+")
_DATE_AND_CLOCK = re.compile(
    rf"\W{{0,2}}\w{{0,9}}\W{{0,2}}(?:(?:{_DATE}).{{0,20}}?{_CLOCK}|{_CLOCK}.{{0,12}}?(?:{_DATE}))"
)
_THEN_A_NAME = re.compile(rf"[^:]{{0,24}}?(?::\d\d[^:]{{0,12}}?)?[\]\-–—|,)\s]\s*~?\s?(?P<name>{_NAME}) ?[:：](?:\s|$)")
_STAMP = re.compile(
    rf"(?:(?:{_DATE}|\d\d?/\d\d?|(?:Today|Yesterday) at|오[전후]|[上下]午)[\s,]{{0,3}})?"
    rf"{_CLOCK}(?::\d\d)?(?:\s?[AaPp][Mm]\b)?"
)
_BESIDE_A_STAMP = re.compile(
    rf"[\s\[\](),|—–-]*(?:From )?(?P<name>{_NAME})(?: to \w+)?(?:[\s\[(,—–-]*(?:\W*$)|(?P<mark>[:：\t,\]]).*)"
)
_IRC = re.compile(r"[\d\W]{0,24}<[@+ ]?(?P<name>[\w|^`-]{2,30})> [^<]+$")
_SPOKEN = re.compile(rf"\[?(?P<name>{_NAME})\]?(?: \([^)]*\))? ?[:：] ?(?:(?P<words>[^\W\d][^/]*)?$|[^\W\d]+\s)")
_SENTENCE = re.compile(r"[^\W\d]\W+[^\W\d]|[.?!。？！]")
_LABELS = re.compile(
    r"(?i)(?:to ?do|note|n\.?b|tip|warning|example|e\.g|step|q|a|question|answer|pro|con|plus|minus|idea|goal|task"
    r"|status|action|decision|result|reason|problem|solution|fix|title|topic|summary|description|date|time|where|when"
    r"|what|why|who|how|mood|weather|breakfast|lunch|dinner|snack|morning|afternoon|evening|today|yesterday|tomorrow"
    r"|done|next|plan|link|tag|type|name|address|phone|price|location|ingredient|method|input|output|before|after"
    r"|front|back|update|day|week|(?:mon|tues|wednes|thurs|fri|satur|sun)day)s?(?: \d+)?"
)
_ASSISTANT = re.compile(r"(?i)(?:assistant|chatgpt|claude|gemini|copilot|ai|bot|model|response)(?: said)?(?::|$)")
_ASKER = re.compile(r"(?i)(?:user|you|human|me|prompt)(?: said| asked)?(?::|$)")
_CAPTION = re.compile(r"\d\d:\d\d[.,]\d+ --> |^[\[(]?(?:00:)?0?0:0[0-9][\])]?$")
"""The time of a subtitle, or the first of a video's transcript."""
_HANDLE = re.compile(r"@\w{2,30}$")


def bare(line: str) -> str:
    """The start of a line, without Markdown's marks."""
    return _MARKUP.sub("", line[:LINE_CHARACTERS]).strip()


def is_chat_line(line: str) -> bool:
    """Whether it has a date, a time and a speaker, in whatever order and calendar a chat's export writes them."""
    stamp = _DATE_AND_CLOCK.match(line := bare(line))
    spoken = stamp and _THEN_A_NAME.match(line, stamp.end())
    return bool(spoken and not _LABELS.fullmatch(spoken["name"]))


def is_transcript(lines: Sequence[str]) -> bool:
    """`lines` are bare, and none is empty."""
    stamped = [line for line in lines if _DATE_AND_CLOCK.match(line)]
    if (stamped and 2 * sum(map(is_chat_line, stamped)) >= len(stamped)) or any(map(_CAPTION.search, lines)):
        return True
    if any(map(_ASSISTANT.match, lines)) and any(map(_ASKER.match, lines)):
        return True
    is_a_post = any(_is_a_name(line) and _HANDLE.match(under) for line, under in pairwise(lines))
    return is_a_post or any(_take_turns(names, len(lines)) for names in _speakers(lines))


def _speakers(lines: Sequence[str]) -> Iterator[list[str]]:
    """For each way of writing a speaker's name, the names that are written so."""
    yield [found["name"] for found in map(_IRC.match, lines) if found]
    spoken = [found for found in map(_SPOKEN.match, lines) if found]
    if any(_SENTENCE.search(found.string.partition(found["name"])[2]) for found in spoken) or not any(
        f["words"] for f in spoken
    ):
        yield [found["name"] for found in spoken]
    beside, above, below = [], [], []
    for before, line, after in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        if not _STAMP.search(line):
            continue
        rest = _STAMP.sub("", line, count=1)
        if not any(map(str.isalnum, rest)):
            above.append(before)
            below.append(after)
        elif found := _BESIDE_A_STAMP.fullmatch(rest):
            heads_a_text = after and not _STAMP.search(after)
            if found["mark"] in (":", "：", "\t") or (_is_a_name(found["name"]) and (found["mark"] or heads_a_text)):
                beside.append(found["name"])
    yield beside
    yield from ([*filter(_is_a_name, names)] for names in (above, below))


def _is_a_name(text: str) -> bool:
    is_capitalised = not any(word[0].islower() for word in text.split())
    return bool(re.fullmatch(_NAME, text) and (is_capitalised or "#" in text))


def _take_turns(names: list[str], lines: int) -> bool:
    """Whether a few names keep coming back, as speakers do and the labels of a list do not."""
    is_only_talk = lines <= 2 * len(names) and not any(map(_LABELS.fullmatch, names))
    names = [name.strip() for name in names if not _LABELS.fullmatch(name.strip()) and len(name.split()) <= 3]
    speakers, changes = len(set(names)), sum(one != other for one, other in pairwise(names))
    return (changes >= 2 and len(names) >= 1.3 * speakers) or (speakers == 2 and is_only_talk)
