"""Splits text into words, sentences and stemmed terms."""

import re
import unicodedata
from collections.abc import Container
from itertools import pairwise
from typing import cast

import regex
import Stemmer


class _CompiledOnUse:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> object:
        setattr(self, name, found := getattr(re.compile(self.pattern, self._flags), name))
        return found


def on_use(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Like `re.compile`, but not until it is used. A command needs few of our patterns, and some are very large."""
    return cast("re.Pattern[str]", _CompiledOnUse(pattern, flags))


def caseless(pattern: str) -> re.Pattern[str]:
    """A pattern that ignores case, compiled on first use."""
    return on_use(pattern, re.IGNORECASE)


def vocabulary(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff"
SOUTHEAST_ASIAN = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
"""Thai, Lao, Burmese and Khmer, which put no spaces between words either."""
SPACED_LETTER = rf"(?:(?![{CJK}{SOUTHEAST_ASIAN}])[\p{{L}}\p{{N}}\p{{Mn}}\p{{Mc}}](?<!\p{{Variation_Selector}}))"
"""For `regex`: a letter, digit or vowel mark of a script that puts spaces between its words."""
CODE_OR_QUOTE = r"(?sm:```.*?(?:```|\Z)|^[ \t]*>.*?$)"
"""A pattern for Markdown's code blocks and quoted lines, which are not the writer's own words."""

STOP_WORDS = vocabulary("""
    a about above after again against all also am an and any are aren as at be because been before being below between
    both but by can cannot could couldn d did didn do does doesn doing don down during each few for from further had
    hadn has hasn have haven having he her here hers herself him himself his how i if in into is isn it its itself just
    ll m me more most my myself no nor not now of off on once only or other our ours ourselves out over own re s same
    she should shouldn so some such t than that the their theirs them themselves then there these they this those
    through to too under until up us ve very was wasn we were weren what when where which while who whom whose why will
    with would wouldn you your yours yourself yourselves
""")
_ACKNOWLEDGEMENTS = vocabulary("""
    ah alright bye cheers cool fine good got great ha haha hello hey hi hm hmm it k lol lot much nice noted oh ok okay
    perfect right so sure thank thanks thx understood very welcome you
""")

_WORD = regex.compile(rf"([{CJK}]+|(?:[{SOUTHEAST_ASIAN}](?<!\p{{P}}))+)|({SPACED_LETTER}+)")
_CHARACTER = regex.compile(r"\X")
_SIGNED_NAME = re.compile(r"(?<=[a-z])\+\+|(?<=\b[a-z])#(?!\w)", re.ASCII)
# Hebrew and Arabic vowel marks, which most writers leave out, and the invisible characters that stand inside words.
_OPTIONAL = re.compile("[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u0652\u0670\u00ad\u200c\u200d\u2060]")
_PLAIN_LETTERS = str.maketrans("ıđłøأإآ", "idloااا")
_ACCENTS = re.compile("[\u0300-\u036f]")
_SENTENCE_END = re.compile(
    r"(?:(?=\s)|(?<=[。！？]))"  # this only saves trying all the rest at every letter
    r"(?:(?<!\b[A-Z]\.)(?<!\b(?:Mr|Ms|Dr|St|vs)\.)(?<!\bMrs\.)(?<!\b(?:e\.g|i\.e|a\.m|p\.m)\.)(?<!^\d\.)"
    r"(?:(?<=[.!?؟।])|(?<=[.!?][\"”’)]))\s+|(?<=[。！？])|\n+)",
    re.MULTILINE,
)
_ASKING = re.compile(
    r"(?:what|when|where|which|who|whom|whose|why|how)(?:'s|\s+(?:\w+\s+){0,2}?"
    r"(?:is|are|was|were|do|does|did|can|could|should|would|will|has|have|had|am))\b"
    r"|(?:do|does|did|is|are|was|were|can|could|have|has|will|would|should)\s+(?:i|you|we|my|our|there)\b"
    r"|(?:please\s+)?(?:tell me|show me|remind me (?:what|when|where|who|which|how|of)|recall|list)\b",
    re.IGNORECASE,
)
QUESTION_MARKS = ("?", "？", "؟")
_QUESTION_ENDINGS = ("ですか", "ますか", "したか", "せんか", "吗", "嗎")
_MAX_WORD = 64
_stemmer = Stemmer.Stemmer("english")


def fold(text: str) -> str:
    """The text without case, accents or presentation forms."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text))).casefold()


def flat(text: str) -> str:
    """The folded text on one line, with single spaces."""
    return " ".join(fold(text).split())


def without_optional_marks(text: str) -> str:
    return _OPTIONAL.sub("", text)


def spelled_plainly(text: str) -> str:
    """The text as `words` spells it."""
    plain = without_optional_marks(fold(text)).translate(_PLAIN_LETTERS)
    return _SIGNED_NAME.sub(lambda sign: "sharp " if sign[0] == "#" else "plusplus ", plain)


def words(text: str) -> list[str]:
    """Folded words. Scripts without spaces come as overlapping pairs of characters, and "C#" as "csharp"."""
    found: list[str] = []
    for run, word in _WORD.findall(spelled_plainly(text)):
        if run:
            found += [each[:_MAX_WORD] for each in map("".join, pairwise(_CHARACTER.findall(run)))] or [run[:_MAX_WORD]]
        else:
            found.append(word[:_MAX_WORD])
    return found


def stem(word: str) -> str:
    return str(_stemmer.stemWord(word))


def terms(text: str, keep: Container[str] = ()) -> list[str]:
    """The stems of the words that carry meaning, in order. Stop words are left out, but for those to `keep`."""
    return [stem(word) for word in words(text) if word not in STOP_WORDS or word in keep]


def sentences(text: str) -> list[str]:
    return [part.strip() for part in _SENTENCE_END.split(text) if part.strip()]


def sentence_starts(text: str, after: int = 0) -> list[int]:
    """Where each sentence but the first starts. More text at the end changes none of these places."""
    length = len(text.rstrip())
    return [end.end() for end in _SENTENCE_END.finditer(text, after) if after < end.end() < length]


def is_question(sentence: str) -> bool:
    """Whether a sentence asks for something, with or without its question mark."""
    return sentence.rstrip(' "”’)!。').endswith(QUESTION_MARKS + _QUESTION_ENDINGS) or bool(_ASKING.match(sentence))


def only_asks(text: str) -> bool:
    return all(is_question(sentence) for sentence in sentences(text))


def is_noise(text: str) -> bool:
    """Whether the text is empty or a bare acknowledgement, which nobody will search for."""
    found = words(text[:200])
    return len(text.strip()) < 200 and all(word in _ACKNOWLEDGEMENTS for word in found)


def overlap(one: str, other: str) -> float:
    """The share of their terms that two texts have in common."""
    a, b = set(terms(one)), set(terms(other))
    return len(a & b) / len(a | b) if a or b else 0.0


def plural(noun: str, count: int) -> str:
    return noun if count == 1 else re.sub("(?<![aeiou])y$", "ie", noun) + "s"


def plural_ending(noun: str) -> str:
    return "es" if noun.endswith(("s", "x", "z", "ch", "sh")) else "s"
