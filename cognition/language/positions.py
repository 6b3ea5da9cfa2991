"""Finds the position that an answer takes on a question, and tells whether two positions agree."""

import re

from wakeful.cognition.language.words import caseless, sentences, terms

_AGAINST = caseless(r"^\W*no\b|\b(?:not|never|against|avoid)\b|n['’]t\b")
_FOR = caseless(r"^\W*yes\b")
_LABEL = caseless(r"^[#>\s-]*(?:\d[.)] )?(?:(?:my |final |short )?(?:answer|position|verdict)(?::|\s*$))?")
_FILLER = set(
    terms("yes answer say think believe clearly definitely certainly best choose pick use go recommend option")
)
_NAME = re.compile(r"(?<=[\w,] )(?!I\b)[A-Z]\w+|\d+(?:[.,]\d+)*")


def stated_position(text: str) -> str:
    """The first sentence that says something, without the heading or numbering before it."""
    lines = (_LABEL.sub("", line.replace("*", "")).strip() for line in text.splitlines())
    return next((sentences(line)[0] for line in lines if any(map(str.isalnum, line))), "")


def agree(one: str, other: str, question: str) -> bool:
    if _is_against(one) != _is_against(other):
        return False
    if all(re.match(r"\W*(?:yes|no)\b", position, re.IGNORECASE) for position in (one, other)):
        return True
    # Repeating the question says nothing, unless the question lists the choices.
    choices = {
        term for pair in re.findall(r"\b(\w+),? or (?:an? |the )?(\w+)", question) for term in terms(" ".join(pair))
    }
    empty = (_FILLER | set(terms(question))) - choices
    a, b = (set(terms(position)) - empty for position in (one, other))
    names_a, names_b = (set(terms(" ".join(_NAME.findall(position)))) - empty for position in (one, other))
    if a & choices and b & choices:
        return a & choices == b & choices
    if names_a and names_b:
        return bool(names_a & names_b)
    if bool(a) == bool(b):
        return bool(a & b) or not a
    # One only affirms the question, so the other agrees if it takes up the question's words.
    return not set(terms(one if a else other)).isdisjoint(terms(question)) or bool(_FOR.match(one if a else other))


def _is_against(position: str) -> bool:
    return bool(_AGAINST.search(position)) and not _FOR.match(position)
