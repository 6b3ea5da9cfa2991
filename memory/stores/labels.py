"""A small inverted index, which finds facts and skills by their terms."""

from collections import defaultdict

from sqlalchemy import func

from wakeful.cognition.language.keywords import former_terms
from wakeful.cognition.language.words import terms
from wakeful.memory.db.schema import labels
from wakeful.memory.db.scope import Scope

MAX_TERMS = 500


class Labels:
    def __init__(self, scope: Scope, kind: str) -> None:
        self._scope = scope
        self._kind = kind

    def add(self, item: str, text: str) -> None:
        self._scope.add(labels, *({"kind": self._kind, "term": term, "item": item} for term in set(terms(text))))

    def remove(self, item: str) -> None:
        self._scope.db.write(self._scope.delete(labels).where(labels.c.kind == self._kind, labels.c.item == item))

    def find(self, text: str, limit: int) -> list[str]:
        """The items that share the most with the text. A term that many items have counts for less."""
        wanted = list(dict.fromkeys([*terms(text), *former_terms(text)]))[:MAX_TERMS]
        query = self._scope.select(labels, labels.c.item, func.count().over(partition_by=labels.c.term))
        found = self._scope.db.rows(query.where(labels.c.kind == self._kind, self._scope.among(labels.c.term, wanted)))
        scores: dict[str, float] = defaultdict(float)
        for item, count in found:
            scores[item] += count**-0.5
        return sorted(scores, key=lambda item: (-scores[item], item))[:limit]
