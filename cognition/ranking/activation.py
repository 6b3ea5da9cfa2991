"""Spreads activation from a query's terms over a small part of the entity graph."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from wakeful.cognition.language.entities import is_name
from wakeful.cognition.ranking.links import MAX_ANSWERS, UNTRUSTED_SHARE, Pair, pair, weight

MAX_ACTIVE = 12
HALF_OPEN = 0.2
"""The learned weight at which a link passes on half of its activation."""
FLOOR = 0.05
"""An entity with less activation than this is dropped."""
MAX_FAN = 200
"""An entity in more records than this is too common to follow."""


@dataclass(frozen=True)
class Mention:
    """A record's terms and entities."""

    record: int
    terms: Collection[str]
    entities: Mapping[str, str]
    trusted: bool


@dataclass(frozen=True)
class Activation:
    entity: str
    level: float
    origin: int | str
    """The record that it came through, or the query term whose learned link it came along."""


def spread(
    cues: Mapping[str, float], anchors: Sequence[Mention], learned: Mapping[Pair, float], frequencies: Mapping[str, int]
) -> list[Activation]:
    """The entities that the query leads to, strongest first.

    `cues` are the query's terms that memory knows, each with its share of the whole query, and `anchors` the records
    that best match them. Activation flows through those records to their other entities, and along learned links.
    """
    import networkx as nx

    graph: nx.DiGraph[str | int] = nx.DiGraph()
    levels: dict[str | int, float] = {cue: part / sum(cues.values()) for cue, part in cues.items()}
    for anchor, level in zip(anchors, _anchor_levels(cues, anchors), strict=True):
        levels[anchor.record] = level
        for entity, written in anchor.entities.items():
            if entity not in cues and 1 < frequencies[entity] <= MAX_FAN:
                doubt = min((learned.get(pair(cue, entity), 0) for cue in cues if cue in anchor.terms), default=0)
                graph.add_edge(anchor.record, entity, weight=weight(1 if is_name(written) else 0.5, min(doubt, 0)))
    for ends, taught in learned.items():
        for cue, entity in (ends, ends[::-1]):
            if taught > 0 and cue in cues and entity not in cues:
                graph.add_edge(cue, entity, weight=taught / (taught + HALF_OPEN))
    active = []
    for source, outflow in graph.out_degree(weight="weight"):
        # One answer's entities all stand for the same record, so a cue can feed that many in full.
        flow = levels.get(source, 0) / max(outflow / (MAX_ANSWERS if source in cues else 1), 1)
        for target, edge in graph[source].items():
            active.append(Activation(str(target), flow * edge["weight"] * _focus(frequencies[str(target)]), source))
    return sorted((one for one in active if one.level >= FLOOR), key=lambda one: -one.level)[:MAX_ACTIVE]


def _anchor_levels(cues: Mapping[str, float], anchors: Sequence[Mention]) -> list[float]:
    """Each anchor's activation, by its share of the query. If one matches the whole query, all get 0."""
    held = [sum(share for cue, share in cues.items() if cue in anchor.terms) for anchor in anchors]
    best = max(held, default=0) or 1
    standing = [(share / best) ** 4 for share in held]
    need = min(1, 5 * (1 - best)) / math.sqrt(max(sum(standing), 1))
    return [need * at * (1 if one.trusted else UNTRUSTED_SHARE) for one, at in zip(anchors, standing, strict=True)]


def _focus(records: int) -> float:
    """The more records an entity is in, the less it says about each."""
    return 1 / math.sqrt(max(records / 8, 1)) if records else 0
