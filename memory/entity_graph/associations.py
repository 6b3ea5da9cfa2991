"""Stores the entity graph: the entities in each record, and the link weights learned from replies and feedback."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from pydantic import Field
from sqlalchemy import func, select, union_all

from wakeful.cognition.language.entities import with_keys
from wakeful.cognition.ranking import links as hebb
from wakeful.cognition.ranking.activation import Mention
from wakeful.cognition.ranking.links import Pair
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.records import Record
from wakeful.memory.db.schema import records
from wakeful.memory.db.scope import Scope
from wakeful.memory.db.search_schema import links, listings, mentions, uses
from wakeful.memory.recall.keywords import Keywords

MAX_LINKS = 64
"""How many learned links one recall reads."""


class AssociationSettings(Frozen):
    enabled: bool = Field(True, description="Learn links from use, and spread activation over them in recall.")


@dataclass(frozen=True)
class Associations:
    scope: Scope
    keywords: Keywords
    settings: AssociationSettings

    def learn(self, episode: str, message: Record, reply: str, sources: Sequence[Record]) -> None:
        """Strengthen the links that a reply used, once for each episode. `sources` are all that it was shown."""
        if self.settings.enabled and (pairs := hebb.used_together(message, reply, sources)):
            with self.scope.db.transaction():
                if self.scope.add(uses, {"episode": episode, "links": pairs}):
                    self._change(pairs, hebb.strengthened)

    def has_learned(self, episode: str) -> bool:
        """Whether a reply used any links, which feedback on it would change."""
        return self.settings.enabled and bool(
            self.scope.db.row(self.scope.select(uses).where(uses.c.episode == episode))
        )

    def feedback(self, episode: str, *, helpful: bool) -> None:
        """Strengthen or weaken the links that an episode used. The same feedback again changes nothing."""
        scope = self.scope
        with scope.db.transaction():
            use = scope.db.row(scope.select(uses).where(uses.c.episode == episode))
            if self.settings.enabled and use and use.helpful != helpful:
                scope.db.write(scope.update(uses).where(uses.c.episode == episode).values(helpful=helpful))
                self._change(list(map(tuple, use.links)), hebb.strengthened if helpful else hebb.weakened)

    def has_links(self) -> bool:
        """Whether there is anything to fade."""
        return self.settings.enabled and bool(self.scope.db.row(self.scope.select(links).limit(1)))

    def fade(self) -> tuple[int, int]:
        """Fade what was learned, by the time that has passed. Returns how many links faded and were dropped."""
        if not self.settings.enabled:
            return 0, 0
        scope, now = self.scope, self.scope.now()
        with scope.db.transaction():
            due = scope.db.rows(scope.select(links).where(links.c.time < now))
            self._put({(row.one, row.other): hebb.faded(row.learned, now - row.time) for row in due})
            faint = links.c.time == now, func.abs(links.c.learned) < hebb.FAINT
            dropped = scope.db.write(scope.delete(links).where(*faint)) if due else 0
        return max(len(due) - dropped, 0), dropped

    def mentions(self, seqs: Iterable[int]) -> list[Mention]:
        """The entities of those of the records that have any, newest first."""
        query = (
            self.scope.lookup(mentions.c.record, seqs, mentions, *listings.c["terms", "is_foreign"], records.c.trust)
            .join(listings, listings.c.record == mentions.c.record)
            .join(records, records.c.seq == mentions.c.record)
        )
        return list(map(_mention, self.scope.db.rows(query.order_by(mentions.c.record.desc()))))

    def holding(self, key: str, limit: int) -> list[Mention]:
        """The latest records that hold an entity's words, in their order."""
        found = self.mentions(self.keywords.holding(key.split(), limit)) if key else []
        return [one for one in found if one.holds(key)]

    def frequencies(self, keys: Iterable[str]) -> dict[str, int]:
        """How many records, at most, hold each entity."""
        parts = {key: key.split() for key in keys}
        counts = self.keywords.frequencies(chain(*parts.values()))
        return {key: min(map(counts.__getitem__, its_terms)) for key, its_terms in parts.items()}

    def learned(self, ends: Collection[str], limit: int = MAX_LINKS) -> dict[Pair, float]:
        """The learned links that touch these entities, largest change first."""
        scope = self.scope
        own = scope.select(links, *links.c["one", "other", "learned"])
        found = union_all(*(own.where(scope.among(end, ends)) for end in links.c["one", "other"])).subquery()
        rows = scope.db.rows(
            select(found).order_by(func.abs(found.c.learned).desc(), *found.c["one", "other"]).limit(limit)
        )
        return {(row.one, row.other): row.learned for row in rows}

    def between(self, ones: Collection[str], others: Collection[str]) -> dict[Pair, float]:
        """The learned links whose first end is among `ones`, and whose second is among `others`."""
        # + "": or SQLite would look up every pair of the two lists
        ends = self.scope.among(links.c.one, ones), self.scope.among(links.c.other + "", others)
        query = self.scope.select(links, *links.c["one", "other", "learned"]).where(*ends)
        return {(one, other): learned for one, other, learned in self.scope.db.rows(query)}

    def _change(self, pairs: Sequence[Pair], rule: Callable[[float], float]) -> None:
        known = self.between(*zip(*pairs, strict=True))
        self._put({pair: rule(known.get(pair, 0)) for pair in pairs})

    def _put(self, learned: Mapping[Pair, float]) -> None:
        now = self.scope.now()
        self.scope.put(links, *({"one": a, "other": b, "learned": to, "time": now} for (a, b), to in learned.items()))


def _mention(row: Any) -> Mention:
    between = " " if row.is_foreign is None else "\n"  # an outdated listing's entities are single words
    return Mention(row.record, row.terms, with_keys(row.entities.split(between)), row.trust != "untrusted")
