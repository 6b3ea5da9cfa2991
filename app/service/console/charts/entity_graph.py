"""Lays out the entity graph: picks the best-linked entities, and places them so that no names overlap."""

import heapq
import math
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

from wakeful.cognition.language.entities import is_name

if TYPE_CHECKING:
    import networkx as nx

Point = tuple[float, float]
"""Percentages from the left and the top."""
MAX_NODES = 28
LINKS_EACH = 3
_RADIUS = 44
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


class Node(NamedTuple):
    x: float
    y: float
    radius: float


class Link(NamedTuple):
    ends: tuple[str, str]
    weight: float
    records: int
    learned: float
    label: str


class Layout(NamedTuple):
    nodes: dict[str, Node]
    links: list[Link]
    """Strongest first."""
    left_out: int
    """How many entities the graph has beside these."""


def lay_out(graph: "nx.Graph[str]", centre: str | None) -> Layout:
    strength = {name: sum(link["weight"] for link in graph[name].values()) for name in graph}
    names = heapq.nlargest(
        MAX_NODES, graph, key=lambda name: (name == centre, strength[name] * (2 if is_name(name) else 1))
    )
    links = _strongest_links(graph, names, centre)
    places = _untangled(dict(zip(names, _spiral(len(names)), strict=True)), links, centre)
    most = max(strength.values(), default=0) or 1
    nodes = {name: Node(*places[name], round(4 + 7 * strength[name] / most, 1)) for name in names}
    return Layout(nodes, links, len(graph) - len(names))


def _strongest_links(graph: "nx.Graph[str]", names: list[str], centre: str | None) -> list[Link]:
    """All of the centre's links, and the strongest few of each other entity. Drawing them all would be unreadable."""
    links = [Link(ends, **graph.edges[ends]) for ends in combinations(names, 2) if graph.has_edge(*ends)]
    links.sort(key=lambda link: (centre not in link.ends, -link.weight))
    best = {link for name in names for link in [link for link in links if name in link.ends][:LINKS_EACH]}
    return [link for link in links if link in best or centre in link.ends]


def _spiral(count: int) -> list[Point]:
    """Evenly spaced points on a sunflower spiral. Unlike a spring layout, this never piles names up."""
    polar = [(n and _RADIUS * math.sqrt((n + 1) / max(count, 7)), n * _GOLDEN_ANGLE) for n in range(count)]
    return [(round(50 + out * math.cos(angle), 1), round(48 + out * math.sin(angle), 1)) for out, angle in polar]


def _untangled(places: dict[str, Point], links: list[Link], centre: str | None) -> dict[str, Point]:
    """Swap entities for as long as that shortens the links."""
    own = {name: [link for link in links if name in link.ends] for name in places}

    def cost(*names: str) -> float:
        touching = (link for name in names for link in own[name])
        return sum(link.weight * math.dist(*(places[end] for end in link.ends)) ** 2 for link in touching)

    improved = True
    while improved:
        improved = False
        for one, other in combinations([name for name in places if name != centre], 2):
            before = cost(one, other)
            places[one], places[other] = places[other], places[one]
            if cost(one, other) < before - 1:
                improved = True
            else:
                places[one], places[other] = places[other], places[one]
    return places
