"""Finds the pieces of an English phrase of time in a text, such as "every other", "Friday" and "at 5pm"."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import accumulate

from wakeful.cognition.language.dates import MONTHS, WEEKDAYS
from wakeful.cognition.language.numbers import NUMBER
from wakeful.cognition.language.words import on_use

_ORDINALS = (
    "fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth "
    "sixteenth seventeenth eighteenth nineteenth twentieth"
)
_SPELLINGS = {
    r"tom+or+ow?|tm[or]?r?w|tmr|2mor+ow?|tomoz|tomo": "tomorrow",
    r"(?:to|2)ni(?:te|ght)": "tonight",
    r"2day|tday|tdy": "today",
    r"nite": "night",
    r"arvo|aft": "afternoon",
    r"morn": "morning",
    r"mon|mond[ya]": "monday",
    r"tues?": "tuesday",
    r"weds|wensday": "wednesday",
    r"thu(?:rs?)?": "thursday",
    r"fri|fridy": "friday",
    r"sund[ya]": "sunday",
    r"everyday": "every day",
    r"each|evry|ev": "every",
    r"nxt": "next",
    r"till?|untill|thru": "until",
    r"annually": "yearly",
    r"(\d*)wks?": r"\1 weeks",
    r"(\d*)(?:mths?|mos)": r"\1 months",
    r"(\d*)yrs?": r"\1 years",
    r"(\d+)hr?(\d\d)(?:m|mins?)?": r"\1h \2m",
    r"(\d\d?)([0-5]\d)([ap]m)": r"\1:\2\3",
    r"([\d:]+[ap])": r"\1m",
    r"@(\d.*)?": r"at \1",
    r"o'?clock": "o'clock",
    r"&|\+": "and",
    "first": "1st",
    "third": "3rd",
} | {word: f"{number}th" for number, word in enumerate(_ORDINALS.split(), 4)}
_MISSPELT = ("tomorrow", "tonight", "today", "february", "minutes", *WEEKDAYS)

WEEKDAY = rf"(?:{'|'.join(WEEKDAYS)}|mon|tues?|wed|thu(?:rs?)?|fri|sat|sun)"
MONTH = rf"(?:{'|'.join(MONTHS)}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)"
PART = r"(?:morning|afternoon|evening|night)"
HOURS_OR_MINUTES = r"hour|min|hrs?\b"
"""Finds those units anywhere in a piece's text, but not the "hr" of "three"."""
NOT_FORTNIGHT = "(?<!fort)"
"""Goes before a search for "night"."""
UNIT = r"(?:sec(?:ond)?s?|min(?:ute)?s?|h(?:ou)?rs?|days?|weeks?|fortnights?|months?|years?|[smhdw])"
_HOW_MANY = rf"half an? |(?:a )?quarter of an |(?:a )?couple (?:of )?|\d{{1,6}}\.\d+ ?|{NUMBER}(?: and a half)? ?|an? "
AMOUNT = rf"({_HOW_MANY})({UNIT})\b"
DURATION = rf"{AMOUNT}(?: and a half)?(?:,? (?:and )?{AMOUNT})*"
ORDINAL = r"(?:\d\d?(?:st|nd|rd|th)|second)"
HOUR = r"(?:\d\d?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)"
MINUTES = r"(?:[:.]\d\d| [0-5]\d(?= ?[ap]\.?m\b)| (?:fifteen|thirty|forty[- ]five))"
PAST = r"(?:half(?: past)?|(?:a )?quarter (?:past|to)|(?:five|ten|twenty|5|10|20|25) past) "
_AM_PM = r" ?[ap]\.?m\b"
_CLOCK = (
    rf"(?:(?:{PAST})?{HOUR}{MINUTES}?(?: o'clock)?{_AM_PM}|\d\d?:\d\d|{PAST}{HOUR}|{HOUR} o'clock|"
    rf"(?:12 )?(?:noon|midday|midnight)|{HOUR}{MINUTES}?(?= (?:in the|this|at) {PART}| tonight))"
)
_ANY_CLOCK = rf"(?:{_CLOCK}|(?:[01]\d|2[0-3])[0-5]\d|{HOUR}{MINUTES}?)"
_AND = r"(?:,? and |, ?|/)"
_DAY_NAME = rf"(?:{WEEKDAY}|week ?day|work(?:ing )?day|business day|weekend)"
_DAY_NAMES = (
    rf"(?:from )?{WEEKDAY}(?: ?[-\u2013] ?| (?:to|through|until) ){WEEKDAY}|"
    rf"{_DAY_NAME}s?(?:(?:{_AND}| )(?:on )?{_DAY_NAME}s?\b)*"
)
_DATE = (
    rf"\d{{4}}-\d\d-\d\d|(?:the )?(?:{ORDINAL}|\d\d?) (?:of )?{MONTH}\b(?:,? \d{{4}})?|"
    rf"{MONTH}\.? (?:the )?(?:{ORDINAL}|\d\d?)\b(?!:\d|{_AM_PM})(?:,? \d{{4}})?|"
    r"\d\d?/\d\d?(?:/\d\d(?:\d\d)?)?|\d\d?\.\d\d?\.\d{4}"
)
_NEAR = r"(?:the )?day after tomorrow|today|tonight|tomorrow|yesterday"
_OF_MONTH = r"(?: (?:of|in) (?:the|this|next) month| (?:of|in)(?= every))"
_PERIOD = r"(?:minute|hour|day|week|fortnight|month|quarter|year)"
_KINDS = {
    "window": rf"(?:between|from) {_ANY_CLOCK}(?: (?:and|to|until) | ?- ?){_ANY_CLOCK}",
    "until": rf"(?:until|through|up (?:to|until)|ending(?: on)?) (?:{_DATE}|{_NEAR}|(?:next )?{WEEKDAY}|the {ORDINAL}|"
    rf"(?:the )?end of (?:the month|the year|{MONTH})|{_CLOCK})",
    "span": rf"for (?:the next )?{DURATION}|for the next (?:hour|week|fortnight|month|year)",
    "except": rf"(?:except|but not|apart from|excluding)(?: on| for| at)? (?:{_DAY_NAMES})",
    "period": rf"every (?:{DURATION}|(?:other |single |{ORDINAL} |half )?{_PERIOD}(?! of))|"
    rf"(?:hour|dai|night|week|fortnight|month|quarter|year)ly|"
    rf"(?:once|twice|{NUMBER} times) (?:(?:a|an|per|every) {_PERIOD}|daily)|(?:just|only) once",
    "count": rf"(?:for )?{NUMBER} times(?: in (?:all|total))?|twice|\d+x|x\d+",
    "every": rf"every(?: other)?(?= (?:{_DAY_NAME}|{PART}|{MONTH}|\d|second \w|last))",
    "starting": rf"(?:starting|beginning)(?: from)?|from(?= (?:today|tomorrow|next|{_DATE}|{WEEKDAY}\b(?!-| to )))",
    "offset": rf"(?:in|after) (?:about |like |around )?{DURATION}(?: from now|'? time| or so)?|"
    rf"{DURATION} (?:from now|ago)|in \d\d?(?= (?:to|about)\b|$)",
    "shift": rf"{DURATION} from(?= (?:today|tomorrow|{WEEKDAY}))|a week(?= (?:today|tomorrow|on {WEEKDAY}))|"
    rf"(?:{DURATION}|the day) before(?= (?:{_DATE}|{WEEKDAY}\b))",
    "nth": rf"(?:on )?(?:the )?(?:{ORDINAL}|last) (?:{_DAY_NAME}{_OF_MONTH}|{WEEKDAY}(?: (?:of|in) {MONTH})?)",
    "date": rf"(?:on |by )?(?:{_DATE})",
    "monthday": rf"(?!(?:1st|second),? (?!of |in |and |day|at |every|\d))(?:on |by )?(?:the )?"
    rf"(?:{ORDINAL}(?! (?:thing|chance|time|opportunity|moment|light)\b)|last day)"
    rf"(?:{_AND}(?:the )?(?:{ORDINAL}|last day))*(?: day)?"
    rf"{_OF_MONTH}?|(?:at |by )?(?:the )?(?:end|start|beginning){_OF_MONTH}",
    "near": rf"(?:by |later )?(?:{_NEAR})",
    "week": rf"(?:this|next) (?:week|month|year)|(?:in|during|throughout) {MONTH}(?! \d)",
    "weekdays": rf"(?:on |by )?(?:this coming |next |this )?(?:{_DAY_NAMES})",
    "clock": rf"(?:(?:at |by )?(?:around |about )?{_CLOCK}|at {_ANY_CLOCK}(?! {MONTH}\b| to {HOUR}))"
    rf"(?:(?:, {_CLOCK})*,? and (?:at )?{_CLOCK})?(?: sharp)?",
    "part": rf"(?:in the |this |at )?{PART}s?|(?:at )?lunch ?time|(?:the )?1st thing(?: in the morning)?",
}
_PIECE = on_use(
    "(?<![^ (])(?:" + "|".join(f"(?P<{kind}>{form})" for kind, form in _KINDS.items()) + r")(?=[,.!?;:)]*(?: |$))"
)
_ASPECTS = {
    "hour": ("clock", "part", "window"),
    "repeat": ("period", "every"),
    "limit": ("until", "span", "count", "except", "starting"),
}


