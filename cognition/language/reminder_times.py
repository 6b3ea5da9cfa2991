"""Separates a reminder's time from its text. A word that may belong to either is reported as a `Doubt`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import takewhile

from wakeful.cognition.language.dates import MONTHS, WEEKDAYS
from wakeful.cognition.language.numbers import NUMBER
from wakeful.cognition.language.reminder_requests import Doubt
from wakeful.cognition.language.time_phrases import HOURS_OR_MINUTES, ORDINAL, PART, Piece, find_pieces, spelled
from wakeful.cognition.language.words import caseless, vocabulary

_DAYS = "|".join(WEEKDAYS)
_STRAYS = {
    "day": rf"today|tonight|tomorrow|(?:{_DAYS})|{'|'.join(month for month in MONTHS if month != 'may')}|"
    r"(?:in|of|early|mid|late) (?:may|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)|"
    r"(?:next|coming|following) \w+|days?|weeks?|weekends?|fortnights?|months?|years?|"
    r"(?:on|by) (?:the )?\d+\w*(?:[/.-]\d+)*|\d+[/.-]\d+[/.-]\d+|"
    r"christmas|xmas|easter|halloween|thanksgiving|eve|payday|"
    r"(?:in|this) (?:the )?(?:spring|summer|autumn|fall|winter)|"
    r"on (?:\w+ )?(?:\w+'s )?(?:\w+day|anniversary)|\w*(?:morr?ow|moro)|mañana|demain|morgen|"
    r"tm\w{1,3}|eo[wmy]|in 20\d\d|\d\d?\.\d\d?(?= \||$)|\d+ ?[dw]",
    "hour": rf"{PART}|noon|midnight|o'clock|(?:lunch|dinner|tea|bed) ?time|dawn|dusk|sunrise|sunset|eod|cob|later|soon|"
    r"early|late|(?:at|with|during|over) (?:breakfast|lunch|dinner)|(?:at|around|by) \d+\w*|\d+ ?ish|[ap]m|"
    r"hours?|hrs|(?:an|one) hr|minutes?|mins?|\S*\d ?(?:[ap]m|h|hrs?|mins?)(?:ish)?",
    "event": r"(?<!look )after|before|beforehand|prior|ahead of|in advance|when|whenever|once|as soon as|while",
    "repeat": rf"every|(?:{_DAYS}|weekday|weekend|{PART})s|(?:bi-?|semi-?)\w+ly|alternat\w+|repeat\w*|recurring|"
    r"regularly|again|twice|times (?:a|per)|m-f|mwf",
    "limit": r"until|unless|except|excluding|skip\w*|but not|starting|beginning|ending|only (?:on|in|if|when)|(?<!see )"
    r"(?<!check )(?<!ask )if|during|for the (?:rest|next)|through(?:out)?",
}
_STRAY = re.compile(r"(?<![\w'-])(?:" + "|".join(f"(?P<{name}>{form})" for name, form in _STRAYS.items()) + r")\b")
_OWNERS = vocabulary("the a an my your our his their its good for about of re to last")
"""A time after one of these belongs to the text: "the Sunday Times", "a table for 8pm"."""
_LEADS_ON = vocabulary("before after from until since than past not early late mid next every was due it's")
_QUALIFIES = re.compile(rf"{NUMBER}|{ORDINAL}|other|most|some|few|several|all|both|odd|even|one|final")
_ADDS = vocabulary("and or then again also plus")
_GOES_ON = vocabulary("about to so because and re with as after before until unless when if")
_WEAK = re.compile(
    rf"{PART}s?|(?:sun|sat|wed)|(?:\d+(?:st|nd|rd|th)|second)(?: day)?|\d+/\d+|lunch ?time|"
    rf"for .*(?:{HOURS_OR_MINUTES}|sec).*"
)
"""Too ordinary to begin a time within a text: "movie night", "run for 30 minutes"."""
_MAY_BE_TEXT = re.compile(rf"(?:on )?sun|sat|(?:the )?{ORDINAL}|\d+/\d+")
"""No time if more words follow: "sun cream", "the 2nd floor"."""
_CLASH = caseless(r"morning.*(?:\d ?p\.?m|\b(?:1[3-9]|2\d):)|(?:afternoon|evening).*\d ?a\.?m")
_FREQUENT = re.compile(HOURS_OR_MINUTES)


@dataclass(frozen=True)
class Split:
    text: str
    pieces: Sequence[Piece]
    doubts: Sequence[Doubt]


def split(text: str, front: Sequence[Piece], *, is_statement: bool) -> Split:
    """`front` is the time that came next to "remind me". A statement, as in "that the bins go on Friday", is kept
    whole, since its time is part of what it says.
    """
    words = text.split()
    plain = [spelled(word).strip(",.!?;:()") for word in words]
    found, taken = find_pieces(words), list(front)
    from_text: list[Piece] = []
    for phrase in reversed([*_phrases(found)]):
        if _is_free(phrase, words, plain) and _completes(phrase, taken, is_statement=is_statement):
            taken, from_text = taken + phrase, from_text + phrase
        elif phrase[0].kind == "date" and len(phrase) == 1 and _lacks_only_a_date(taken):
            taken, found = taken + phrase, [piece for piece in found if piece not in phrase]
    used = {place for piece in from_text for place in range(piece.start, piece.end)}
    left = [piece for piece in found if piece not in from_text]
    gone = used | {place for piece in taken[len(front) :] for place in range(piece.start, piece.end)}
    masked = ["|" if place in gone else word for place, word in enumerate(plain)]
    doubts = [
        Doubt(aspect, " ".join(words[start:end]).rstrip(",.!?;:"))
        for aspect, start, end in sorted(_mentions(left, masked), key=lambda mention: mention[1])
        if _matters(aspect, plain, (start, end), front, taken, is_statement=is_statement)
    ]
    kept = words if is_statement else [word for place, word in enumerate(words) if place not in used]
    return Split(" ".join(kept).strip(" ,;:-"), taken, doubts)


def _phrases(pieces: Sequence[Piece]) -> Iterator[list[Piece]]:
    """The runs of pieces with no word between them."""
    phrase: list[Piece] = []
    for piece in pieces:
        if phrase and piece.start > phrase[-1].end:
            yield phrase
            phrase = []
        if phrase or not _WEAK.fullmatch(piece.text) or _is_followed_by_a_time(piece, pieces):
            phrase.append(piece)
    if phrase:
        yield phrase


def _is_followed_by_a_time(piece: Piece, pieces: Sequence[Piece]) -> bool:
    return piece.text in ("sat", "sun", "wed") and any(n.start == piece.end and n.aspect == "hour" for n in pieces)


def _is_free(phrase: Sequence[Piece], words: Sequence[str], plain: Sequence[str]) -> bool:
    """Whether the phrase could be lifted out of the text."""
    start, end = phrase[0].start, phrase[-1].end
    before = plain[start - 1] if start and words[start - 1][-1].isalnum() else ""
    is_bare = phrase[0].kind == "weekdays" and not phrase[0].text.startswith(("on ", "by ", "next ", "this "))
    if before in _OWNERS | _LEADS_ON | _ADDS or (is_bare and _QUALIFIES.fullmatch(before)):
        return False
    return not start or end == len(words) or words[end - 1][-1] in ",.;!?" or plain[end] in _GOES_ON


def _completes(phrase: Sequence[Piece], taken: Sequence[Piece], *, is_statement: bool) -> bool:
    """Whether the phrase says only what the time still lacks."""
    if not taken:
        return any(piece.aspect != "limit" for piece in phrase) or not is_statement
    has, gives = _aspects(taken), _aspects(phrase)
    if is_statement or _CLASH.search(" ".join(piece.text for piece in [*taken, *phrase])):
        return False
    if "limit" in gives and "repeat" not in has | gives:
        return False
    if "repeat" in gives and "day" in has and not any(piece.kind in ("date", "monthday", "nth") for piece in taken):
        return False  # "tomorrow, to tell Bo that the bins go every Friday"
    if "repeat" in has and [piece.kind for piece in phrase] == ["count"]:
        return False  # "every day, to do the exercises 3 times"
    kinds = {piece.kind for piece in taken}
    return not (has & gives) - {"hour", "limit"} and not any(
        piece.kind in kinds or (piece.aspect == "hour" and kinds & {"offset", "clock"} and "hour" in has)
        for piece in phrase
    )


def _lacks_only_a_date(taken: Sequence[Piece]) -> bool:
    return any("year" in piece.text and piece.repeats for piece in taken) and "day" not in _aspects(taken)


def _aspects(pieces: Sequence[Piece]) -> set[str]:
    found = {piece.aspect for piece in pieces} | {"repeat" for piece in pieces if piece.repeats}
    is_exact = any(
        piece.kind == "offset" and not re.search("day|week|night|month|year", piece.text) for piece in pieces
    )
    return found | {"hour"} if is_exact else found


def _mentions(left: Sequence[Piece], plain: list[str]) -> Iterator[tuple[str, int, int]]:
    """The words of time that stay in the text: what they tell, and their places."""
    for piece in left:
        plain[piece.start : piece.end] = ["|"] * (piece.end - piece.start)
        if piece.text.startswith("for ") and _WEAK.fullmatch(piece.text):
            yield "length", piece.start, piece.end
        elif not _MAY_BE_TEXT.fullmatch(piece.text) or plain[piece.end : piece.end + 1] in ([], ["|"]):
            yield "repeat" if piece.repeats else piece.aspect, piece.start, piece.end
    for place, word in enumerate(plain):
        alike = [day for day in ("tomorrow", *WEEKDAYS) if day[0] == word[:1] and day not in word]
        if word.isalpha() and get_close_matches(word, alike, 1, 0.75):  # perhaps a typo
            yield "day", place, place + 1
    joined = " ".join(word.replace(" ", "_") for word in plain)
    for found in _STRAY.finditer(joined):
        end = joined.count(" ", 0, found.end()) + 1
        more = len([*takewhile("|".__ne__, plain[end : end + 3])]) if found.lastgroup in ("event", "limit") else 0
        yield str(found.lastgroup), joined.count(" ", 0, found.start()), end + more


def _matters(
    aspect: str,
    plain: Sequence[str],
    place: tuple[int, int],
    front: Sequence[Piece],
    taken: Sequence[Piece],
    *,
    is_statement: bool,
) -> bool:
    """Whether words that stay in the text could change when the reminder should come."""
    (start, end), has = place, _aspects(taken)
    before, is_last = plain[start - 1] if start else "", end == len(plain)
    is_owned = (before in _OWNERS and not plain[start].startswith("every")) or plain[end - 1].endswith("'s")
    stated = _aspects(front) | ({"day"} if "repeat" in _aspects(front) else set())
    if before in _ADDS and aspect != "length" and (aspect != "event" or "hour" not in stated):
        return True
    if aspect == "length":
        return is_last and any(piece.kind == "period" and _FREQUENT.search(piece.text) for piece in taken)
    if aspect == "limit":
        return "repeat" in has or (not front and plain[start] not in ("for", "through"))
    if aspect == "repeat":
        return not is_owned and not (is_statement and "day" in stated)
    if aspect == "event":
        return "hour" not in stated
    if is_owned:
        return aspect not in has and not front and not (aspect == "hour" and not is_last)
    return aspect not in stated
