"""`mind.entities`: list an entity's neighbours, join or split its names, or export the entity graph."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING

from pydantic import Field

from wakeful.cognition.language.aliases import main_names
from wakeful.cognition.language.entities import entity_key, is_name
from wakeful.cognition.ranking.activation import Mention
from wakeful.cognition.ranking.fact_edges import fact_edges
from wakeful.cognition.types.errors import InvalidInput, NotFound
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.limits import accept_count, accept_name
from wakeful.cognition.types.records import Record
from wakeful.cognition.types.trust import ASSISTANT
from wakeful.memory.db.schema import records
from wakeful.memory.entity_graph.aliases import Aliases
from wakeful.memory.entity_graph.associations import Associations
from wakeful.memory.entity_graph.view import GraphParts
from wakeful.memory.recall.listings import Listings
from wakeful.memory.stores.ledger import Ledger
from wakeful.memory.stores.records import Records

if TYPE_CHECKING:
    import networkx as nx

MAX_RECORDS = 2000
"""How many records, the latest first, a view of the graph is drawn from."""
MAX_NEIGHBOURS = 1000
Names = dict[str, str]
"""How each entity is written, by its key."""


class Neighbour(Frozen):
    name: str
    weight: float
    """The strength of the link, from 0 to 1."""
    records: int
    """How many records hold both entities."""
    learned: float
    """What use and feedback have done to the link, from -1 to 1."""
    facts: list[str] = Field([])
    """The facts that join the two, such as "Dana Reyes, employer: Acme"."""


class Entities:
    """The people, places and things that memory holds, and the links between them. No method calls a model."""

    def __init__(
        self, associations: Associations, aliases: Aliases, ledger: Ledger, listings: Listings, records: Records
    ) -> None:
        self._records = records
        self._associations = associations
        self._aliases = aliases
        self._ledger = ledger
        self._listings = listings
        self._scope = associations.scope

    def neighbours(self, name: str, limit: int = 20) -> list[Neighbour]:
        """The entities that are linked to this one, under any of its names, strongest first."""
        parts, names, centre = self._around(name)
        links = parts.graph(centre=centre).adj
        return [
            Neighbour(
                name=names[key],
                facts=list(map(str, parts.stated(centre, key))),
                **{part: links[centre][key][part] for part in ("weight", "records", "learned")},
            )
            for key in self._strongest(parts, names, centre, limit)
        ]

    def graph(self, name: str | None = None, limit: int = 20, *, latest: int = MAX_RECORDS) -> "nx.Graph[str]":
        """An entity, its neighbours and the links among them. With no name, the graph of the latest records.

        An edge has `weight`, `records`, `learned`, and as its `label` the attributes of any facts that it stands for.
        `latest` is how many of the records that mention the entity are read.
        """
        import networkx as nx

        if name is None:
            parts, names = self._load()
            shown = list(dict.fromkeys(map(parts.main, names)))
        else:
            parts, names, centre = self._around(name, latest)
            shown, names[centre] = [centre, *self._strongest(parts, names, centre, limit)], name
        wanted = set(shown)
        among = [key for key in names if parts.main(key) in wanted]
        parts = replace(parts, learned={**parts.learned, **self._associations.between(among, among)})
        graph: nx.Graph[str] = nx.Graph()
        graph.add_nodes_from(shown)
        graph.update(parts.graph(among=wanted))
        return nx.relabel_nodes(graph, names)

    def records(self, name: str, *, beside: str | None = None, latest: int = 20) -> list[Record]:
        """The `latest` records that mention an entity under any of its names, or of those, the ones with `beside`."""
        parts, _, _ = self._around(name, latest)
        other, found = beside and parts.main(entity_key(beside)), parts.mentions
        seqs = [one.record for one in found if not other or other in map(parts.main, one.entities) or one.holds(other)]
        return [*self._records.at(seqs).values()][::-1]

    def graphml(self, name: str | None = None, limit: int = 20) -> str:
        """The same graph as a GraphML document."""
        import networkx as nx

        return "\n".join(nx.generate_graphml(self.graph(name, limit))) + "\n"

    def names(self, name: str) -> list[str]:
        """All the names of an entity, its main name first."""
        parts, names, centre = self._around(name)
        return [names[centre], *(written for key, written in names.items() if parts.main_names.get(key) == centre)]

    def join(self, name: str, same_as: str) -> list[str]:
        """Make `name` another name of `same_as`, in the graph and in recall. Returns all the entity's names."""
        if self._mentioned(name) == self._mentioned(same_as):
            raise InvalidInput(f"{name} and {same_as} are one name already. Give two that differ.")
        with self._scope.db.transaction():
            if entity_key(name) in map(entity_key, self.names(same_as)):  # or the two would lead to each other
                self._aliases.put(same_as, same_as)
            self._aliases.put(name, same_as)
        return self.names(same_as)

    def split(self, name: str) -> list[str]:
        """Separate an alias from its entity for good, or all aliases from a main name. Returns those separated."""
        key, (main, *others) = self._mentioned(name), self.names(name)
        parted = others if key == entity_key(main) else [name]
        if not parted:
            raise NotFound(f"{name} has no other name to be split from.")
        with self._scope.db.transaction():
            for each in parted:
                self._aliases.put(each, each)
        return parted

    def _mentioned(self, name: str) -> str:
        if not self._aliases.is_mentioned(accept_name(name, "entity's name")):
            raise NotFound(f"No record mentions {name}.")
        return entity_key(name)

    def _load(self, beside: Iterable[Mention] = ()) -> tuple[GraphParts, Names]:
        """The graph of the latest records and some others, with every fact and no learned link.

        Of the latest, replies are left out. They say nothing new, and their headings and lists pass for names.
        """
        latest = self._listings.latest([records.c.speaker.is_distinct_from(ASSISTANT)], MAX_RECORDS)
        self._listings.update(seqs := {*latest, *(one.record for one in beside)})
        mentions = self._associations.mentions(seqs)
        known = chain(*self._ledger.of_subject(None).values())
        facts = list(fact_edges(known, self._scope.user, self._scope.now()))
        stated = [end for edge in facts for end in ((edge.subject, edge.fact.subject), (edge.value, edge.fact.value))]
        names = _names([*chain(*(one.entities.items() for one in mentions)), *stated, *self._aliases.written()])
        return GraphParts(mentions, facts, {}, main_names(names, self._aliases.chosen())), names

    def _around(self, name: str, latest: int = MAX_RECORDS) -> tuple[GraphParts, Names, str]:
        """The graph of the latest records that hold one of an entity's names, and the entity's main key."""
        key = entity_key(accept_name(name, "entity's name"))
        found = self._associations.holding(key, accept_count(latest, "number of records", MAX_RECORDS))
        parts, names = self._load(found)
        if not (found or key in names):
            raise NotFound(f"No record mentions {name}.")
        centre = parts.main(key)
        own = {key, centre, *(alias for alias in names if parts.main(alias) == centre)}
        if more := [one for other in sorted(own - {key}) for one in self._associations.holding(other, latest)]:
            parts, names = self._load([*found, *more])
        names.setdefault(centre, name)
        # The words may stand in a record where they were not taken for an entity, or only inside a longer name.
        holders = [one for one in parts.mentions if any(map(one.holds, own))]
        apart = [one for one in holders if own & one.entities.keys() or not any(key in e.split() for e in one.entities)]
        mentions = [replace(one, entities={**one.entities, centre: name}) for one in (apart or holders)[:latest]]
        return replace(parts, mentions=mentions, learned=self._associations.learned(own, MAX_NEIGHBOURS)), names, centre

    def _strongest(self, parts: GraphParts, names: Names, centre: str, limit: int) -> list[str]:
        accept_count(limit, "limit", MAX_NEIGHBOURS)
        links = parts.graph(centre=centre).adj.get(centre, {})
        linked = [key for key, link in links.items() if link["weight"]]
        best = sorted(linked, key=lambda key: (-links[key]["weight"], not is_name(names.get(key, ""))))[:limit]
        for key in set(best) - names.keys():  # linked by use alone, so it is written in older records
            names[key] = next((one.entities.get(key, key) for one in self._associations.holding(key, 1)), key)
        return best


def _names(written: Iterable[tuple[str, str]]) -> Names:
    """How each entity is first written among these."""
    names: Names = {}
    for key, each in written:
        names.setdefault(key, each)
    return names
