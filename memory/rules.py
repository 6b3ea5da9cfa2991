"""The stored rules, and `mind.rules`."""

import builtins
from collections.abc import Sequence

from sqlalchemy import or_

from wakeful.cognition.checks import BulletCheck, Check, JsonCheck, JudgedCheck, LengthCheck, PatternCheck, TextCheck
from wakeful.cognition.errors import InvalidInput, NotFound
from wakeful.cognition.instructions import read_rule
from wakeful.cognition.limits import accept_text
from wakeful.cognition.rules import Rule, in_force
from wakeful.cognition.trust import Trust
from wakeful.memory.records import Records
from wakeful.memory.schema import provenance, rules
from wakeful.memory.scope import Scope, new_id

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
        trust: Trust = "user",
        sources: Sequence[str] = (),
    ) -> Rule:
        """Add a standing rule, or one for a single `episode`, in place of what it contradicts."""
        text = accept_text(text, "rule").strip()
        if len(text) > MAX_CHARACTERS:
            raise InvalidInput(f"A rule may have {MAX_CHARACTERS:,} characters at most. Split it into several.")
        scope = self._scope
        checks = tuple(checks or read_rule(text))
        with scope.db.transaction():
            peers = [rule for rule in self._read(episode) if rule.standing == (episode is None)]
            for old in peers:
                if old.checks == checks and (not old.judged or old.text == text):
                    return old
            for old in peers:
                # Only the user can lift a ban on content.
                left = old.yielding_to(checks, keep_secrets=trust != "user")
                if left is None:
                    self.remove(old.id)
                elif left is not old:
                    changes = left.model_dump(mode="json", include={"text", "checks"})
                    scope.db.write(scope.update(rules).where(rules.c.id == old.id).values(changes))
            id_ = new_id()[:8]
            stored = [check.model_dump(mode="json") for check in checks]
            row = {"id": id_, "text": text, "checks": stored, "episode": episode, "trust": trust, "time": scope.now()}
            scope.add(rules, row)
            self._records.link("rule", id_, sources)
            return next(rule for rule in self._read(episode) if rule.id == id_)

    def in_force(self, episode: str | None = None) -> list[Rule]:
        return in_force(self._read(episode))

    def remove(self, id_: str) -> bool:
        scope = self._scope
        with scope.db.transaction():
            scope.db.write(scope.delete(provenance).where(provenance.c.kind == "rule", provenance.c.item == id_))
            return bool(scope.db.write(scope.delete(rules).where(rules.c.id == id_)))

    def end_turn(self, episode: str) -> None:
        for id_ in self._scope.db.values(self._scope.select(rules, rules.c.id).where(rules.c.episode == episode)):
            self.remove(id_)

    def _read(self, episode: str | None) -> list[Rule]:
        query = self._scope.select(rules).where(or_(rules.c.episode.is_(None), rules.c.episode == episode))
        return [
            Rule(
                id=row.id,
                text=row.text,
                checks=row.checks,
                standing=row.episode is None,
                checked=self._judging or any(check["kind"] != "judged" for check in row.checks),
                trust=row.trust,
                time=self._scope.local(row.time),
            )
            for row in self._scope.db.rows(query.order_by(rules.c.seq))
        ]


class Rules:
    """The standing rules that every reply is checked against."""

    def __init__(self, book: RuleBook) -> None:
        self._book = book

    def add(self, text: str, *checks: Check) -> Rule:
        """Add a rule. Without `checks`, they are read from the text, and what code cannot check is left to a judge."""
        for check in checks:
            if not isinstance(check, LengthCheck | JsonCheck | TextCheck | BulletCheck | PatternCheck | JudgedCheck):
                raise InvalidInput(f"{check!r} is not a check. Pass one such as LengthCheck(count=25).")
        return self._book.add(text, checks)

    def list(self) -> builtins.list[Rule]:
        return self._book.in_force()

    def remove(self, rule: str) -> None:
        """Remove a rule by its id."""
        if not self._book.remove(rule):
            raise NotFound(f"There is no rule {rule}. List the rules to see their ids.")
