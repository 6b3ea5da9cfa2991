"""Reads a sentence's particulars, such as its numbers, names and denials. A restatement must have the same ones."""

import re
from dataclasses import dataclass
from operator import eq

from wakeful.cognition.language.dates import mentions_time
from wakeful.cognition.language.entities import entities
from wakeful.cognition.language.first_hand import tells_of_a_deed
from wakeful.cognition.language.keywords import small_names
from wakeful.cognition.language.word_classes import CALENDAR, stems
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
_QUALIFYING = vocabulary("""
    after although apart before but down except however if maybe might off only out perhaps provided sometimes though
    unless until when while yet
""")
STANCE = stems("""
    able absolutely actually adore always amazing awesome believe best better big brilliant certainly clearly completely
    convinced definitely enjoy excellent fan fantastic far favorite favourite feel find fond frankly genuinely glad good
    great happier happiest happy honest honestly huge ideal keen like lot love lovely make mind much nice opinion
    perfect personally prefer pretty quite really reckon said say seriously simply still suit sure thing think totally
    truly view way wonderful
""")
"""Words of approval and emphasis, in which the wordings of one opinion differ."""


@dataclass(frozen=True)
class Particulars:
    substance: tuple[str, ...]
    """Its terms, without those of approval and emphasis."""
    exact: tuple[object, ...]
    """Its numbers, dates, denials and conditions, and whether it asks."""
    entities: frozenset[str]
    """The terms of its names and things."""
    is_dated: bool
    """It tells of something that happened, so on another day it would tell of something else."""

    def differing_words(self, other: "Particulars") -> int | None:
        """In how many terms the two differ. None if they differ in a particular, so that they cannot say the same."""
        own, theirs = set(self.substance) - set(other.substance), set(other.substance) - set(self.substance)
        named = self.entities | other.entities
        is_swap = 0 < len(own) == len(theirs)  # "is red" and "is blue" have nearly the same vector
        orders = ([term for term in dict.fromkeys(one.substance) if term in named] for one in (self, other))
        is_alike = (self.exact, self.is_dated) == (other.exact, other.is_dated) and eq(*orders)
        return len(own | theirs) if is_alike and not is_swap else None


def particulars(text: str) -> Particulars:
    marked = {word for word in words(text) if word in _COUNTING or word in _QUALIFYING or stem(word) in CALENDAR}
    return Particulars(
        substance=tuple(term for term in terms(text, keep=small_names(text)) if term not in STANCE),
        exact=(_NUMBER.findall(text), marked, len(_AGAINST.findall(text)), only_asks(text)),
        entities=frozenset(term for key in entities(text) for term in key.split()),
        is_dated=mentions_time(text) or tells_of_a_deed(text),
    )
