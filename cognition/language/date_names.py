"""A language's names for months and relative dates, from CLDR."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Any

import regex

from wakeful.cognition.language.date_grammar import Grammar

_UNITS = ("day", "week", "month", "year")
_WORD = regex.compile(r"[\p{L}\p{M}]+|\d+")
_OPTIONAL_MARKS = re.compile("[\\u0300-\\u036f\\u064b-\\u0655\\u093c]")  # accents, Arabic vowels and the Hindi nukta
_ENDING = re.compile("(?:[aeiouyí]|oga|ий|[аяеиьй]|ος)$")
_FLEETING_VOWEL = re.compile("[aeа](?=[rcр]$)")  # Serbian "oktobar" becomes "oktobru"


@dataclass(frozen=True)
class DateNames:
    months: dict[str, int]
    """Each form of each name, and the month's number."""
    abbreviations: dict[str, int]
    relative: dict[str, tuple[str, int]]
    """Phrases such as "gestern", with their unit and how many of it ago. A number in a phrase is "#"."""
    fillers: list[str]
    """The words inside a full date, such as Spanish "de"."""
    year_first: bool
    capitalized: bool


def load_names(grammar: Grammar) -> DateNames:
    from babel import Locale  # slow to import, and English never needs it

    locales = [Locale.parse(name) for name in grammar.locales.split()]
    months, abbreviations = (
        {
            _tidy(name).removeprefix("de ").removeprefix("d'"): number  # Catalan's come with their preposition
            for locale in locales
            for context in ("format", "stand-alone")
            for number, name in locale.months[context][width].items()
        }
        for width in ("wide", "abbreviated")
    )
    inflected = {
        stem + case: number
        for name, number in months.items()
        for stem in (_ENDING.sub("", name), _FLEETING_VOWEL.sub("", name))
        for case in grammar.cases.split()
    }
    layouts = [locales[0].date_formats["long"].pattern, locales[0].datetime_skeletons["yMMMM"].pattern]
    literals = re.findall(r"'([^']+)'|([^\W\x00-\x7f]+)", " ".join(layouts))
    return DateNames(
        months=inflected | months,
        abbreviations={name.rstrip(".॰"): number for name, number in abbreviations.items()},
        relative=_relative(grammar),
        fillers=sorted({quoted or bare for quoted, bare in literals}),
        year_first=layouts[0].startswith("y"),
        capitalized=locales[0].months["format"]["wide"][1].istitle(),
    )


def _relative(grammar: Grammar) -> dict[str, tuple[str, int]]:
    from babel.localedata import LocaleDataDict, load

    data: Any = load(grammar.locales.split()[0])
    fields = LocaleDataDict(data)["date_fields"]
    phrases: dict[str, tuple[str, int]] = {}
    for unit in _UNITS:
        for field in (fields[unit], fields[f"{unit}-short"]):
            phrases |= {_tidy(text): (unit, -shift) for shift, text in field.get("relative", {}).items() if shift <= 0}
            # Arabic and Hebrew have one word for "two days".
            phrases |= {_tidy(text): (unit, 2 if plural == "two" else 1) for plural, text in field["past"].items()}
    for synonym in filter(None, grammar.synonyms.lower().split(", ")):
        old, new = synonym.split(">")
        phrases |= {phrase.replace(old, new): meaning for phrase, meaning in phrases.items()}
    # Hungarian "ma" is a common word in too many other languages.
    return {phrase: meaning for phrase, meaning in phrases.items() if len(phrase.encode()) > 2}


def _tidy(name: str) -> str:
    return " ".join(
        unicodedata.normalize("NFC", name).lower().replace("’", "'").removesuffix("({0})").replace("{0}", "#").split()
    )


def plain_words(text: str) -> list[str]:
    """The words and numbers, without the case and the accents that people vary."""
    return list(_WORD.findall(unaccented(text.casefold())))


def unaccented(text: str) -> str:
    """Drops only the marks that people leave out when they type, so Thai and Indic vowels stay."""
    bare = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFD", text)).replace("ı", "i").replace("ł", "l")
    return unicodedata.normalize("NFC", bare)


def spelling_key(text: str) -> str:
    """The same for every spelling of a name or a phrase."""
    return "".join(plain_words(text))
