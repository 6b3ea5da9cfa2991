"""Reads the people, places and things in a text, by capitals and by the words before them. No model is involved."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, islice, pairwise

import regex
from more_itertools import split_before, strip

from wakeful.cognition.language import word_classes as known
from wakeful.cognition.language.foreign import foreign_share, is_small_word
from wakeful.cognition.language.keywords import small_names
from wakeful.cognition.language.words import CJK, SPACED_LETTER, STOP_WORDS, fold, stem, terms

MAX_ENTITIES = 12
_MAX_CHARACTERS = 4000
_MAX_NAME_WORDS = 5

_WORD = regex.compile(rf"([{CJK}]+)|{SPACED_LETTER}+(?:(?:[-&]|(?<=\bO)['’])(?=\p{{Lu}}){SPACED_LETTER}+)*(?:\+\+|#)?")
_CODE = re.compile(r"```(?s:.*?)(?:```|\Z)|~~~(?s:.*?)(?:~~~|\Z)|`[^`\n]+`")
_MARKED = re.compile(r"(?<!!)\[\[(?=[^\[\]]*\]\])(?:[^\[\]|#]*/)?([^\[\]|#/]+)[^\[\]]*\]\]|(?<!\S)#(\d*[^\W\d][\w/-]*)")
"""A wiki link or a tag, which its author has marked as an entity."""
_NOT_PROSE = re.compile(r"(?<!\S)\S*(?:://|\w@\w)\S*|^##.*|\*\*[^*\n]{1,60}(?::\*\*|\*\*:)", re.MULTILINE)
"""Addresses, and Markdown's headings and labels, whose capitals are not those of names."""
_ENDS_SENTENCE = re.compile(r"[.!?:\n。！？]")
_JOINING = (" ", "'", "’", "-")
_INITIAL = re.compile("[A-HJ-Z]")
_VERB = re.compile(r"s|is|was|has|had|does|did|will|can|would|and|also|just|(?!this|these|those|his|its)\w{2,}(?:s|ed)")
_NOT_A_NOUN = re.compile(r"\w{2}[^e]ed$|\w{3}(?:[^i]ly|ful|ous|less|ible|ness)$|\w{4}able$|\w{3}(?<!r)ing$")
_CJK_PARTICLES = re.compile(
    "什么|哪些|哪个|哪里|怎么|如何|为什么|多少|时候|我们|你们|他们|这个|那个|一个|已经|可以|负责|"
    "[的了是在和与及或把被我你他她它这那也都就很吗呢吧啊谁\u3040-\u309f]"
)


@dataclass(frozen=True, eq=False)
class _Word:
    written: str
    plain: str
    opens_sentence: bool
    opens_phrase: bool
    """Some punctuation stands before it."""
    before: str
    after: str
    """The next word, if only a space or an apostrophe lies between."""


def entities(text: str) -> dict[str, str]:
    """Each entity's key, and the entity as it is written. Names come before things, which are read in English only."""
    text = _CODE.sub("\n", text)
    marked = [" ".join((link or tag).split()) for link, tag in _MARKED.findall(text)]
    text = _NOT_PROSE.sub("\n", text[:_MAX_CHARACTERS])
    said, is_english = list(_words(text)), (foreign_share(text) or 0) < 0.5
    names = list(_names(said, small_names(text), is_english=is_english))
    things = _things(said, {word for name in names for word in name}) if is_english else ()
    pairs = (pair for run in _WORD.findall(text) for pair in _pairs(run))
    found = with_keys([*marked, *(" ".join(word.written for word in name) for name in names), *things, *pairs])
    return dict(islice(found.items(), MAX_ENTITIES))


@lru_cache(maxsize=20_000)
def entity_key(written: str) -> str:
    """An entity's terms, with spaces between, as they stand in the keyword index."""
    return " ".join(terms(written, keep=small_names(f"ask {written}")))


