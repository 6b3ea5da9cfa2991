"""Groups the answers of a deliberation's forks by agreement, and measures how much they disagree."""

from collections.abc import Sequence

from pydantic import Field

from wakeful.cognition.language.positions import agree
from wakeful.cognition.types.frozen import Frozen


class DeliberationSettings(Frozen):
    enabled: bool = Field(True, description="Offer the model the `deliberate` tool.")


def group(positions: Sequence[str], question: str) -> list[list[int]]:
    """The indexes of the positions that agree, largest group first."""
    groups: list[list[int]] = []
    for at, position in enumerate(positions):
        agreeing = next((each for each in groups if all(agree(position, positions[i], question) for i in each)), None)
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
