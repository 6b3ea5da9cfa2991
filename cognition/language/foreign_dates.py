"""Finds dates such as "в мае", "3. Mai 2024" and "hace 3 días", in languages other than English and Chinese."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice, pairwise
from typing import TypeAlias

import regex

from wakeful.cognition.language.date_grammar import GRAMMARS, LOOKALIKES, Grammar
from wakeful.cognition.language.date_names import load_names, plain_words, spelling_key
from wakeful.cognition.language.date_patterns import clues, date_pattern

_BUDDHIST_ERA = 543
_MAX_MATCHES = 20  # for each language, so that a pasted calendar costs no more than a long question
_ENGLISH = (
    "the|what|when|where|which|who|why|how|did|does|you|your|with|and|this|that|about|from|were|it|she|they|our|"
    "their|them|there|then|would|could|should|please|thanks|yesterday|today|last (?:week|month|year)"
)
# Before a capital they are often part of a title, which any language may quote.
_IS_ENGLISH = re.compile(rf"^\W*(?i:{_ENGLISH})\b|\b(?:{_ENGLISH})\b(?! [A-Z])")
_ALSO_ENGLISH = re.compile(
    r"(?:(?:in|a|till|under|half|begin|jan|feb|mar|apr|april|may|june?|jul|aug|august|sept?|september|oct|nov|november|"
    r"dec|december|\d+)\b(?:(?<!\d)\.|\.$|[\s,/-])*)+",
    re.IGNORECASE,
)
_MID_SENTENCE = regex.compile(r"(?<=\w )")
_NATIVE_DIGIT = re.compile(r"[^\D0-9]")
_SCRIPTS = {script: regex.compile(rf"\p{{{script}}}") for script in GRAMMARS if script != "Latin"}
_OTHER_LETTER = regex.compile(r"[^\P{L}\p{Latin}]")

Match: TypeAlias = regex.Match[str]


@dataclass(frozen=True)
class ForeignDate:
    start: int
    end: int
    parts: dict[str, str]
    """Either `unit` and `count`, for so many units ago, or `month` with any of `day`, `year` and `which` year."""
    ends_range: bool = False


def split_foreign_dates(text: str) -> tuple[list[ForeignDate], str]:
    """The dates in order, and the text without them. In that text, the digits of every script are 0 to 9."""
    if not text.isascii():
        text = _NATIVE_DIGIT.sub(lambda digit: str(int(digit[0])), unicodedata.normalize("NFC", text))
    languages = [language for script in _scripts(text) for language in _languages(script)]
    words = set(plain_words(text)) if languages else set()
    found = [date for language in languages if language.may_read(words) for date in language.read(text)]
    dates: list[ForeignDate] = []
    for date in sorted(found, key=lambda date: (date.start - date.end, not date.ends_range)):  # the longest wins
        if not any(date.start < other.end and other.start < date.end for other in dates):
            dates.append(date)
            text = text[: date.start] + " " * (date.end - date.start) + text[date.end :]
    return sorted(dates, key=lambda date: date.start), text


def _scripts(text: str) -> list[str]:
    """The scripts whose languages are worth loading. English and Chinese text needs none."""
    others = 0 if text.isascii() else len(_OTHER_LETTER.findall(text))
    scripts = [script for script, letter in _SCRIPTS.items() if others and letter.search(text)]
    return scripts if others * 10 >= len(text) or _IS_ENGLISH.search(text) else [*scripts, "Latin"]


@cache
def _languages(script: str) -> list["_Language"]:
    return [_Language(grammar) for grammar in GRAMMARS[script]]


class _Language:
    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        self._names = names = load_names(grammar)
        self._months = {spelling_key(name): number for name, number in (names.abbreviations | names.months).items()}
        self._relative = {spelling_key(phrase): meaning for phrase, meaning in names.relative.items()}
        self._clues = clues(grammar, names)
        self._to, self._and, self._between = (word.split("|") for word in f"{grammar.links} - - -".split()[:3])

    @cached_property
    def _pattern(self) -> regex.Pattern[str]:
        return date_pattern(self._grammar, self._names)

    @cached_property
    def _idioms(self) -> regex.Pattern[str]:
        return regex.compile(self._grammar.unless or "(?!)", regex.IGNORECASE)

    def may_read(self, words: set[str]) -> bool:
        """A quick test that spares most texts the pattern."""
        if self._grammar.spaced:
            return not self._clues.isdisjoint(words)
        return any(clue in word for word in words for clue in self._clues)

    def read(self, text: str) -> Iterator[ForeignDate]:
        candidates = islice(self._pattern.finditer(text), _MAX_MATCHES)
        matches = [match for match in candidates if not self._is_lookalike(match)]
        ranges = [(first, last) for first, last in pairwise(matches) if self._is_range(first, last)]
        listed = [last for first, last in pairwise(matches) if _link(first, last) in self._and and self._is_date(first)]
        for match in matches:
            if self._is_date(match) or match in listed or any(match in pair for pair in ranges):
                ends_range = any(match is last and self._in_order(first, last) for first, last in ranges)
                yield ForeignDate(match.start(), match.end(), self._parts(match), ends_range)

    def _is_lookalike(self, match: Match) -> bool:
        if _ALSO_ENGLISH.fullmatch(match[0]):  # the English patterns know more: "mid-September 2024"
            return True
        if match["abbreviation"]:  # "3 set", "5 out"
            return not (match["day"] and match["year"])
        start, end = match.span("month" if match["month"] else "relative")
        idioms = self._idioms.finditer(match.string, pos=max(start - 100, 0), endpos=end + 100)
        return any(idiom.start() < end and start < idiom.end() for idiom in idioms)

    def _is_date(self, match: Match) -> bool:
        """A month needs one sign that it is a date, and two if it may be a name or a noun."""
        if relative := match["relative"]:  # Ayer and Hoy are also surnames
            return not (relative.istitle() and _MID_SENTENCE.match(match.string, match.start()))
        if match["year"] or match["sure"] or self._grammar.unmistakable:
            return True
        name = match["month"]
        doubtful = spelling_key(name) in LOOKALIKES and name.istitle() != self._names.capitalized
        signs = len([cue for cue in match.captures("cue") if cue]) + bool(match["day"]) + bool(match["which"])
        return signs > doubtful

    def _is_range(self, first: Match, last: Match) -> bool:
        opening = first.string[max(first.start() - 20, 0) : first.start()].lower().split()[-1:]
        links = [*self._to, *(self._and if set(opening) & set(self._between) else [])]
        return bool(first["month"] and last["month"]) and _link(first, last) in links

    def _in_order(self, first: Match, last: Match) -> bool:
        """With no years, November to February cannot be joined into one span."""
        months = [self._months[spelling_key(match["month"])] for match in (first, last)]
        return months[0] <= months[1] or bool(first["year"] and last["year"])

    def _parts(self, match: Match) -> dict[str, str]:
        if relative := match["relative"]:
            unit, count = self._relative[spelling_key(re.sub(r"\d+", "", relative))]
            return {"unit": unit, "count": match["count"] or str(count)}
        parts = {"month": str(self._months[spelling_key(match["month"] or match["abbreviation"])])}
        if match["day"]:
            parts["day"] = match["day"]
        if year := int(match["year"] or 0):
            parts["year"] = str(year - _BUDDHIST_ERA if year > 2400 else year)
        elif match["which"]:
            parts["which"] = "last" if self._relative[spelling_key(match["which"])][1] else "this"
        return parts


def _link(first: Match, last: Match) -> str:
    """The first word after one date, if no more than that word stands before the next."""
    between = first.string[first.end() : last.start()].split()
    return (between or last[0].split())[0].lower() if len(between) < 2 else ""
