"""A conversation with an assistant is a tree, of which the user last saw one branch."""

from collections.abc import Mapping
from datetime import datetime

ABANDONED = "it is on a branch that was abandoned by an edit or a retry"


def branch(parents: Mapping[str, str | None], times: Mapping[str, datetime | None], current: str | None) -> list[str]:
    """The keys from the root to the current message, or without one, to the leaf that was written last."""
    if current not in parents:
        inner = set(parents.values())
        leaves = {key: time.timestamp() if (time := times[key]) else 0 for key in parents if key not in inner}
        current = max(reversed(leaves), key=leaves.__getitem__, default=None)
    upwards: dict[str, None] = {}
    while current is not None and current in parents and current not in upwards:
        upwards[current] = None
        current = parents[current]
    return list(reversed(upwards))
