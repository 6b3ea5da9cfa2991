"""`mind.entities`: list an entity's neighbours, or export the entity graph."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import TYPE_CHECKING

from wakeful.cognition.language.entities import is_name
from wakeful.cognition.language.words import terms
from wakeful.cognition.ranking.activation import Mention
from wakeful.cognition.ranking.links import Pair, pair, together, weight
from wakeful.cognition.types.errors import NotFound
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.limits import accept_count, accept_name
from wakeful.memory.db.search_schema import listings
from wakeful.memory.entity_graph.associations import Associations

if TYPE_CHECKING:
    import networkx as nx

MAX_RECORDS = 2000
"""How many records, the latest first, a view of the graph is drawn from."""
MAX_NEIGHBOURS = 1000


class Neighbour(Frozen):
    name: str
    weight: float
    """The strength of the link, from 0 to 1."""
    records: int
    """How many records hold both entities."""
    learned: float
    """What use and feedback have done to the link, from -1 to 1."""


class Entities:
    """The people and things that memory holds, and the links between them. No method calls a model."""

    def __init__(self, associations: Associations) -> None:
        self._associations = associations
        self._scope = associations.scope

    def neighbours(self, name: str, limit: int = 20) -> list[Neighbour]:
        """The entities that are linked to this one, strongest first."""
        return list(self._around(name, limit)[0].values())

    def graph(self, name: str | None = None, limit: int = 20) -> "nx.Graph[str]":
        """An entity, its neighbours and the links among them. With no name, the graph of the latest records."""
        import networkx as nx

        graph: nx.Graph[str] = nx.Graph()
        if name is None:
            latest = self._scope.select(listings, listings.c.record).order_by(listings.c.record.desc())
            found = self._associations.mentions(self._scope.db.values(latest.limit(MAX_RECORDS)))
            labels = _labels(found)
        else:
            around, found = self._around(name, limit)
            labels = {term: one.name for term, one in around.items()}
            graph.add_node(name)
            graph.add_edges_from((name, one.name, one.model_dump(exclude={"name"})) for one in around.values())
        graph.add_nodes_from(labels.values())
        shared = Counter(
            (ends, one.trusted) for one in found for ends in combinations(sorted(labels.keys() & one.entities), 2)
        )
        learned = self._associations.learned(list(labels)[:10_000], limit=10 * MAX_RECORDS)
        for ends in dict.fromkeys([*(ends for ends, _ in shared), *learned]):
            if ends[0] in labels and ends[1] in labels:
                link = _link("", shared[ends, True], shared[ends, False], learned.get(ends, 0))
                graph.add_edge(labels[ends[0]], labels[ends[1]], **link.model_dump(exclude={"name"}))
        return graph

    def graphml(self, name: str | None = None, limit: int = 20) -> str:
        """The same graph as a GraphML document."""
        import networkx as nx

        return "\n".join(nx.generate_graphml(self.graph(name, limit))) + "\n"

    def _around(self, name: str, limit: int) -> tuple[dict[str, Neighbour], list[Mention]]:
        """The neighbours by their terms, and the records that hold every word of the name."""
        accept_count(limit, "limit", MAX_NEIGHBOURS)
        own = terms(accept_name(name, "entity's name"))
        if not (found := self._holding(own, MAX_RECORDS)):
            raise NotFound(f"No record mentions {name}.")
        shared = Counter((term, one.trusted) for one in found for term in one.entities)
        learned = self._associations.learned(own, MAX_NEIGHBOURS)
        labels = _labels(found)
        links = {
            term: _link(labels.get(term, term), shared[term, True], shared[term, False], _taught(own, term, learned))
            for term in dict.fromkeys([*labels, *(end for ends in learned for end in ends)])
            if term not in own
        }
        linked = [term for term, link in links.items() if link.weight]
        best = sorted(linked, key=lambda term: (-links[term].weight, not is_name(links[term].name)))[:limit]
        for term in set(best) - labels.keys():  # linked by use alone, so it is written in other records
            links[term] = links[term].model_copy(update={"name": _labels(self._holding([term], 5)).get(term, term)})
        return {term: links[term] for term in best}, found

    def _holding(self, wanted: Sequence[str], limit: int) -> list[Mention]:
        if not wanted:
            return []
        query = self._scope.db.dialect.latest_matches(self._scope.user, wanted, every=True)
        return self._associations.mentions(self._scope.db.values(query.limit(limit)))


def _labels(found: Iterable[Mention]) -> dict[str, str]:
    """How each entity was last written."""
    labels: dict[str, str] = {}
    for one in found:
        for term, written in one.entities.items():
            labels.setdefault(term, written)
    return labels


def _taught(own: Iterable[str], term: str, learned: Mapping[Pair, float]) -> float:
    return max((learned.get(pair(word, term), 0) for word in own), key=abs)


def _link(name: str, trusted: int, untrusted: int, learned: float) -> Neighbour:
    strength = weight(together(trusted, untrusted), learned)
    return Neighbour(name=name, weight=round(strength, 3), records=trusted + untrusted, learned=round(learned, 3))
