"""Phrase matching for erasure, and the receipt that an erasure returns."""

import re
from collections.abc import Set
from dataclasses import dataclass

import regex

from wakeful.cognition.language.entities import entities, is_name
from wakeful.cognition.language.words import SPACED_LETTER, flat, plural, terms
from wakeful.cognition.types.errors import InvalidInput
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.json_values import strings
from wakeful.cognition.types.limits import accept_text

ERASED = "[erased]"
_LONG_NUMBER = re.compile(r"(\d(?:[ -]?\d){6,})")


class Erased(Frozen):
    """One thing that an erasure would take."""

    kind: str
    id: str
    text: str


class Receipt(Frozen):
    """What an erasure took. Only a dry run's receipt holds any of the text."""

    dry_run: bool
    records: list[str]
    """The ids of the records that are erased entirely."""
    counts: dict[str, int]
    """How many of each kind of thing, such as "record", "sentence", "fact" or "trace"."""
    preview: list[Erased]
    unreached: list[str]
    """The places that it cannot reach, where a copy may remain."""

    @property
    def summary(self) -> str:
        return ", ".join(f"{count:,} {plural(kind, count)}" for kind, count in self.counts.items()) or "nothing"

    @property
    def facts_named(self) -> str:
        """A sentence, after a space, that names each fact of a preview. Empty if it has none."""
        facts = dict.fromkeys(item.text for item in self.preview if item.kind == "fact")
        return f" The facts that would go: {'; '.join(facts)}." if facts else ""

    def __str__(self) -> str:
        opening = f"{'Would erase' if self.dry_run else 'Erased'} {self.summary}.{self.facts_named}"
        return "\n".join([opening, "Not reached:", *(f"- {place}" for place in self.unreached)])


@dataclass(frozen=True)
class Phrase:
    """Words to erase, in any case, with or without accents. A long number may have any spacing."""

    whole: regex.Pattern[str]
    anywhere: regex.Pattern[str]
    text: str = ""

    @classmethod
    def of(cls, text: str, *, within_words: bool) -> "Phrase":
        folded = flat(accept_text(text, "text to erase"))
        if not folded:
            raise InvalidInput("The text to erase is empty.")
        parts = _LONG_NUMBER.split(folded)  # the numbers are at the odd places
        anywhere = "".join(
            "[ -]?".join(filter(str.isdecimal, part)) if at % 2 else regex.escape(part) for at, part in enumerate(parts)
        )
        before = f"(?<!{SPACED_LETTER})" if regex.match(SPACED_LETTER, folded[0]) and not within_words else ""
        after = f"(?!{SPACED_LETTER})" if regex.match(SPACED_LETTER, folded[-1]) and not within_words else ""
        return cls(regex.compile(before + anywhere + after), regex.compile(anywhere), text)

    def is_in(self, *values: object) -> bool:
        """Whether it occurs in any text of the values, which may be JSON."""
        return any(self.whole.search(flat(text)) for text in strings(list(values)))

    def is_inside_a_word_of(self, text: str) -> bool:
        return bool(self.anywhere.search(flat(text)))


NO_PHRASE = Phrase(regex.compile("(?!)"), regex.compile("(?!)"))
EVERYTHING = Phrase(regex.compile(""), regex.compile(""))


def gives_away(text: str, asked: str, source: str, unique_terms: Set[str]) -> bool:
    """Whether the assistant's `text` reveals a `source` that it was shown. `asked` is the message that it answered.

    `unique_terms` are those that no other source has. One may still be an everyday word that is used by chance, so it
    counts if it is a name or a number, if the question was about the source, or if it is much of the text.
    """
    own, known = set(terms(text)), set(terms(source))
    if not (repeated := own & known & unique_terms):
        return False
    names = {term for key, written in entities(source).items() if is_name(written) for term in key.split()}
    names |= {term for term in known if not term.isalpha()}
    return bool(repeated & names or known.intersection(terms(asked))) or 3 * len(repeated) >= len(own)
