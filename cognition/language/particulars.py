"""Reads the particulars of a statement: what must be the same in another for it to say the same."""

import re
from dataclasses import dataclass

from wakeful.cognition.language.dates import mentions_time
from wakeful.cognition.language.entities import entities, is_name
from wakeful.cognition.language.first_hand import tells_of_a_deed
from wakeful.cognition.language.word_classes import CALENDAR
from wakeful.cognition.language.words import caseless, only_asks, stem, terms, vocabulary, words

_NUMBER = re.compile(r"[-−$€£]?\d+(?:[.,:/]\d+)*%?")
_COUNTING = vocabulary("""
    two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen
    nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million dozen half once twice first
    second third fourth fifth today tomorrow yesterday tonight morning mornings evening evenings noon midnight
""")
_AGAINST = caseless(
    r"\b(?:not|no|never|neither|nor|none|nothing|nobody|cannot|without|hardly|dont|cant|wont|isnt|doesnt|didnt"
    r"|hat(?:e[sd]?|ing)|dislik\w+|loathe\w*|awful|terrible|bad|worse|worst|less|stopped|quit|used to)\b|n['’]t\b"
)
_CONDITIONS = vocabulary("""
    although apart but except however if maybe might only perhaps provided sometimes though unless until when while yet
    before after
""")


@dataclass(frozen=True)
class Particulars:
    terms: tuple[str, ...]
    exact: tuple[object, ...]
    """Its numbers, dates, names, denials and conditions, and whether it asks."""
    things: frozenset[str]
    is_dated: bool
    """It tells of something that happened, so on another day it would tell of something else."""


def particulars(text: str) -> Particulars:
    said, found = words(text), entities(text)
    opening = found.get(stem(said[0]), "") if said else ""
    marked = {word for word in said if word in _COUNTING or word in _CONDITIONS or stem(word) in CALENDAR}
    names = {key for key, written in found.items() if is_name(written) and written != opening}
    return Particulars(
        terms=tuple(terms(text)),
        exact=(_NUMBER.findall(text), marked, names, len(_AGAINST.findall(text)), only_asks(text)),
        things=frozenset(found),
        is_dated=mentions_time(text) or tells_of_a_deed(text),
    )
