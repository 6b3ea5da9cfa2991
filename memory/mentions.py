"""Finds facts and skills by the terms that they mention."""

from collections import defaultdict

from sqlalchemy import func

from wakeful.cognition.words import terms
from wakeful.memory.schema import mentions
from wakeful.memory.scope import Scope

MAX_TERMS = 500


class Mentions:
    def __init__(self, scope: Scope, kind: str) -> None:
        self._scope = scope
        self._kind = kind

    def add(self, item: str, text: str) -> None:
        self._scope.add(mentions, *({"kind": self._kind, "term": term, "item": item} for term in set(terms(text))))

    def remove(self, item: str) -> None:
        self._scope.db.write(self._scope.delete(mentions).where(mentions.c.kind == self._kind, mentions.c.item == item))

    def find(self, text: str, limit: int) -> list[str]:
        """The items that share the most with the text. A term that many items mention counts for less."""
        wanted = list(dict.fromkeys(terms(text)))[:MAX_TERMS]
        sharing = func.count().over(partition_by=mentions.c.term)
        query = self._scope.select(mentions, mentions.c.item, sharing)
        found = self._scope.db.rows(query.where(mentions.c.kind == self._kind, mentions.c.term.in_(wanted)))
        scores: dict[str, float] = defaultdict(float)
        for item, count in found:
            scores[item] += count**-0.5
        return sorted(scores, key=lambda item: (-scores[item], item))[:limit]
