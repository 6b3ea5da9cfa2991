"""Detects a duplicate reminder: two texts that say the same, apart from trivial wording."""

from wakeful.cognition.language.words import flat

_FILLER = {"a", "an", "the", "my", "please"}


def say_the_same(one: str, other: str) -> bool:
    """Case, punctuation, articles and an opening "to" make no difference. Every other word does, and so does order."""
    return _gist(one) == _gist(other)


def _gist(text: str) -> list[str]:
    said = [word.strip(".,;:!?\"'。！？") or word for word in flat(text).split()]
    said = said[1:] if said[:1] in (["to"], ["that"]) else said
    # The last word may be a name, as in "vitamin A".
    return [word for word in said[:-1] if word not in _FILLER] + said[-1:]
