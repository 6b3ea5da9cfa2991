"""Formats facts and their dates as text for the prompt."""

from collections.abc import Sequence
from datetime import datetime

from wakeful.cognition.types.facts import Fact

MAX_VALUES = 12


def period(fact: Fact) -> str:
    return f"{fact.since:%Y-%m-%d} to {fact.until:%Y-%m-%d}" if fact.until else f"since {fact.since:%Y-%m-%d}"


def dated(fact: Fact) -> str:
    return f"{fact.value} ({period(fact)}{', inferred' * fact.inferred})"


def describe_facts(facts: Sequence[Fact], time: datetime, *, with_past: bool) -> str:
    """One topic's values at a time. Earlier values are added with `with_past`, or if none holds any more."""

    def listed(chosen: Sequence[Fact]) -> str:
        older = [f"{len(chosen) - MAX_VALUES} older values are not shown"] * (len(chosen) > MAX_VALUES)
        return "; ".join([*older, *map(dated, chosen[-MAX_VALUES:])])

    holding = [fact for fact in facts if fact.holds(time)]
    earlier = [fact for fact in facts if fact.until and fact.until <= time]
    later = [fact for fact in facts if fact.since > time]
    parts = [f"Fact: {facts[-1].subject}, {facts[-1].attribute}: {listed(holding) or 'no value'}."]
    if earlier and (with_past or not holding):
        parts.append(f"Earlier: {listed(earlier)}.")
    if later:
        parts.append(f"Later: {listed(later)}.")
    return " ".join(parts)
