"""A claim is what one record says, and is never changed. A fact is computed from claims, in `timeline.py`."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from wakeful.cognition.language.words import flat
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.trust import Trust

Change = Literal["set", "add", "end", "negate"]
"""`set` gives the only value, and `add` one of many. `end` ends a value, and `negate` also keeps that as a fact."""


class FactSettings(Frozen):
    enabled: bool = Field(True, description="Let the model keep facts, and bring them into turns.")
    profile_tokens: int = Field(600, ge=0, description="The room for the profile in every prompt. With 0, it has none.")
    half_life_days: float = Field(90, gt=0, description="How fast an inferred fact fades if nothing repeats it.")
    archive_below: float = Field(0.2, ge=0, le=1, description="The confidence at which sleep archives a faded fact.")


class Claim(Frozen):
    subject: str
    attribute: str
    value: str | None
    """None only in an `end` of every value."""
    change: Change
    since: datetime
    trust: Trust
    source: str
    """The id of the record that says so."""
    said: datetime
    """When it was said, or restored. An inferred claim fades from then."""
    order: int = 0
    """Orders claims with the same `since`: higher was said later. It is 0 if their order is unknown."""
    inferred: bool = False
    archived: bool = False
    is_exact: bool = False
    """It was set from code or a command, so its case and accents matter, as in a password."""
    id: int = 0
    quote: str | None = None
    """The words of the record that a model gave as evidence."""
    relation: str | None = None
    """What the subject is to the user, if the record says so: "cousin"."""
    pinned: bool | None = None
    uses: int | None = None


class Fact(Frozen):
    """One value, and the time for which it held."""

    id: int
    subject: str
    attribute: str
    value: str
    since: datetime
    until: datetime | None
    trust: Trust
    confidence: float
    sources: list[str]
    """The ids of the records that say so."""
    replaces: list[int]
    """The ids of the facts that it closed."""
    disputed: bool
    """It contradicts a fact that it may not close, so it never held."""
    inferred: bool
    archived: bool
    relation: str | None = None
    """What the subject is to the user, if a source says so: "cousin"."""
    pinned: bool = False
    """It comes first in the profile."""
    uses: int = 0
    """How many replies have used it."""
    is_denial: bool = False
    """It says only that a value no longer holds."""

    def holds(self, time: datetime) -> bool:
        return not self.disputed and self.since <= time and (self.until is None or time < self.until)

    def __str__(self) -> str:
        return f"{self.subject}, {self.attribute}: {self.value}"


def value_key(value: str | None) -> str:
    """The same for values that differ only in case, accents, spacing or a final full stop."""
    return flat(value or "").removesuffix(".")
