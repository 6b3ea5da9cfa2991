"""Input validation, size limits, token estimates and truncation."""

import math
import re
from itertools import chain

from wakeful.cognition.types.errors import InputTooLarge, InvalidInput

MAX_TEXT_BYTES = 1_000_000
MAX_NAME_CHARACTERS = 256
MAX_NESTING = 100
"""The deepest JSON that is accepted from outside. Libraries that walk it by recursion fail from about 250 levels."""
YEARS = range(1000, 9001)
"""The accepted years. The margin leaves room for date arithmetic and time zones."""
BYTES_PER_TOKEN = 3.5  # a little pessimistic for English prose, about right for JSON and Chinese

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def storable(text: str) -> str:
    """The text with NULs and lone surrogates, which databases reject, as replacement characters."""
    return _UNSTORABLE.sub("\ufffd", text)


def accept_text(text: object, what: str, characters: int | None = None) -> str:
    """Storable text that is not blank and not over the limit."""
    if not isinstance(text, str):
        raise InvalidInput(f"The {what} must be text, not {type(text).__name__}.")
    if not text.strip():
        raise InvalidInput(f"The {what} is empty.")
    if characters and len(text) > characters:
        raise InvalidInput(f"The {what} may have {characters:,} characters at most.")
    return within_limit(text, what)


def within_limit(text: str, what: str) -> str:
    text = storable(text)
    if len(text.encode()) > MAX_TEXT_BYTES:
        raise InputTooLarge(f"The {what} is over the limit of 1 MB ({MAX_TEXT_BYTES:,} bytes). Send it in parts.")
    return text


def accept_name(name: object, what: str) -> str:
    """A user, thread or episode name."""
    if not isinstance(name, str) or not name.strip() or len(name) > MAX_NAME_CHARACTERS or storable(name) != name:
        raise InvalidInput(f"The {what} must be text of 1 to {MAX_NAME_CHARACTERS} characters.")
    return name


def accept_count(count: object, what: str, most: int = 10**9) -> int:
    if not isinstance(count, int) or not 1 <= count <= most:
        raise InvalidInput(f"The {what} must be a whole number from 1 to {most:,}.")
    return count


def is_too_deep(value: object) -> bool:
    """Whether lists and dicts are nested more than `MAX_NESTING` deep."""
    level = [value]
    for _ in range(MAX_NESTING):
        inside = (each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list))
        if not (level := [*chain.from_iterable(inside)]):
            return False
    return any(isinstance(each, dict | list) for each in level)


def count_tokens(text: str) -> int:
    """An estimate that needs no tokenizer, so that it serves every model."""
    return math.ceil(len(text.encode(errors="replace")) / BYTES_PER_TOKEN)


def brief(text: str, characters: int = 160) -> str:
    """The start of the text, for a person to read."""
    return text if len(text) <= characters else text[: characters - 1].rstrip() + "…"


def clip(text: str, tokens: int) -> str:
    """The text cut to about `tokens` by leaving out its middle, with a mark that says so."""
    return text if count_tokens(text) <= tokens else "".join(clipped_parts(text, tokens))


def clipped_parts(text: str, tokens: int) -> tuple[str, str, str]:
    """The start, the mark and the end that `clip` makes of a text that is too long."""
    keep = max(1, len(text) * (tokens - 16) // count_tokens(text) // 2)
    return text[:keep], f"\n[… {len(text) - 2 * keep:,} characters left out …]\n", text[-keep:]
