"""`mind.influences`: suggested goals and constraints, each of which is adopted, deferred or declined."""

import builtins
from contextlib import suppress
from typing import Any, Literal

from wakeful.cognition.language.rules import read_rule
from wakeful.cognition.language.words import words
from wakeful.cognition.types.errors import InvalidInput, NotFound
from wakeful.cognition.types.goals import GoalSettings, Influence
from wakeful.cognition.types.limits import accept_name, accept_text
from wakeful.memory.db.schema import influences
from wakeful.memory.db.scope import Scope
from wakeful.memory.stores.goals import GoalBook
from wakeful.memory.stores.rules import RuleBook
from wakeful.memory.stores.state import State


class Influences:
    def __init__(self, scope: Scope, state: State, goals: GoalBook, rules: RuleBook, settings: GoalSettings) -> None:
        self._scope = scope
        self._state = state
        self._goals = goals
        self._rules = rules
        self._settings = settings

    def add(self, kind: Literal["goal", "constraint"], text: str) -> Influence:
        if kind not in ("goal", "constraint"):
            raise InvalidInput('An influence is a "goal" or a "constraint".')
        with self._scope.db.transaction():
            return self._weigh(self._state.next_id("i"), kind, text)

    def revise(self, influence: str, text: str | None = None) -> Influence:
        """Remove the goal or rule that an influence became, and decide on it again, with `text` if that is given."""
        with self._scope.db.transaction():
            if not (found := self._read(influences.c.id == accept_name(influence, "influence's id"))):
                raise NotFound(f"There is no influence {influence}.")
            (old,) = found
            if old.target and old.kind == "goal":
                with suppress(NotFound):
                    self._goals.update(old.target, status="retired")
            elif old.target:
                self._rules.remove(old.target)
            return self._weigh(old.id, old.kind, old.text if text is None else text)

    def list(self) -> builtins.list[Influence]:
        return self._read()

    def admit_deferred(self) -> None:
        """Adopt deferred goals as room comes free. Heartbeats call this."""
        for waiting in self._read(influences.c.status == "deferred"):
            if self._settings.enabled and len(self._goals.open()) < self._settings.active:
                self.revise(waiting.id)

    def _weigh(self, id_: str, kind: str, text: str) -> Influence:
        text = accept_text(text, kind, 1000).strip()
        status, reason, target = self._weigh_goal(text) if kind == "goal" else self._weigh_constraint(text)
        self._scope.put(
            influences, {"id": id_, "kind": kind, "text": text, "status": status, "reason": reason, "target": target}
        )
        return self._read(influences.c.id == id_)[0]

    def _weigh_goal(self, text: str) -> tuple[str, str, str | None]:
        goals = self._goals.open()
        if same := [goal for goal in goals if words(goal.text) == words(text)]:
            return "declined", f"goal {same[0].id} says that already", None
        if not self._settings.enabled:
            return "deferred", "goals are switched off in the settings", None
        if len(goals) >= self._settings.active:
            return "deferred", f"{len(goals)} goals are open, which is the limit. It is adopted when one ends", None
        return "adopted", "it will be worked on at the next heartbeat that has a model", self._goals.add(text).id

    def _weigh_constraint(self, text: str) -> tuple[str, str, str | None]:
        checks = read_rule(text)
        for rule in self._rules.in_force():
            if rule.checks == checks:
                return "declined", f"rule {rule.id} says that already", None
            if rule.yielding_to(checks, "code") is not rule:
                return "declined", f"it contradicts rule {rule.id}. Remove that, or revise its influence", None
        rule = self._rules.add(text)
        return (
            "adopted",
            "every reply is checked against it" if rule.checked else "the model is shown it, but nothing checks it",
            rule.id,
        )

    def _read(self, *conditions: Any) -> builtins.list[Influence]:
        rows = self._scope.db.rows(self._scope.select(influences).where(*conditions))
        return [self._scope.typed(Influence, row) for row in sorted(rows, key=lambda row: int(row.id[1:]))]