def with_keys(written: Iterable[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for each in written:
        if key := entity_key(each):
            found.setdefault(key, each)
    return found


def is_name(written: str) -> bool:
    return written != written.lower()


def _words(text: str) -> Iterator[_Word]:
    found = [match for match in _WORD.finditer(text) if not match[1]]
    plain = ["", *(fold(match[0]) for match in found), ""]
    gaps = ["\n", *(text[one.end() : other.start()] for one, other in pairwise(found)), "\n"]
    for at, match in enumerate(found):
        is_abbreviated = gaps[at] == ". " and (plain[at] in known.TITLES or _INITIAL.fullmatch(found[at - 1][0]))
        gap, after = " " if is_abbreviated else gaps[at], plain[at + 2] if gaps[at + 1] in _JOINING else ""
        yield _Word(match[0], plain[at + 1], bool(_ENDS_SENTENCE.search(gap)), gap not in _JOINING, plain[at], after)


@lru_cache(maxsize=20_000)
def is_common(plain: str) -> bool:
    """Whether a word is known, or shaped, to be no person, place or thing."""
    is_small = plain in known.BEFORE_NOUN or plain in known.BEFORE_VERB or plain in known.DESCRIBING
    return is_small or stem(plain) in known.VERBS or stem(plain) in known.NOT_THINGS or bool(_NOT_A_NOUN.search(plain))


def _is_date(word: _Word) -> bool:
    if word.written in ("April", "May", "June", "August"):  # these are first names too
        return word.before in known.BEFORE_MONTH or word.before[:1].isdigit() or word.after[:1].isdigit()
    return stem(word.plain) in known.CALENDAR


def _names(said: list[_Word], small: set[str], *, is_english: bool) -> Iterator[list[_Word]]:
    """At the start of a sentence a capital proves little, so there a name must be the subject, or come again."""
    sure = {word.written for word in said if not (word.opens_sentence or (word.opens_phrase and is_common(word.plain)))}

    def is_part(word: _Word) -> bool:
        if word.plain in STOP_WORDS:
            return word.plain in small and (word.written in known.SMALL_NAMES or word.written.isupper())
        is_unsure = word.opens_phrase and word.written not in sure
        is_plain = is_common(word.plain) if is_english else is_small_word(word.plain)
        return is_name(word.written) and not _is_date(word) and not (is_unsure and is_plain)

    for name in _runs(said, is_part):
        first = name[0]
        is_subject = (
            is_english and bool(first.after) and (_VERB.fullmatch(first.after) or stem(first.after) in known.VERBS)
        )
        is_sure = first.written in sure or is_subject or len(said) == 1 or not first.written.istitle()
        is_word = len(first.plain) > 1 and first.plain not in known.TITLES
        if 1 < len(name) <= _MAX_NAME_WORDS or (len(name) == 1 and is_word and is_sure):
            yield name


def _runs(said: list[_Word], is_part: Callable[[_Word], bool]) -> Iterator[list[_Word]]:
    """The runs of words that are parts of a name, with any particles between them."""
    for phrase in split_before(said, lambda word: word.opens_phrase):
        for is_inside, run in groupby(phrase, lambda word: is_part(word) or word.written in known.PARTICLES):
            if is_inside and (name := list(strip(run, lambda word: word.written in known.PARTICLES))):
                yield name


def _things(said: list[_Word], named: set[_Word]) -> Iterator[str]:
    """The last word of each noun phrase. A bare subject is its first word, since its verb comes next."""
    for phrase, found in groupby(_in_noun_phrases(said, named), key=lambda each: each[0]):
        nouns = [word for _, word in found]
        yield (nouns[0] if phrase == nouns[0] and phrase.opens_sentence else nouns[-1]).written


def _in_noun_phrases(said: list[_Word], named: set[_Word]) -> Iterator[tuple[_Word, _Word]]:
    """The words that may be nouns, each with the word that opened its phrase."""
    opener: _Word | None = None
    verb_is_next = after_noun = False
    for word in said:
        if word.opens_phrase:
            opener, verb_is_next = word if word.opens_sentence or after_noun else None, False
        is_noun, is_preposition = (
            False,
            word.plain == "to" and word.after.endswith("s") and not word.after.endswith("ss"),
        )
        if word in named or (word.plain in known.BEFORE_VERB and not is_preposition):
            opener, verb_is_next = None, True
        elif word.plain in known.BEFORE_NOUN or is_preposition or (word.plain in ("and", "or") and after_noun):
            opener, verb_is_next = word, False
        elif word.plain in STOP_WORDS:
            opener, verb_is_next = None, verb_is_next and word.plain in ("also", "just", "not", "do")
        elif word.plain in known.DESCRIBING or (word.plain.endswith("ly") and is_common(word.plain)):
            opener = None if after_noun else opener
        elif verb_is_next or stem(word.plain) in known.VERBS or (word.plain.endswith("ing") and after_noun):
            opener, verb_is_next = word, False
        elif (
            opener and word.written.isalpha() and len(word.plain) > 2 and not (is_common(word.plain) or _is_date(word))
        ):
            is_noun = True
            yield opener, word
        after_noun = is_noun


def _pairs(run: str) -> Iterator[str]:
    """Most Chinese words have two characters. Where a stretch between particles is odd, the pairs overlap."""
    for stretch in _CJK_PARTICLES.split(run):
        yield from (stretch[at : at + 2] for at in range(0, len(stretch) - 1, 1 if len(stretch) % 2 else 2))
