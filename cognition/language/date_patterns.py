"""Builds the pattern for one language's dates from its names and its grammar."""

from collections.abc import Iterable
from itertools import product

import regex

from wakeful.cognition.language.date_grammar import Grammar
from wakeful.cognition.language.date_names import DateNames, plain_words, unaccented

_GAP = r"[\s.,/،-]{0,3}"
_DAY = r"(?<!\d[.,:]?)(?P<day>3[01]|[12]\d|0?[1-9])(?![:,]?\d)"
_ORDINAL = r"(?:\.|er|e|º|°|:[ae]|ης?|-\p{L}{1,4})?"
_YEAR = r"(?<!\d)(?P<year>(?:19|20)\d\d|(?<=\p{Thai}.{0,3})2[45]\d\d)(?!\d)"
_COUNT = r"(?<!\d[., ]?)(?P<count>[1-9]\d{0,2})"
_SIGNS = {" ": r"\s*", "'": "['’]", "#": _COUNT}


def date_pattern(grammar: Grammar, names: DateNames) -> regex.Pattern[str]:
    """Matches a relative date, or a month with whatever stands around it that belongs to a date.

    A `cue` is a word or an ending that suggests a month, and a `sure` one settles it. `which` is this year or last.
    """
    before = _either(
        _spelled(word[:-1]) + r"[\s-]?" if word[-1] == "-" else _spelled(word) + r"[\s-]+"
        for word in grammar.before.split()
    )
    suffix = _either(regex.escape(word[1:]) for word in grammar.after.split() if word[0] == "-")
    postposition = _any(word for word in grammar.after.split() if word[0] != "-")
    filler = _any([*names.fillers, *grammar.of.split()])
    year_ago = _any(phrase for phrase, (unit, _) in names.relative.items() if unit == "year" and "#" not in phrase)
    year = rf"(?:{_YEAR}(?:\s?{filler})?|(?P<which>{year_ago}))"
    month = rf"(?:(?P<month>{_any(names.months)})|(?P<abbreviation>{_any(names.abbreviations)}))(?!(?<=\d)\d)"
    month += rf"(?:(?P<sure>['’]{suffix}|\s+{postposition})|(?P<cue>{suffix}))?"
    if names.year_first:
        date = rf"(?:{year}{_GAP})?{month}(?:\s*{_DAY}(?:\s?{filler}|{_ORDINAL if grammar.spaced else '(?!)'}))?"
    else:
        date = (
            rf"(?:(?P<which>{year_ago})\s*{before}?|{_YEAR}\s+(?:{filler}\s+)?)?"
            rf"(?:{_DAY}{_ORDINAL}\s*(?P<cue>(?:{filler}|d[e'’])[\s-]*)?)?{month}"
            rf"(?:{_GAP}(?:{filler}\s*|{before}){{0,2}}{year})?"
        )
    # A short phrase keeps its accents and spaces, or Swedish "i år" would match Romanian "iar".
    phrases = sorted(names.relative, key=len, reverse=True)
    relative = _either(
        _spelled(phrase) if len(phrase) > 4 or not grammar.spaced else regex.escape(phrase) for phrase in phrases
    )
    relative = rf"(?P<relative>{relative}){suffix}?"
    edge = r"\b" if grammar.spaced else ""
    end = r"(?!\w)" if grammar.spaced else ""
    return regex.compile(rf"{edge}(?:(?P<cue>{before}){{0,2}}{date}|{relative}){end}", regex.IGNORECASE)


def clues(grammar: Grammar, names: DateNames) -> set[str]:
    """Plain words, of which any text that the pattern matches has at least one."""
    prefixes = [word[:-1] for word in grammar.before.split() if word[-1] == "-"]
    suffixes = [word[1:] for word in grammar.after.split() if word[0] == "-"]
    forms = product(["", *prefixes], [*names.months, *names.abbreviations, *names.relative], ["", *suffixes])
    spellings = (plain_words("".join(form)) for form in forms)
    return {clue for words in spellings for clue in (max(words, key=len), "".join(words))}


def _either(patterns: Iterable[str]) -> str:
    return f"(?:{'|'.join(patterns) or '(?!)'})"


def _any(phrases: Iterable[str]) -> str:
    return _either(map(_spelled, sorted(phrases, key=len, reverse=True)))


def _spelled(phrase: str) -> str:
    """A pattern in which accents may be left out but not added: "aout" is "août", but "mają" is not "maja"."""
    return "".join(_SIGNS.get(letter) or _letter(letter) for letter in phrase)


def _letter(letter: str) -> str:
    plain = unaccented(letter)
    if plain == letter:
        return str(regex.escape(letter))
    return f"[{letter}{plain}]" if plain else f"{letter}?"
