"""Tells English from other languages, by script and by small words. It never says which other language a text is in."""

import regex

from wakeful.cognition.language.words import STOP_WORDS, vocabulary

# English stop words that are common in some other language too.
_SHARED = vocabulary("""
    a all also am an are as at be but by can d do don for had has have he her here him i in is just ll m me
    more most my no nor of off on once or over re s same so such t than to under us ve was we will
""")
# Small words of other languages that use Latin letters, a line or two for each family. None is a common English word.
_FOREIGN = vocabulary("""
    der das und ist nicht ich ein eine einen einem mein meine meinen meiner wir wie wer wo wann warum welche welcher
    habe haben hast sind mit von zu zum zur im auf für auch sich dem des nach bei wurde heute gestern
    wohin woher wieso wen wem gibt kann hatte wird aber oder noch schon jetzt sehr wenn dass sie ihr unser unsere mich
    het een ik niet mijn zijn wat waar wie hoe heb heeft voor naar ook dat deze
    och att är jag inte det på og jeg ikke har hvad hva hvor vad som
    el la los las que qué de del en un una es está mi mis por para cuál cuándo dónde quién cómo tengo se su
    le les et est une je pas du au aux qui quel quelle quand où dans avec mes nous vous sur ce il
    di che sono della nel gli mio dove quando chi cosa ho è
    não um uma da na em meu minha eu você foi onde qual quem é și în nu este pe cu care
    nie się jest że jak gdzie kiedy mój moja czy jsem kde kdy kdo što koji
    bir bu ne için ile çok benim nerede nedir kaç hangi mı mu az egy és hogy nem ja ei mikä missä että olen
    là của và có không tôi được ở gì nào những yang saya tidak ini itu apa untuk dengan ang ng mga ko wa kwa
""")
# With those that are English words too, and so tell nothing of the language.
_SMALL = _FOREIGN | vocabulary("war waren die den hat bin era con sin son pour met van")
_WORD = regex.compile(r"\p{Latin}[\p{Latin}\p{M}]*")
_NOT_PROSE = regex.compile(r"(?<!\S)\S*[@/\\_=]\S*|(?<!\S)\S+\.\w\S*")
_NAME = regex.compile(r"(?:Los|Las|La|Le|El|De|Del|Di|Da|Du) \p{Lu}")
_LETTER = regex.compile(r"\p{L}")
_MAX_CHARACTERS = 2000
_LONG = 8
"""A text with this many lower-case words and no English stop word is not English."""


def foreign_share(text: str) -> float | None:
    """How much of a text is not English, from 0 to 1. None if nothing tells, as with a few keywords."""
    text = _NOT_PROSE.sub(" ", text[:_MAX_CHARACTERS])
    is_english = _is_english(_WORD.findall(text))
    if is_english is None:
        return other_scripts(text) or None
    return other_scripts(text) if is_english else 1


def other_scripts(text: str) -> float:
    """The share of a text's letters that are not Latin."""
    letters = len(_LETTER.findall(text))
    return max(1 - sum(map(len, _WORD.findall(text))) / letters, 0) if letters else 0


def is_small_word(word: str) -> bool:
    """Whether a word is a stop word of some language other than English."""
    return word.lower() in _SMALL


def without_small_words(part: str, whole: str) -> str:
    """Part of a foreign text, without its small words. "Van" and "hat" go only if the whole has a surer one."""
    if _FOREIGN.isdisjoint(_WORD.findall(whole.lower())):
        return part
    return str(_WORD.sub(lambda word: "" if is_small_word(word[0]) else word[0], part))


def _is_english(written: list[str]) -> bool | None:
    # A capital in mid-text is mostly a name, which says nothing of the language around it.
    opening = [word for word in written[:1] if not _NAME.match(" ".join(written[:2]))]
    plain = [word.lower() for word in [*opening, *(word for word in written[1:] if word.islower() or word == "I")]]
    english = sum(0.4 if word in _SHARED else word in STOP_WORDS for word in plain)
    foreign = sum(word in _FOREIGN or 0.6 * (not word.isascii()) for word in plain)
    if english - foreign >= 0.8 or (foreign >= 1 and foreign - english > 0.5):
        return english > foreign
    return False if len(plain) >= _LONG and not english else None
