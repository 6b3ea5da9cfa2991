"""The trust levels of text: the user's, the agent's, or untrusted."""

from collections.abc import Iterable
from typing import Literal

from wakeful.cognition.types.errors import InvalidInput

Trust = Literal["user", "agent", "untrusted"]

RANK: dict[Trust, int] = {"untrusted": 0, "agent": 1, "user": 2}
USER = "user"
ASSISTANT = "assistant"
UNTRUSTED_TURNS = 2
"""How many turns untrusted text stays in the prompt. Then a placeholder replaces it, which ends the taint."""


def weakest(trusts: Iterable[Trust]) -> Trust:
    """What is derived is trusted no more than its weakest source."""
    return min(trusts, key=RANK.__getitem__, default="user")


def accept_trust(trust: str) -> Trust:
    for known in RANK:
        if known == trust:
            return known
    raise InvalidInput(f"trust must be user, agent or untrusted, not {trust!r}.")


def trust_of(speaker: str | None, user: str) -> Trust:
    """The default trust of a record, by its speaker."""
    name = (speaker or USER).casefold()
    if name == ASSISTANT:
        return "agent"
    return "user" if name in (USER, user.casefold()) else "untrusted"
