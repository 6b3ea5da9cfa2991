"""Chooses the profile: the facts about the user that are in every prompt."""

from collections.abc import Sequence
from itertools import groupby

from wakeful.cognition.language.names import attribute_key, belongs_to_the_user, is_essential, subject_key
from wakeful.cognition.language.words import terms, words
from wakeful.cognition.types.fact_text import dated
from wakeful.cognition.types.facts import Fact
from wakeful.cognition.types.limits import count_tokens
from wakeful.cognition.types.trust import USER

LONGEST_NAME = 4
"""In words. A longer subject is not looked for in the user's facts."""


def personal(facts: Sequence[Fact], user: str) -> list[Fact]:
    """Of current facts, the trusted ones about the user and about the people and things that those name."""
    trusted = [(subject_key(fact.subject, user), fact) for fact in facts if fact.trust != "untrusted"]
    named = {name for key, fact in trusted if key == USER for name in _names_in(f"{fact.attribute} {fact.value}")}
    circle = {key for key, fact in trusted if _is_near(fact) or tuple(words(fact.subject)) in named}
    return [fact for key, fact in trusted if key == USER or key in circle or fact.pinned]


def choose(candidates: Sequence[Fact], user: str, tokens: int) -> list[Fact]:
    """The facts that fit: pinned ones first, then the most used and restated. The user's own are listed first."""

    def rank(fact: Fact) -> tuple[bool, int, bool, int]:
        worth = fact.uses + len(fact.sources) + is_essential(fact.attribute)
        return fact.pinned, worth, subject_key(fact.subject, user) == USER, fact.id

    chosen = []
    for fact in sorted(candidates, key=rank, reverse=True):
        if (size := count_tokens(f"- {lines([fact], user)[0]}\n")) <= tokens:
            chosen.append(fact)
            tokens -= size
    return sorted(chosen, key=lambda fact: (subject_key(fact.subject, user) != USER, _topic(fact, user), fact.id))


def lines(profile: Sequence[Fact], user: str) -> list[str]:
    """A line for each subject and attribute, under the names that the model should use again."""
    topics = (list(facts) for _, facts in groupby(profile, lambda fact: _topic(fact, user)))
    return [" ".join(f"{_heading(facts[-1], user)}: {'; '.join(map(dated, facts))}".split()) for facts in topics]


def used_in(text: str, facts: Sequence[Fact]) -> list[Fact]:
    """The facts that the text uses: it has more than half of the terms of their value."""
    said = set(terms(text))
    return [fact for fact in facts if 2 * len(said.intersection(terms(fact.value))) > len(set(terms(fact.value)))]


def _heading(fact: Fact, user: str) -> str:
    return f"{USER if subject_key(fact.subject, user) == USER else fact.subject}, {fact.attribute}"


def _topic(fact: Fact, user: str) -> tuple[str, str]:
    return subject_key(fact.subject, user), attribute_key(fact.attribute)


def _is_near(fact: Fact) -> bool:
    return bool(fact.relation) or belongs_to_the_user(fact.subject) or USER in words(fact.value)


def _names_in(text: str) -> set[tuple[str, ...]]:
    said = words(text)
    return {tuple(said[at : at + size]) for size in range(1, LONGEST_NAME + 1) for at in range(len(said))}
