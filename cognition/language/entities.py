"""Extracts entities (names and things) from text, with heuristics and no model."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from wakeful.cognition.language.words import CJK, STOP_WORDS, fold, stem, terms, vocabulary

MAX_ENTITIES = 12
_MAX_CHARACTERS = 4000

# Everyday verbs, adjectives and fillers. What is left of a sentence without them is mostly names and things.
_EVERYDAY = vocabulary("""
    actually ago almost already always amazing another anyone anything around ask ate away awesome back bad became
    become began begin believe best better big bought bring brought build built buy call came change check come cool day
    done due else enjoy even ever every everyone everything feel felt find fine first found fun gave get give given glad
    go goes gone good got great happen happy hard hear heard held hello help hey hi hold hope important keep kept kind
    knew know last late later lead least led left less let like little live long look lot love made make manage many may
    maybe mean meet met might move much must need never new next nice note nothing often oh ok okay old one open own pay
    people please put quite ran remember remind right run said saw say see seem seen send sent set show since small
    someone something soon sorry sound start stay still stuff sure take taken talk tell thank thing think though thought
    three time today together told tomorrow took try turn two use want way week well went whether wish within without
    work wow write wrote yeah year yes yesterday yet
""")
_EVERYDAY_STEMS = frozenset(map(stem, _EVERYDAY))
_WORD = re.compile(rf"(?P<opening>[.!?:\n][\W_]{{0,8}})?(?:(?P<run>[{CJK}]+)|(?P<word>[^\W_{CJK}]+))")
_INFLECTED = re.compile(r"\w{3}(?:ed|ly)$|\w{4}ing$")
_PARTICLES = re.compile(
    "什么|哪些|哪个|哪里|怎么|如何|为什么|多少|时候|我们|你们|他们|这个|那个|一个|已经|可以|负责|"
    "[的了是在和与及或把被我你他她它这那也都就很吗呢吧啊谁\u3040-\u309f]"
)


def entities(text: str) -> dict[str, str]:
    """The search term of each entity, and the entity as it is written. Names come before other things.

    An entity is one word, so that "Dana" and "Dana Reyes" meet. A name in lower case counts as a thing.
    """
    found = with_terms(sorted(_candidates(text[:_MAX_CHARACTERS]), key=lambda word: not is_name(word)))
    return dict(islice(found.items(), MAX_ENTITIES))


def with_terms(written: Iterable[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for word in written:
        if len(its_terms := terms(word)) == 1:
            found.setdefault(its_terms[0], word)
    return found


def is_name(word: str) -> bool:
    return word != word.lower()


def _candidates(text: str) -> Iterator[str]:
    for opening, run, word in _WORD.findall(f"\n{text}"):
        if run:
            yield from _pairs(run)
        elif _stands_out(word, bool(opening)):
            yield word


def _stands_out(word: str, opens_sentence: bool) -> bool:
    folded = fold(word)
    if len(word) < 2 or folded in STOP_WORDS or (word.isdecimal() and len(word) < 3):
        return False
    everyday = stem(folded) in _EVERYDAY_STEMS
    if is_name(word):
        return not (everyday and opens_sentence)  # only there does a capital prove nothing
    return not (everyday or _INFLECTED.search(folded))


def _pairs(run: str) -> Iterator[str]:
    """Most Chinese words have two characters. Where a stretch between particles is odd, the pairs overlap."""
    for stretch in _PARTICLES.split(run):
        yield from (stretch[at : at + 2] for at in range(0, len(stretch) - 1, 1 if len(stretch) % 2 else 2))
