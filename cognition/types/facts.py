"""Claims and facts. Claims are append-only, and `timeline` computes from them which value held when."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Literal

from pydantic import Field

from wakeful.cognition.language.words import flat
from wakeful.cognition.types.decay import remaining
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.trust import RANK, Trust

Change = Literal["set", "add", "end", "negate"]
"""The only value; one of many; no longer so; and no longer so, which then stands as a fact of its own."""

_CONFIDENCE: dict[Trust, float] = {"user": 0.9, "agent": 0.7, "untrusted": 0.4}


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
    """Among claims with one `since`, the later said has the higher. It is 0 where nothing says which is later."""
    inferred: bool = False
    archived: bool = False
    is_exact: bool = False
    """It was set from code or a command, so its case and accents are meant, as in a password."""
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


@dataclass
class FactBuilder:
    """A fact while it is being computed: the claim that began it, and those that restated it."""

    claims: list[Claim]
    until: datetime | None = None
    replaces: list[int] = field(default_factory=list)
    disputes: Trust | None = None
    """The trust of the fact that it contradicts."""

    @property
    def first(self) -> Claim:
        return self.claims[0]

    def fact(self, now: datetime, half_life: timedelta) -> Fact:
        first = self.first
        return Fact(
            id=first.id,
            subject=first.subject,
            attribute=first.attribute,
            value=f"no longer {first.value or 'so'}" if _denies(first) else first.value or "",
            since=first.since,
            until=self.until,
            trust=first.trust,
            confidence=round(1 - math.prod(1 - _confidence(claim, now, half_life) for claim in self.claims), 4),
            sources=list(dict.fromkeys(claim.source for claim in self.claims)),
            replaces=self.replaces,
            disputed=self.disputes is not None,
            inferred=all(claim.inferred for claim in self.claims),
            archived=all(claim.archived for claim in self.claims),
            relation=next(filter(None, (claim.relation for claim in self.claims)), None),
            is_denial=_denies(first),
            pinned=bool(first.pinned),
            uses=sum(claim.uses or 0 for claim in self.claims),
        )


class _Stretches:
    """The facts of a timeline so far, indexed so that one more of many values is not compared with them all."""

    def __init__(self) -> None:
        self.all: list[FactBuilder] = []
        self._open: dict[str | None, list[int]] = defaultdict(list)
        """Places in `all`: by its value for one of many, and under None for those that any claim may bear on."""

    def append(self, stretch: FactBuilder) -> None:
        is_one_of_many = stretch.first.change != "set" and stretch.first.value is not None and not stretch.disputes
        self._open[value_key(stretch.first.value) if is_one_of_many else None].append(len(self.all))
        self.all.append(stretch)

    def open_to(self, claim: Claim) -> list[FactBuilder]:
        """Those that have not ended and that the claim may bear on, oldest first."""
        keys = [*self._open] if claim.change == "set" or claim.value is None else [None, value_key(claim.value)]
        places = []
        for key in keys:
            if still_open := [at for at in self._open.pop(key, ()) if self.all[at].until is None]:
                self._open[key] = still_open
                places += still_open
        return [self.all[at] for at in sorted(places)]


def timeline(claims: Iterable[Claim]) -> list[FactBuilder]:
    """What the claims about one subject and attribute add up to, whatever order they arrived in."""
    stretches = _Stretches()
    for claim in sorted(claims, key=_in_time):
        unsettled = stretches.open_to(claim)
        holding = [stretch for stretch in unsettled if not stretch.disputes]
        rivals = [stretch for stretch in holding if _contradicts(claim, stretch.first)]
        if stronger := [stretch.first.trust for stretch in rivals if _prevails(stretch.first, claim)]:
            _dispute(claim, max(stronger, key=RANK.__getitem__), unsettled, stretches)
            continue
        for stretch in unsettled:  # a later word from whoever was contradicted settles the matter
            if stretch.disputes and RANK[claim.trust] >= RANK[stretch.disputes] and claim.since > stretch.first.since:
                stretch.until = claim.since
        same = next((stretch for stretch in holding if _restates(claim, stretch.first)), None)
        if same and RANK[claim.trust] > RANK[same.first.trust]:
            rivals, same = [*rivals, same], None  # from here on it rests on the better source alone
        for stretch in rivals:
            stretch.until = claim.since
        if same and claim.trust == same.first.trust:
            same.claims.append(claim)
        elif not same and claim.change != "end":
            stretches.append(FactBuilder([claim], replaces=[stretch.first.id for stretch in rivals]))
    return stretches.all


def value_key(value: str | None) -> str:
    return flat(value or "").removesuffix(".")


def _in_time(claim: Claim) -> tuple[datetime, int, int, bool, str, str]:
    return claim.since, -RANK[claim.trust], claim.order, _denies(claim), claim.value or "", claim.change


def _denies(claim: Claim) -> bool:
    return claim.change in ("end", "negate")


def _has_same_value(new: Claim, old: Claim) -> bool:
    if new.is_exact and new.change == "set" and not _denies(old) and RANK[new.trust] >= RANK[old.trust]:
        return (new.value or "").split() == (old.value or "").split()
    return value_key(new.value) == value_key(old.value)


def _restates(new: Claim, old: Claim) -> bool:
    return _has_same_value(new, old) and _denies(new) == _denies(old) and new.change != "end"


def _contradicts(new: Claim, old: Claim) -> bool:
    if new.value is None:  # ending every value on the day that a new one begins spares the new one
        return (old.since, old.order) != (new.since, new.order) or old.trust != new.trust
    if _has_same_value(new, old):
        return _denies(new) != _denies(old)
    # Where a better source gave the one value, a lesser may not put another beside it.
    intrudes = new.change == "add" and old.change == "set" and RANK[old.trust] > RANK[new.trust]
    return new.change == "set" or intrudes


def _prevails(old: Claim, new: Claim) -> bool:
    """Whether `old` wins over `new`: it is more trusted, or nothing shows that `new` is the later."""
    undecided = (old.since, old.order, old.trust) == (new.since, new.order, new.trust) and not _denies(new)
    return RANK[old.trust] > RANK[new.trust] or undecided


def _dispute(claim: Claim, against: Trust, unsettled: list[FactBuilder], stretches: _Stretches) -> None:
    for stretch in unsettled:
        if stretch.disputes and stretch.first.trust == claim.trust and _restates(claim, stretch.first):
            stretch.claims.append(claim)
            return
    stretches.append(FactBuilder([claim], disputes=against))


def _confidence(claim: Claim, now: datetime, half_life: timedelta) -> float:
    fading = remaining(now - claim.said, half_life) if claim.inferred else 1
    return _CONFIDENCE[claim.trust] * fading
