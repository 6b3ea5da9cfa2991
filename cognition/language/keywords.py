"""What the keyword index stores for a text: its terms and, if it is not English, fragments of its words."""

import re
import unicodedata

import regex

from wakeful.cognition.language.words import (
    CJK,
    SOUTHEAST_ASIAN,
    SPACED_LETTER,
    STOP_WORDS,
    fold,
    terms,
    without_optional_marks,
    words,
)

SOME_FOREIGN = 0.05
"""A text of which more than this is not English has fragments."""
FRAGMENT = "¦"
"""Begins every fragment, so that none is taken for a word."""
_EDGE = "·"
_STEM_LETTERS = 4

_CJK_WORD = re.compile(f"[{CJK}]{{2,}}")
_HAN = re.compile("[\u3400-\u4dbf\u4e00-\u9fff]")
_SPELLED = regex.compile(rf"[{SOUTHEAST_ASIAN}]+|{SPACED_LETTER}+")
_BETWEEN_MARKS = re.compile(rf"[^\W_{CJK}]+")

_DOES = r"(?:['’]s\b| (?:is|was|has|had|and|said|told)\b)"
_SMALL_NAME = re.compile(
    r"(?<=[a-z] )(?!The\b)[A-Z][A-Za-z]{1,4}\b(?!['’][^s])"  # a capital in mid-sentence
    rf"|\b(?:An|Do){_DOES}"
    rf"|\b(?:Will|Don|Can)(?={_DOES}| \w{{3,}}(?:ed|s)\b(?<! this)| [A-Z][a-z]+\b(?![^.!?\n]{{0,200}}\?))"
    r"|(?<=, )(?:Will|Don)\b(?!['’]t)"
    r"|\b(?:did|does|is|about|with|from|for|to|my) (?:will|don)\b(?!['’]t)"
)


def small_names(text: str) -> set[str]:
    """The stop words that the text writes as names: "ask Will", "An is here", "the IT team"."""
    found = (match.split()[-1 if match.islower() else 0] for match in _SMALL_NAME.findall(text))
    return {word for written in found for word in words(written)[:1] if word in STOP_WORDS}


def search_terms(text: str, name: str = "") -> list[str]:
    """The terms of a speaker's name and a text, then the single Chinese characters, many of which are words too."""
    said = f"{name} {text}"
    characters = [one for run in _CJK_WORD.findall(fold(said)) for one in _HAN.findall(run)]
    return terms(name, keep=STOP_WORDS) + terms(text, keep=small_names(text)) + characters


def fragments(text: str) -> list[str]:
    """Every three letters in a row, and the first four of each word. The forms of a word share most of these.

    A text that is mostly Chinese, Japanese or Korean has none, since its terms are pairs of characters already.
    """
    spelled = _SPELLED.findall(without_optional_marks(unicodedata.normalize("NFKC", text).replace("İ", "i").casefold()))
    if 2 * sum(map(len, _CJK_WORD.findall(text))) > sum(len(word) for word in spelled if not word.isdecimal()):
        return []
    line = _EDGE.join(["", *spelled, ""])
    threes = (line[at : at + 3] for at in range(len(line) - 2))
    starts = (_EDGE + word[:_STEM_LETTERS] for word in spelled if len(word) >= _STEM_LETTERS)
    return [FRAGMENT + each for each in (*threes, *starts)]


def is_word_start(term: str) -> bool:
    """Whether it is the kind of fragment that two texts seldom share by chance."""
    return term.startswith(FRAGMENT + _EDGE) and len(term) > len(FRAGMENT) + _STEM_LETTERS


def former_terms(text: str) -> list[str]:
    """The terms that a store before revision 0009 has for the text. It cut words at every mark and sign."""
    return terms(" ".join(_BETWEEN_MARKS.findall(fold(text))))
