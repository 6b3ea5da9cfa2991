"""Builds the entity graph that people look at, from records' entities, facts, learned links and aliases."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING

from wakeful.cognition.ranking.activation import Mention
from wakeful.cognition.ranking.fact_edges import FactEdge
from wakeful.cognition.ranking.links import FACT_WEIGHT, UNTRUSTED_SHARE, Pair, pair, together, weight
from wakeful.cognition.types.facts import Fact

if TYPE_CHECKING:
    import networkx as nx


@dataclass(frozen=True)
class GraphParts:
    mentions: Sequence[Mention]
    facts: Sequence[FactEdge]
    learned: Mapping[Pair, float]
    main_names: Mapping[str, str]
    """For the key of each alias, the key of its entity's main name."""

    def main(self, key: str) -> str:
        return self.main_names.get(key, key)

    def graph(self, among: Collection[str] | None = None, centre: str | None = None) -> "nx.Graph[str]":
        """The links between main keys: all of them, those `among` some entities, or those of one `centre`."""
        import networkx as nx

        def is_wanted(ends: Pair) -> bool:
            return ends[0] != ends[1] and centre in (None, *ends) and (among is None or all(e in among for e in ends))

        held = [(sorted(set(map(self.main, one.entities))), one.trusted) for one in self.mentions]
        held = [([key for key in keys if among is None or key in among], trusted) for keys, trusted in held]
        shared = Counter((ends, trusted) for keys, trusted in held for ends in _pairs(keys, centre))
        graph: nx.Graph[str] = nx.Graph()
        for ends in filter(is_wanted, dict.fromkeys([*self._stated, *(ends for ends, _ in shared), *self._taught])):
            facts, taught = self.stated(*ends), self._taught.get(ends, 0)
            base = max([together(shared[ends, True], shared[ends, False]), *map(_fact_weight, facts)])
            graph.add_edge(
                *ends,
                weight=round(weight(base, taught), 3),
                records=shared[ends, True] + shared[ends, False],
                learned=round(taught, 3),
                label=", ".join(dict.fromkeys(fact.attribute for fact in facts)),
            )
        return graph

    def stated(self, one: str, other: str) -> list[Fact]:
        return self._stated.get(pair(one, other), [])

    @cached_property
    def _stated(self) -> dict[Pair, list[Fact]]:
        found = defaultdict(list)
        for subject, value, fact in self.facts:
            found[pair(self.main(subject), self.main(value))].append(fact)
        return found

    @cached_property
    def _taught(self) -> dict[Pair, float]:
        """Of what was learned under an entity's several names, the largest change."""
        smallest_first = sorted(self.learned.items(), key=lambda link: abs(link[1]))
        return {pair(*map(self.main, ends)): taught for ends, taught in smallest_first}


def _pairs(keys: Sequence[str], centre: str | None) -> Iterable[Pair]:
    if centre is None:
        return combinations(keys, 2)
    return [pair(centre, key) for key in keys if key != centre] if centre in keys else []


def _fact_weight(fact: Fact) -> float:
    return FACT_WEIGHT * fact.confidence * (UNTRUSTED_SHARE if fact.trust == "untrusted" else 1)
