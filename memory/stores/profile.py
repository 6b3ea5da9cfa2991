"""The profile, which is a view of the ledger, and the pins and counts of use that decide what is in it."""

from collections.abc import Iterable, Sequence

from sqlalchemy import func

from wakeful.cognition.attention.profile import choose, personal
from wakeful.cognition.types.facts import Fact, FactSettings
from wakeful.memory.db.schema import claims
from wakeful.memory.db.scope import Scope
from wakeful.memory.stores.ledger import Ledger


class Profile:
    def __init__(self, scope: Scope, ledger: Ledger, settings: FactSettings) -> None:
        self._scope = scope
        self._ledger = ledger
        self._settings = settings

    def read(self) -> list[Fact]:
        return self.among(fact for facts in self._ledger.of_subject(None).values() for fact in facts)[0]

    def among(self, facts: Iterable[Fact]) -> tuple[list[Fact], list[Fact]]:
        """Of all the user's facts, those in the profile, and those that belong there but do not fit."""
        now, user = self._scope.now(), self._scope.user
        candidates = personal(
            [fact for fact in facts if fact.holds(now) and not (fact.archived or fact.is_denial)], user
        )
        chosen = choose(candidates, user, self._settings.profile_tokens)
        ids = {fact.id for fact in chosen}
        return chosen, [fact for fact in candidates if fact.id not in ids]

    def upcoming(self, facts: Sequence[Fact]) -> list[Fact]:
        """Those that will join the profile, soonest first."""
        now = self._scope.now()
        live = [fact for fact in facts if not (fact.archived or fact.is_denial) and fact.holds(max(now, fact.since))]
        return sorted((fact for fact in personal(live, self._scope.user) if fact.since > now), key=lambda f: f.since)

    def pin(self, topic: str, pinned: bool) -> bool:
        """Returns whether there is such a topic. Its later values are pinned too."""
        return bool(self._scope.db.write(self._scope.update(claims).where(claims.c.topic == topic), {"pinned": pinned}))

    def count_uses(self, facts: Sequence[Fact]) -> None:
        if facts:
            used = self._scope.update(claims).where(claims.c.seq.in_([fact.id for fact in facts]))
            self._scope.db.write(used.values(uses=func.coalesce(claims.c.uses, 0) + 1))
