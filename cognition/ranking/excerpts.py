"""Parts of a long record: the passage that is shown in its place, and the pieces that are embedded."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from heapq import nlargest
from itertools import pairwise
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached
from more_itertools import sliced

from wakeful.cognition.language.keywords import FRAGMENT, fragments, is_word_start, search_terms
from wakeful.cognition.language.words import spelled_plainly
from wakeful.cognition.ranking.pool import Places
from wakeful.cognition.types.limits import count_tokens

EXCERPT_TOKENS = 200
READ = 2
"""How many passages of a record are read word by word. A quick search for the terms' letters picks them."""
MAX_SOUGHT = 8
_BLOCK = 2000
_WORD_START = re.compile(r"(?<=[\s。，])\S")


def excerpt(text: str, rarity: Mapping[str, float], closest: int) -> str:
    """The passage that holds most of the query's terms. Among equals, the one that starts nearest to `closest`."""
    size = count_tokens(text)
    if size <= EXCERPT_TOKENS:
        return text
    width = len(text) * EXCERPT_TOKENS // size
    last = len(text) - width

    by_fragments = any(map(is_word_start, rarity))

    def worth(start: int) -> tuple[float, int]:
        # Only the middle counts, so that a match comes with the words around it.
        margin = width // 8
        inner = text[start + margin * (start > 0) : start + width - margin * (start < last)]
        held = sorted({*search_terms(inner), *filter(is_word_start, fragments(inner) if by_fragments else ())})
        return sum(rarity.get(term, 0) for term in held), -abs(start - closest)

    starts = [*range(0, last, width // 2), last]
    start = max(_likeliest(text, starts, width, rarity, closest) if len(starts) > 2 * READ else starts, key=worth)
    end = start + width
    if start and (word := _WORD_START.search(text, start, start + 30)):
        start = word.start()
    if word := _WORD_START.search(text, end, end + 30):
        end = word.start()
    return f"{'… ' * (start > 0)}{text[start:end].strip()}{' …' * (end < len(text))}"


def _likeliest(text: str, starts: Sequence[int], width: int, rarity: Mapping[str, float], closest: int) -> list[int]:
    """The starts of the passages whose middles hold the letters of most of the terms."""
    (plain, ends), worth = _plain(text), np.zeros(len(starts))
    original_ends, first = np.append(np.arange(0, len(text), _BLOCK), len(text)), np.array(starts)
    opens, closes = first + width // 8 * (first > 0), first + width - width // 8 * (first < starts[-1])
    sought = [term for term in rarity if is_word_start(term) or not term.startswith(FRAGMENT)]
    for term in nlargest(MAX_SOUGHT, sought, key=rarity.__getitem__):
        places = np.interp([*_places(term, plain)], ends, original_ends)
        worth += rarity[term] * (np.searchsorted(places, closes) > np.searchsorted(places, opens))
    return [starts[at] for at in np.lexsort((np.abs(first - closest), -worth))[:READ]]


def _places(term: str, plain: str) -> Iterator[int]:
    """Where words begin that may have the term as their stem, whose last letter may differ: "happi"."""
    stem, at = term[-4:] if is_word_start(term) else term, -1
    letters = stem[:-1] if len(stem) > 5 or (len(stem) > 2 and stem[-1] in "ie") else stem
    while (at := plain.find(letters, at + 1)) >= 0:
        if not (at and "a" <= plain[at - 1] <= "z" and stem.isascii()):
            yield at


@cached(LRUCache[object, tuple[str, Places]](32_000_000, lambda kept: len(kept[0])), lock=Lock())
def _plain(text: str) -> tuple[str, Places]:
    """The text as its terms are spelled, which changes its length, and where each block of the original ends."""
    blocks = [spelled_plainly(block) for block in sliced(text, _BLOCK)]
    return "".join(blocks), np.cumsum([0, *map(len, blocks)])


def pieces(text: str, tokens: int) -> list[tuple[int, str]]:
    """The text in equal pieces of about `tokens` at most, cut between words, and where each starts."""
    count = max(math.ceil(count_tokens(text) / tokens), 1)
    starts = [0]
    for number in range(1, count):
        cut = len(text) * number // count
        starts.append(word.start() if (word := _WORD_START.search(text, cut, cut + 30)) else cut)
    found = [(start, text[start:end]) for start, end in pairwise([*starts, len(text)])]
    return [(start, piece) for start, piece in found if piece.strip()] or [(0, text)]
