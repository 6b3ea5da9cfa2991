"""Computes from the claims about one subject and attribute which value held when, and which are disputed."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from wakeful.cognition.types.decay import remaining
from wakeful.cognition.types.facts import Claim, Fact, value_key
from wakeful.cognition.types.trust import RANK, Trust

_CONFIDENCE: dict[Trust, float] = {"user": 0.9, "agent": 0.7, "untrusted": 0.4}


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
        """Indexes into `all`. One of many values is under its `value_key`, and any other fact under None."""

    def append(self, stretch: FactBuilder) -> None:
        is_one_of_many = stretch.first.change != "set" and stretch.first.value is not None and not stretch.disputes
        self._open[value_key(stretch.first.value) if is_one_of_many else None].append(len(self.all))
        self.all.append(stretch)

    def open_to(self, claim: Claim) -> list[FactBuilder]:
        """The facts that have not ended and that the claim could affect, oldest first."""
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
        for stretch in unsettled:  # a later claim with the trust of the contradicted fact ends the dispute
            if stretch.disputes and RANK[claim.trust] >= RANK[stretch.disputes] and claim.since > stretch.first.since:
                stretch.until = claim.since
        same = next((stretch for stretch in holding if _restates(claim, stretch.first)), None)
        if same and RANK[claim.trust] > RANK[same.first.trust]:
            rivals, same = [*rivals, same], None  # a new fact begins, with only the better source
        for stretch in rivals:
            stretch.until = claim.since
        if same and claim.trust == same.first.trust:
            same.claims.append(claim)
        elif not same and claim.change != "end":
            stretches.append(FactBuilder([claim], replaces=[stretch.first.id for stretch in rivals]))
    return stretches.all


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
    # A less trusted source may not add a value beside one that a more trusted source has set.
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
