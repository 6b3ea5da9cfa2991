"""Parses a recall query into its terms, the speakers and dates that it names, and the kind of question."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from wakeful.cognition.language.dates import Span, read_spans, without_dates
from wakeful.cognition.language.foreign import foreign_share, other_scripts, without_small_words
from wakeful.cognition.language.keywords import SOME_FOREIGN, fragments, search_terms
from wakeful.cognition.language.words import STOP_WORDS, caseless, fold, terms, words
from wakeful.cognition.types.trust import ASSISTANT, USER

MAX_CHARACTERS = 2000
_ASKS_WHEN = caseless(r"\bwhen\b|\bhow long\b|\b(?:what|which) (?:date|day|month|year|time)\b|什么时候|哪天|何时")
_ASKS_OVERVIEW = caseless(r"\b(?:summar|overview|recap|sum up)|总结|概括")
_HELPING = "is|are|was|were|do|does|did|has|have|had|would|will|that|of|in"
_KIND = caseless(
    r"\b(?:what|which|how many)\s+(?:(?:are|were|is) (?:some (?:of )?|the |my |\w+['’]s )*)?"
    rf"(?:(?:kinds?|types?|sorts?) of\s+)?(?:(?!(?:{_HELPING})\b)([\w+-]+)\s*){{1,3}}"
)
_OVER_TIME = caseless(
    r"\b(?:what|which|who|where|how)\b.*\b(?:(?:has|have) \w+|both|all|in common|ever)\b|\bwhat are\b"
)
_NOT_A_LIST = caseless(
    r"^when\b|\bhow (?:long|much|many (?:minutes|hours|days|weeks|months|years))\b"
    r"|\b(?:should|could|can|shall) (?:i|we|you)\b|\b(?:i|we) (?:should|could|can)\b|\bwould you\b"
)
_TALKING = caseless(
    r"\b(?:discuss|обсужда|обсуди|обговор|говорил|разговарива|besproch|gesprochen|geredet|habl[aoó]|discut|parl[aé]"
    r"|falam|convers[ao]m|rozmawia|konuştu)\w*"
)
"""In "what did we discuss in May", only the month says which records are meant."""
_BROAD = 7
"""A question with more terms than this describes the records that it wants."""


@dataclass(frozen=True)
class Query:
    text: str
    """What the embedder reads: the query without its dates and speakers, which have signals of their own."""
    terms: tuple[str, ...]
    fragments: tuple[str, ...]
    """Empty if it is English."""
    speakers: frozenset[str]
    spans: tuple[Span, ...]
    asks_when: bool
    asks_overview: bool
    asks_several: bool
    """It asks for a list, whose items were probably told at different times: "What sports has she tried?"."""
    kind: str
    """The term for the kind of thing that it asks for, such as "sport", or empty."""
    other_scripts: float
    """The share of its letters that are not Latin."""
    foreign: float
    """How much of it is not English, from 0 to 1."""


def read_query(text: str, speakers: Iterable[str], now: datetime, years: range, usually_foreign: float = 0) -> Query:
    """`speakers` are those that memory knows, and `years` those that it covers.

    `usually_foreign` is the share of its records that are not English. It is used if the query's language is unclear.
    """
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
    foreign = usually_foreign if (told := foreign_share(text)) is None else told
    # A date's words are evidence in English, where records repeat them. Their fragments would match anything.
    topic = without_dates(text) if spans and told else text
    topic = _TALKING.sub("", topic) if spans else topic
    bare = without_small_words(topic, text) if told else topic
    found = search_terms(bare, " ".join(sorted(named)))
    if not found and len(words(text)) == 1:  # a small word by itself can only be a name
        found = terms(text, keep=STOP_WORDS)
    kind = asked[1] if (asked := _KIND.search(text)) else ""
    return Query(
        text=" ".join(rest.split()) if terms(rest) else text,
        terms=tuple(dict.fromkeys(found)),
        fragments=tuple(dict.fromkeys(fragments(bare if spans else topic))) if found and foreign > SOME_FOREIGN else (),
        speakers=frozenset(named),
        spans=spans,
        asks_when=bool(_ASKS_WHEN.search(text)),
        asks_overview=bool(_ASKS_OVERVIEW.search(text)),
        asks_several=len(set(found)) <= _BROAD and _asks_several(text, kind),
        kind="".join(terms(kind)[-1:]),
        other_scripts=other_scripts(text),
        foreign=foreign,
    )


def _mention(speaker: str, folded_query: str) -> re.Pattern[str] | None:
    name = fold(speaker)
    if name not in folded_query or name in (USER, ASSISTANT):
        return None
    exact = name in STOP_WORDS  # "Will" is a speaker, "will" is not
    return re.compile(rf"(?<![A-Za-z0-9]){re.escape(speaker)}(?:['’]s)?(?![A-Za-z0-9])", 0 if exact else re.I)


def _asks_several(text: str, kind: str) -> bool:
    is_plural = kind.lower() in ("people", "children") or (kind.endswith("s") and not kind.endswith(("ss", "us", "is")))
    return bool(is_plural or _OVER_TIME.search(text)) and not _NOT_A_LIST.search(text)
