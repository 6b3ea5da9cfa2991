"""Loads the part of the entity graph that lies around a query, for activation to spread over."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from wakeful.cognition.language.aliases import short_names
from wakeful.cognition.language.query import Query
from wakeful.cognition.ranking import activation
from wakeful.cognition.ranking.activation import QUERY, Activation, Cue, Edge, Mention, Node
from wakeful.cognition.ranking.fact_edges import FactEdge, along_facts, fact_edges
from wakeful.cognition.types.trust import USER
from wakeful.memory.entity_graph.aliases import Aliases
from wakeful.memory.entity_graph.associations import Associations
from wakeful.memory.stores.ledger import Ledger

ANCHORS = 8
"""How many of the best keyword matches activation spreads through."""
MAX_TOPICS = 8
"""How many subjects and attributes each of the two steps along facts reads."""
SHORT_NAME = 0.8
"""What a full name passes on to its first and last word."""


@dataclass(frozen=True)
class Spreading:
    associations: Associations
    aliases: Aliases
    ledger: Ledger

    def from_query(
        self, query: Query, rarities: Mapping[str, float], frequencies: Mapping[str, int], matches: Sequence[int]
    ) -> list[Activation]:
        """The entities that a query leads to. `matches` are the records that best match its keywords."""
        if not (self.associations.settings.enabled and query.terms):
            return []
        whole = sum(rarities[term] for term in query.terms)
        shares = {term: rarities[term] / whole for term in query.terms if frequencies[term]}
        cues = _cues(query, shares)
        anchors, learned = self.associations.mentions(matches[:ANCHORS]), self.associations.learned(cues)
        stated, chosen = self._facts(query), self.aliases.chosen()
        written = [*chain(*(one.entities.items() for one in anchors)), *((e.value, e.fact.value) for e in stated)]
        edges = [
            *along_facts(stated, query.terms),
            *chain(*(activation.along_learned(cue, cues, learned) for cue in cues)),
            *_along_aliases(dict(written), chosen, cues),
        ]
        counts = self.associations.frequencies([*dict(written), *(edge.target for edge in edges)])
        edges += chain(*(activation.through_record(anchor, cues, learned, counts) for anchor in anchors))
        levels: dict[Node, float] = {Cue(cue): level for cue, level in cues.items()}
        return activation.spread({QUERY: 1, **levels, **activation.anchor_levels(shares, anchors)}, edges, counts)

    def entities_of(self, seqs: Sequence[int]) -> tuple[list[Mention], dict[str, int]]:
        """The records' entities, and how many records hold each. There are none if the graph is switched off."""
        found = self.associations.mentions(seqs) if self.associations.settings.enabled else []
        return found, self.associations.frequencies(key for one in found for key in one.entities)

    def _facts(self, query: Query) -> list[FactEdge]:
        """Those that share a term with the query, and then those about the entities that these name."""
        first = self._stated(" ".join([query.text, *sorted(query.speakers)]))
        ends = (written for edge in first for written in (edge.fact.subject * (edge.subject != USER), edge.fact.value))
        return [*first, *self._stated(" ".join([query.text, *ends]))] if first else []

    def _stated(self, text: str) -> list[FactEdge]:
        scope = self.associations.scope
        return list(fact_edges(chain(*self.ledger.mentioned(text, MAX_TOPICS).values()), scope.user, scope.now()))


def _cues(query: Query, shares: Mapping[str, float]) -> dict[str, float]:
    """Each term that memory knows, and each run of a few that may be a name, with its share of all those terms."""
    found, known = query.terms[:100], sum(shares.values())
    runs = (found[at : at + size] for size in range(1, 5) for at in range(len(found) - size + 1))
    return {" ".join(run): sum(map(shares.__getitem__, run)) / known for run in runs if shares.keys() >= set(run)}


def _along_aliases(written: Mapping[str, str], chosen: Mapping[str, str], cues: Mapping[str, float]) -> Iterator[Edge]:
    for key, name in written.items():
        yield from (Edge(key, short, SHORT_NAME) for short in short_names(name) if short not in chosen)
    for key, same_as in chosen.items():
        for edge in activation.both_ways(key, same_as, 1) if key != same_as else ():
            yield from (edge, edge._replace(source=Cue(str(edge.source)))) if edge.source in cues else (edge,)
