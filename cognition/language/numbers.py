"""Small whole numbers as people write them."""

import re

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {
    **{word: value for value, word in enumerate(_SMALL.split())},
    **{word: value * 10 for value, word in enumerate(_TENS.split(), 2)},
    **{digit: value for value, digit in enumerate("一二三四五六七八九", 1)},
    "a": 1,
    "an": 1,
    "两": 2,
}
_SCALES = {"十": 10, "hundred": 100, "thousand": 1000}
_WORD = "|".join(sorted([*_SMALL.split(), *_TENS.split(), "hundred", "thousand"], key=len, reverse=True))

NUMBER = rf"(?:\d{{1,3}}(?:,\d{{3}}){{1,2}}|\d{{1,9}}|(?:a )?(?:{_WORD})(?:[ -](?:and )?(?:{_WORD})){{0,5}})"
"""A pattern for digits or English number words, in lower case."""


def in_digits(text: str) -> str:
    """The text with "6" for "six"."""
    return re.sub(rf"(?i)\b{NUMBER}\b", lambda number: str(read_number(number[0])), text)


def read_number(text: str) -> int:
    """The value of "1,200", "twenty-five" or "十二"."""
    if (digits := text.replace(",", "")).isdecimal():
        return int(digits)
    thousands = rest = 0
    for word in re.findall(r"[a-z]+|[^\W\d]", text.lower()):
        if word == "thousand":
            thousands, rest = (rest or 1) * 1000, 0
        elif word in _SCALES:
            rest = (rest or 1) * _SCALES[word]
        else:
            rest += _VALUES.get(word, 0)
    return thousands + rest
