"""Lays out the entity graph: picks the best-linked entities, and places them so that no names overlap."""

import heapq
import math
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

from wakeful.cognition.language.entities import is_name
from wakeful.cognition.types.trust import USER

if TYPE_CHECKING:
    import networkx as nx

Point = tuple[float, float]
"""Percentages from the left and the top."""
MAX_NODES = 28
LINKS_EACH = 2
LEARNED_LINKS = 14
_LABEL_SHARES = (0.5, 0.4, 0.6, 0.3, 0.7)
_RADIUS = 44
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


class Node(NamedTuple):
    x: float
    y: float
    radius: float
    is_name: bool


class Link(NamedTuple):
    ends: tuple[str, str]
    weight: float
    records: int
    learned: float
    label: str

    @property
    def width(self) -> float:
        """The line's width. Learned weight is exaggerated, so that links strengthened by use stand out."""
        return round(0.5 + 2.5 * self.weight + 6 * max(self.learned, 0), 1)


class Layout(NamedTuple):
    nodes: dict[str, Node]
    links: list[Link]
    """Strongest first."""
    labels: dict[Link, Point]
    """Where to write the facts."""
    left_out: int
    """How many entities the graph has beside these."""


def lay_out(graph: "nx.Graph[str]", centre: str | None) -> Layout:
    strength = {name: sum(link["weight"] for link in graph[name].values()) for name in graph}

    def interest(name: str) -> tuple[bool, bool, float]:
        is_telling = any(link["label"] or link["learned"] > 0 for link in graph[name].values())
        return name == centre, is_telling, strength[name] * (3 if is_name(name) else 1)

    names = heapq.nlargest(MAX_NODES, graph, key=interest)
    links = _strongest_links(graph, names, centre)
    places = _untangled(dict(zip(names, _spiral(len(names)), strict=True)), links, centre)
    most = max(strength.values(), default=0) or 1
    nodes = {
        name: Node(*places[name], round(5 + 9 * math.sqrt(strength[name] / most), 1), is_name(name) or name == USER)
        for name in names
    }
    return Layout(nodes, links, _label_places(links, places), len(graph) - len(names))


def _label_places(links: list[Link], places: dict[str, Point]) -> dict[Link, Point]:
    """The point on each fact's line that is furthest from the entities, their names and the other labels."""
    taken = [(x, y + below) for x, y in places.values() for below in (0, 3.5)]
    labels = {}
    for link in (link for link in links if link.label):
        (x, y), (to_x, to_y) = (places[end] for end in link.ends)
        along = [(round(x + (to_x - x) * share, 1), round(y + (to_y - y) * share, 1)) for share in _LABEL_SHARES]
        labels[link] = max(along, key=lambda point: min(_clearance(point, other) for other in taken))
        taken.append(labels[link])
    return labels


def _clearance(one: Point, other: Point) -> float:
    """How far apart two labels are, capped at 1, which is where they stop overlapping."""
    return min(max(abs(one[0] - other[0]) / 10, abs(one[1] - other[1]) / 3.5), 1)


def _strongest_links(graph: "nx.Graph[str]", names: list[str], centre: str | None) -> list[Link]:
    """The centre's links, each entity's strongest few, and the chief facts and learned links. More is unreadable."""
    links = [Link(ends, **graph.edges[ends]) for ends in combinations(names, 2) if graph.has_edge(*ends)]
    links.sort(key=lambda link: (centre not in link.ends, -link.weight))
    best = {link for name in names for link in [link for link in links if name in link.ends][:LINKS_EACH]}
    best.update([link for link in links if link.label][:MAX_NODES])
    best.update(
        heapq.nlargest(LEARNED_LINKS, (link for link in links if link.learned > 0), key=lambda link: link.learned)
    )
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
