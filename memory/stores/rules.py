"""The stored rules, and `mind.rules`."""

import builtins
from collections.abc import Callable, Sequence
from typing import Any, get_args

from wakeful.cognition.language.rules import read_rule
from wakeful.cognition.rules.verdicts import Origin, Rule, in_force
from wakeful.cognition.types.checks import Check, JudgedCheck, is_same_ban
from wakeful.cognition.types.errors import InvalidInput, NotFound
from wakeful.cognition.types.limits import accept_name, accept_text
from wakeful.memory.db.schema import rules
from wakeful.memory.db.scope import Scope, new_id
from wakeful.memory.stores.records import Records

MAX_CHARACTERS = 1000


class RuleBook:
    def __init__(self, scope: Scope, records: Records, *, judging: bool) -> None:
        self._scope = scope
        self._records = records
        self._judging = judging

    def add(
        self,
        text: str,
        checks: Sequence[Check] = (),
        *,
        episode: str | None = None,
        origin: Origin = "code",
        sources: Sequence[str] = (),
    ) -> Rule:
        """Add a standing rule, or one for a single `episode`, in place of what it contradicts."""
        text = accept_text(text, "rule", MAX_CHARACTERS).strip()
        scope = self._scope
        checks = tuple(checks or read_rule(text))
        checks = tuple(
            c.model_copy(update={"text": c.text or text}) if isinstance(c, JudgedCheck) else c for c in checks
        )
        with scope.db.transaction():
            peers = [rule for rule in self._read(episode) if rule.standing == (episode is None)]
            for old in peers:
                if old.checks == checks and (old.origin == "code" or origin != "code"):
                    return old
            for old in peers:
                if old.checks == checks:  # code takes the rule over, so that the conversation can no longer lift it
                    self.remove(old.id)
            replaced = self._cut_down(peers, lambda old: old.yielding_to(checks, origin))
            id_ = new_id()[:8]
            stored = [check.model_dump(mode="json") for check in checks]
            row = {"id": id_, "text": text, "checks": stored, "episode": episode, "origin": origin}
            scope.add(rules, {**row, "trust": "agent" if origin == "tool" else "user", "time": scope.now()})
            self._records.link("rule", id_, sources)
            added = next(rule for rule in self._read(episode) if rule.id == id_)
        return added.model_copy(update={"replaces": replaced})

    def lift(self, bans: Sequence[Check]) -> None:
        """Remove these bans, which the user's message takes back, if they came from the conversation."""
        spoken = [rule for rule in self._read(None) if rule.origin != "code"]
        self._cut_down(spoken, lambda rule: rule.without(lambda check: any(is_same_ban(check, ban) for ban in bans)))

    def in_force(self, episode: str | None = None) -> list[Rule]:
        return in_force(self._read(episode))

    def remove(self, id_: str) -> bool:
        scope = self._scope
        with scope.db.transaction():
            self._records.unlink("rule", id_)
            return bool(scope.db.write(scope.delete(rules).where(rules.c.id == id_)))

    def end_turn(self, episode: str) -> None:
        for id_ in self._scope.db.values(self._scope.select(rules, rules.c.id).where(rules.c.episode == episode)):
            self.remove(id_)

    def _cut_down(self, older: Sequence[Rule], what_is_left: Callable[[Rule], Rule | None]) -> tuple[str, ...]:
        """Replace each rule with `what_is_left` of it, or remove it. Returns the ids of those that changed."""
        changed = [(old, left) for old in older if (left := what_is_left(old)) is not old]
        for old, left in changed:
            if left is None:
                self.remove(old.id)
            else:
                changes = left.model_dump(mode="json", include={"text", "checks"})
                self._scope.db.write(self._scope.update(rules).where(rules.c.id == old.id).values(changes))
        return tuple(old.id for old, _ in changed)

    def _read(self, episode: str | None) -> list[Rule]:
        query = self._scope.select(rules).where(rules.c.episode.is_(None) | (rules.c.episode == episode))
        return [self._rule(row) for row in self._scope.db.rows(query.order_by(rules.c.seq))]

    def _rule(self, row: Any) -> Rule:
        checked = self._judging or all(check["kind"] != "judged" for check in row.checks)
        return self._scope.typed(Rule, row, standing=row.episode is None, checked=checked, replaces=())


class Rules:
    """The standing rules that every reply is checked against."""

    def __init__(self, book: RuleBook) -> None:
        self._book = book

    def add(self, text: str, *checks: Check) -> Rule:
        """Add a rule. Without `checks`, they are read from the text, and what code cannot check is left to a judge."""
        for check in checks:
            if not isinstance(check, get_args(Check)[0]):  # the union, without its annotation
                raise InvalidInput(f"{check!r} is not a check. Pass one such as LengthCheck(count=25).")
        return self._book.add(text, checks)

    def list(self) -> builtins.list[Rule]:
        return self._book.in_force()

    def remove(self, rule: str) -> None:
        """Remove a rule by its id."""
        if not self._book.remove(accept_name(rule, "rule's id")):
            raise NotFound(f"There is no rule {rule}. List the rules to see their ids.")
