"""Parses a recall query into its terms, the speakers and dates that it names, and the kind of question."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from wakeful.cognition.language.dates import Span, read_spans, without_dates
from wakeful.cognition.language.words import STOP_WORDS, caseless, fold, search_terms, terms
from wakeful.cognition.types.trust import ASSISTANT, USER

MAX_CHARACTERS = 2000
_ASKS_WHEN = caseless(r"\bwhen\b|\bhow long\b|\b(?:what|which) (?:date|day|month|year|time)\b|什么时候|哪天|何时")
_ASKS_OVERVIEW = caseless(r"\b(?:summar|overview|recap|sum up)|总结|概括")


@dataclass(frozen=True)
class Query:
    text: str
    """What the embedder reads: the query without its dates and speakers, which have signals of their own."""
    terms: tuple[str, ...]
    speakers: frozenset[str]
    spans: tuple[Span, ...]
    asks_when: bool
    asks_overview: bool
    latin: float
    """The share of its letters that are Latin."""


def read_query(text: str, speakers: Iterable[str], now: datetime, years: range) -> Query:
    """`speakers` are those that memory knows, and `years` those that it covers."""
    if len(text) > MAX_CHARACTERS:
        text = f"{text[: MAX_CHARACTERS // 2]} {text[-MAX_CHARACTERS // 2 :]}"
    folded = fold(text)
    named, rest = set(), text
    for speaker in speakers:
        if (mention := _mention(speaker, folded)) and mention.search(text):
            named.add(speaker)
            rest = mention.sub("", rest)
    spans = tuple(read_spans(text, now, years))
    rest = without_dates(rest) if spans else rest
    letters = [letter for letter in folded if letter.isalpha()]
    return Query(
        text=" ".join(rest.split()) if terms(rest) else text,
        terms=tuple(dict.fromkeys(search_terms(text))),
        speakers=frozenset(named),
        spans=spans,
        asks_when=bool(_ASKS_WHEN.search(text)),
        asks_overview=bool(_ASKS_OVERVIEW.search(text)),
        latin=sum(letter.isascii() for letter in letters) / len(letters) if letters else 1.0,
    )


def _mention(speaker: str, folded_query: str) -> re.Pattern[str] | None:
    name = fold(speaker)
    if name not in folded_query or name in (USER, ASSISTANT):
        return None
    exact = name in STOP_WORDS  # "Will" is a speaker, "will" is not
    return re.compile(rf"(?<![A-Za-z0-9]){re.escape(speaker)}(?:['’]s)?(?![A-Za-z0-9])", 0 if exact else re.I)
