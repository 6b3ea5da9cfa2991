"""Deletes the learned links whose replies or entities have been erased."""

from sqlalchemy import bindparam

from wakeful.memory.db.search_schema import links, uses
from wakeful.memory.entity_graph.associations import Associations


def drop_unbacked_links(associations: Associations) -> None:
    """A link stays while some remaining reply has used it, and some record holds each of its ends."""
    scope = associations.scope
    remaining = scope.db.rows(scope.select(uses))
    known = associations.frequencies(end for use in remaining for ends in use.links for end in ends)
    kept = {use.episode: [(a, b) for a, b in use.links if known[a] and known[b]] for use in remaining}
    thinned = [use.episode for use in remaining if len(kept[use.episode]) < len(use.links)]
    backed = {pair for pairs in kept.values() for pair in pairs}
    stored = scope.db.rows(scope.select(links, links.c.one, links.c.other))
    unbacked = [{"a": a, "b": b} for a, b in stored if (a, b) not in backed]

    each_use = scope.update(uses).where(uses.c.episode == bindparam("which"))
    scope.db.write(each_use, [{"which": episode, "links": kept[episode]} for episode in thinned if kept[episode]])
    scope.delete_each(uses.c.episode, [episode for episode in thinned if not kept[episode]])
    scope.db.write(scope.delete(links).where(links.c.one == bindparam("a"), links.c.other == bindparam("b")), unbacked)
