"""Parts of a long record: the passage that is shown in its place, and the pieces that are embedded."""

import math
import re
from collections.abc import Mapping
from itertools import pairwise

from wakeful.cognition.language.keywords import fragments, is_word_start, search_terms
from wakeful.cognition.types.limits import count_tokens

EXCERPT_TOKENS = 200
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

    start = max([*range(0, last, width // 2), last], key=worth)
    end = start + width
    if start and (word := _WORD_START.search(text, start, start + 30)):
        start = word.start()
    if word := _WORD_START.search(text, end, end + 30):
        end = word.start()
    return f"{'… ' * (start > 0)}{text[start:end].strip()}{' …' * (end < len(text))}"


def pieces(text: str, tokens: int) -> list[tuple[int, str]]:
    """The text in equal pieces of about `tokens` at most, cut between words, and where each starts."""
    count = max(math.ceil(count_tokens(text) / tokens), 1)
    starts = [0]
    for number in range(1, count):
        cut = len(text) * number // count
        starts.append(word.start() if (word := _WORD_START.search(text, cut, cut + 30)) else cut)
    found = [(start, text[start:end]) for start, end in pairwise([*starts, len(text)])]
    return [(start, piece) for start, piece in found if piece.strip()] or [(0, text)]
