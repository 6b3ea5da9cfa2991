"""Finds the sentences of a record that state a claim, or that hold a phrase."""

from collections.abc import Callable

from wakeful.cognition.language.words import sentences, terms
from wakeful.cognition.rules.evidence import contains


def stating(text: str, attribute: str, value: str | None, quote: str | None) -> list[str]:
    """The sentences of a record that a claim rests on. If nothing tells them apart, that is all of them."""
    said = sentences(text)
    quoted = [each for each in said if quote and (contains(each, quote) or contains(quote, each))] or said
    about = set(terms(f"{attribute} {value or ''}"))
    return (
        [each for each in quoted if contains(each, value or "")]
        or [each for each in quoted if about.intersection(terms(each))]
        or quoted
    )


def split_off(text: str, holds: Callable[[str], bool], longest: int) -> tuple[str, list[str]]:
    """The text without the sentences that `holds` is true of, and those. It tries runs of up to `longest` of them."""
    said, starts = sentences(text), [0]
    for each in said[:-1]:
        starts.append(text.index(each, starts[-1]) + len(each))
    starts = [text.index(each, start) for each, start in zip(said, starts, strict=False)]
    pieces = [text[start:end] for start, end in zip(starts, [*starts[1:], len(text)], strict=False)]
    going: set[int] = set()
    for size in range(1, longest + 1):
        runs = (range(at, at + size) for at in range(len(pieces) - size + 1))
        going.update(*[run for run in runs if going.isdisjoint(run) and holds("".join(pieces[at] for at in run))])
    rest = "".join(piece for at, piece in enumerate(pieces) if at not in going).strip()
    return rest, [said[at] for at in sorted(going)]
