"""Runs a user's regular expression in bounded time and memory."""

import re

import regex

PATTERN_SECONDS = 1
MAX_REPEATS = 100_000
"""`regex` writes a counted repeat out in full when it compiles, at some 300 bytes each."""
_TOKEN = re.compile(r"\\.|\[(?:\\.|[^\\\]])*+\]?|\{(?P<count>\d{1,12})[\d,]*\}?|.", re.DOTALL)


def accept_pattern(pattern: str) -> str:
    if _written_out(pattern) > MAX_REPEATS:
        raise ValueError(f"its repeats come to more than {MAX_REPEATS:,}")
    try:
        regex.compile(pattern)
    except (regex.error, RecursionError) as error:
        raise ValueError(f"not a regular expression: {error}") from error
    return pattern


def first_match(pattern: str, text: str, *, partial: bool = False) -> int | None:
    """Where it begins. Other threads run meanwhile, which `re` would not allow. Raises `TimeoutError`."""
    found = regex.search(pattern, text, partial=partial, timeout=PATTERN_SECONDS, concurrent=True)
    return found.start() if found else None


def too_slow(pattern: str) -> str:
    return f"it could not be checked in {PATTERN_SECONDS} s against /{pattern}/, which backtracks"


def _written_out(pattern: str) -> int:
    """About how many items the pattern has, with each `{n}` as n copies."""
    open_groups, last = [0], 0
    for token in _TOKEN.finditer(pattern):
        if token["count"]:
            open_groups[-1] += last * max(int(token["count"]) - 1, 0)
        elif token[0] == "(":
            open_groups.append(0)
        else:
            last = open_groups.pop() if token[0] == ")" and len(open_groups) > 1 else 1
            open_groups[-1] += last
    return sum(open_groups)
