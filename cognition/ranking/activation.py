"""Spreads activation from a query over a small part of the entity graph."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from wakeful.cognition.language.entities import is_name
from wakeful.cognition.ranking.links import MAX_ANSWERS, UNTRUSTED_SHARE, Pair, pair, weight

MAX_ACTIVE = 12
HALF_OPEN = 0.2
"""The learned weight at which a link passes on half of its activation."""
FLOOR = 0.05
"""An entity with less activation than this is dropped."""
MAX_FAN = 200
"""An entity in more records than this is too common to follow."""
QUERY = 0
"""Stands for the query itself where a record's number would. No record has it."""


@dataclass(frozen=True)
class Mention:
    """A record's terms and entities."""

    record: int
    terms: str
    """With spaces between."""
    entities: Mapping[str, str]
    trusted: bool

    def holds(self, key: str) -> bool:
        return f" {key} " in self._padded

    @cached_property
    def _padded(self) -> str:
        return f" {self.terms} "


@dataclass(frozen=True)
class Activation:
    """An entity that the query has reached, and how strongly."""

    entity: str
    level: float
    origin: int | str
    """The record that it came through, `QUERY` if it came by facts, or the cue whose learned link it came along."""
    records: int
    """How many records hold the entity, at most."""


class Cue(NamedTuple):
    """A term or name of the query. As a node it stands apart from the entity of the same key."""

    key: str


Node = int | str | Cue
"""A record, an entity's key, or a cue."""


class Edge(NamedTuple):
    source: Node
    target: str
    weight: float
    """The share of the source's activation that it passes on."""


def spread(levels: Mapping[Node, float], edges: Iterable[Edge], frequencies: Mapping[str, int]) -> list[Activation]:
    """The entities that the active nodes lead to, strongest first. Each is reached by its best path from each node."""
    import networkx as nx

    graph: nx.DiGraph[Node] = nx.DiGraph()
    # Weights multiply along a path, so the best path is the shortest in their negative logarithms.
    weakest_first = sorted((edge for edge in edges if edge.weight > 0), key=lambda edge: edge.weight)
    graph.add_weighted_edges_from((source, target, -math.log(share)) for source, target, share in weakest_first)
    active = []
    for source, level in levels.items():
        if source in graph and level >= FLOOR:
            origin = source.key if isinstance(source, Cue) else source
            for entity, far in nx.single_source_dijkstra_path_length(graph, source, math.log(level / FLOOR)).items():
                if isinstance(entity, str) and Cue(entity) not in levels:
                    records = frequencies[entity]
                    active.append(Activation(entity, level * math.exp(-far) * _focus(records), origin, records))
    return sorted((one for one in active if one.level >= FLOOR), key=lambda one: -one.level)[:MAX_ACTIVE]


def anchor_levels(shares: Mapping[str, float], anchors: Sequence[Mention]) -> dict[Node, float]:
    """Each record's activation, by the `shares` of the query's terms that it holds. If one holds all, each gets 0."""
    held = [sum(share for term, share in shares.items() if anchor.holds(term)) for anchor in anchors]
    best = max(held, default=0) or 1
    standing = [(share / best) ** 4 for share in held]
    need = min(1, 5 * (1 - best)) / math.sqrt(max(sum(standing), 1))
    return {
        one.record: need * at * (1 if one.trusted else UNTRUSTED_SHARE)
        for one, at in zip(anchors, standing, strict=True)
    }


def through_record(
    anchor: Mention, cues: Mapping[str, float], learned: Mapping[Pair, float], frequencies: Mapping[str, int]
) -> list[Edge]:
    """The edges from a record to its entities, if other records have them too and the query does not."""
    edges, held = [], [cue for cue in cues if anchor.holds(cue)]
    for entity, written in anchor.entities.items():
        if entity not in cues and 0 < frequencies[entity] <= MAX_FAN and (frequencies[entity] > 1 or " " in entity):
            doubt = min((learned.get(pair(cue, entity), 0) for cue in held), default=0)
            edges.append(Edge(anchor.record, entity, weight(1 if is_name(written) else 0.5, min(doubt, 0))))
    return _shared_out(edges, 1)


def along_learned(cue: str, cues: Mapping[str, float], learned: Mapping[Pair, float]) -> list[Edge]:
    """The edges from a cue to the entities that replies or feedback have linked to it."""
    linked = ((other, taught) for ends, taught in learned.items() for one, other in (ends, ends[::-1]) if one == cue)
    edges = [
        Edge(Cue(cue), to, taught / (taught + HALF_OPEN)) for to, taught in linked if taught > 0 and to not in cues
    ]
    # One answer's entities all stand for the same record, so a cue can feed that many in full.
    return _shared_out(edges, MAX_ANSWERS)


def both_ways(one: str, other: str, share: float) -> Iterator[Edge]:
    yield from (Edge(one, other, share), Edge(other, one, share))


def _shared_out(edges: Sequence[Edge], most: float) -> list[Edge]:
    """The edges, scaled down so that their weights add up to `most` at most."""
    excess = max(sum(edge.weight for edge in edges) / most, 1)
    return [edge._replace(weight=edge.weight / excess) for edge in edges]


def _focus(records: int) -> float:
    """The more records an entity is in, the less it says about each."""
    return 1 / math.sqrt(max(records / 8, 1)) if records else 0
