"""Reads facts as labelled edges of the entity graph, from a subject to a value."""

from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

from wakeful.cognition.language.entities import entity_key
from wakeful.cognition.language.names import subject_key, synonyms
from wakeful.cognition.language.words import terms
from wakeful.cognition.ranking.activation import QUERY, Edge, both_ways
from wakeful.cognition.types.facts import Fact
from wakeful.cognition.types.trust import USER

MAX_VALUE_WORDS = 5
ASKED = 0.9
"""What a fact passes on if the query names its attribute."""
UNASKED = 0.2


class FactEdge(NamedTuple):
    """A fact, with the keys of its ends."""

    subject: str
    value: str
    fact: Fact


def fact_edges(facts: Iterable[Fact], user: str, now: datetime) -> Iterator[FactEdge]:
    """The facts that hold now, and whose value could be an entity. A number or a sentence cannot."""
    for fact in facts:
        subject = USER if subject_key(fact.subject, user) == USER else entity_key(fact.subject)
        is_entity = len(fact.value.split()) <= MAX_VALUE_WORDS and fact.value[0].isalpha()
        is_current = fact.holds(now) and not (fact.archived or fact.is_denial)
        if is_current and is_entity and subject and (value := entity_key(fact.value)) not in ("", subject):
            yield FactEdge(subject, value, fact)


def along_facts(stated: Iterable[FactEdge], asked: Collection[str]) -> Iterator[Edge]:
    """The edges that activation may take, given the query's terms. An untrusted fact steers nothing."""
    for subject, value, fact in (edge for edge in stated if edge.fact.trust != "untrusted"):
        is_asked = any(term in asked for term in terms(f"{fact.attribute} {synonyms(fact.attribute)}"))
        if subject == USER:  # everything is linked to the user, so only "my sister" leads anywhere
            yield Edge(QUERY, value, ASKED * is_asked)
            continue
        yield from both_ways(subject, value, ASKED if is_asked else UNASKED)
        yield from (Edge(QUERY, end, 1) for end in (subject, value) if end.split()[0] in asked)
