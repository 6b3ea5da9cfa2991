"""Groups the forks of a deliberation by what they hold, not by how they word it."""

import re
from collections.abc import Sequence

from pydantic import Field

from wakeful.cognition.language.words import caseless, sentences, terms
from wakeful.cognition.types.frozen import Frozen

_AGAINST = caseless(r"^\W*no\b|\b(?:not|never|against|avoid)\b|n['’]t\b")
_FOR = caseless(r"^\W*yes\b")
_LABEL = caseless(r"^[#>\s-]*(?:\d[.)] )?(?:(?:my |final |short )?(?:answer|position|verdict)(?::|\s*$))?")
_FILLER = set(
    terms("yes answer say think believe clearly definitely certainly best choose pick use go recommend option")
)
_NAME = re.compile(r"(?<=[\w,] )(?!I\b)[A-Z]\w+|\d+(?:[.,]\d+)*")


class DeliberationSettings(Frozen):
    enabled: bool = Field(True, description="Offer the model the `deliberate` tool.")


def stated_position(text: str) -> str:
    """The first sentence that says something, without the heading or numbering before it."""
    lines = (_LABEL.sub("", line.replace("*", "")).strip() for line in text.splitlines())
    return next((sentences(line)[0] for line in lines if any(map(str.isalnum, line))), "")


def group(positions: Sequence[str], question: str) -> list[list[int]]:
    """The indexes of the positions that agree, largest group first."""
    groups: list[list[int]] = []
    for at, position in enumerate(positions):
        agreeing = next((each for each in groups if all(_agree(position, positions[i], question) for i in each)), None)
        if agreeing is None:
            groups.append([at])
        else:
            agreeing.append(at)
    return sorted(groups, key=len, reverse=True)


def disagreement(groups: Sequence[Sequence[int]]) -> float:
    """The share of pairs of forks that differ."""
    forks = sum(map(len, groups))
    agreeing = sum(len(each) * (len(each) - 1) for each in groups)
    return round(1 - agreeing / (forks * (forks - 1)), 3) if forks > 1 else 0


def _agree(one: str, other: str, question: str) -> bool:
    if _is_against(one) != _is_against(other):
        return False
    if all(re.match(r"\W*(?:yes|no)\b", position, re.IGNORECASE) for position in (one, other)):
        return True
    # Repeating the question says nothing, unless the question lists the choices.
    choices = {
        term for pair in re.findall(r"(\w+),? or (?:an? |the )?(\w+)", question) for term in terms(" ".join(pair))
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