@dataclass(frozen=True)
class Piece:
    kind: str
    text: str
    """In lower case and standard spelling."""
    start: int
    end: int
    """Its place, counted in words."""

    @property
    def aspect(self) -> str:
        """What it tells: the "day", the "hour", how it will "repeat", or a "limit" to that."""
        return next((aspect for aspect, kinds in _ASPECTS.items() if self.kind in kinds), "day")

    @property
    def repeats(self) -> bool:
        if self.kind == "weekdays":
            return bool(re.search(r"(?:day|end)s\b|[-\u2013]| (?:to|through|until) ", self.text))
        return self.aspect == "repeat" or (self.kind == "part" and self.text.endswith("s"))


def find_pieces(words: Sequence[str]) -> list[Piece]:
    plain = [*map(spelled, words)]
    starts = [0, *accumulate(len(word) + 1 for word in plain)]
    return [
        Piece(
            str(found.lastgroup), found[0], bisect_right(starts, found.start()) - 1, bisect_right(starts, found.end())
        )
        for found in _PIECE.finditer(" ".join(plain))
    ]


def leading_phrase(text: str) -> tuple[list[Piece], str]:
    """The pieces with which the text begins, and the rest of it."""
    words, end, phrase = text.split(), 0, []
    for piece in find_pieces(words):
        if piece.start == end:
            phrase.append(piece)
            end = piece.end
    return phrase, " ".join(words[end:])


def whole_phrase(text: str) -> list[Piece]:
    """The pieces of a text that is nothing but a time."""
    phrase, rest = leading_phrase(text)
    return [] if rest else phrase


def joined(pieces: Sequence[Piece]) -> str:
    return " ".join(piece.text for piece in pieces)


def spelled(word: str) -> str:
    """ "tomorrow" for "Tmrw", with any punctuation that follows it."""
    word = word.lower().replace("’", "'")
    bare = word.rstrip(",.!?;:)")
    for form, standard in _SPELLINGS.items():
        if found := re.fullmatch(form, bare):
            return found.expand(standard).strip() + word[len(bare) :]
    swapped = [known for known in _MISSPELT if known[0] == bare[:1] and sorted(known) == sorted(bare)]
    may_be_a_slip = len(bare) > 5 and bare.isalpha() and not bare.endswith(("days", "minute"))
    close = swapped or (get_close_matches(bare, _MISSPELT, 1, 0.87) if may_be_a_slip else [])
    return close[0] + word[len(bare) :] if close else word
