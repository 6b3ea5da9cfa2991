"""`mind.facts`: what is true now, and what was true before."""

import builtins
from datetime import datetime

from wakeful.cognition.types.erasure import Receipt
from wakeful.cognition.types.errors import InvalidInput, NotFound
from wakeful.cognition.types.facts import Change, Claim, Fact
from wakeful.cognition.types.limits import accept_text
from wakeful.cognition.types.records import Record
from wakeful.cognition.types.trust import Trust, accept_trust
from wakeful.memory.db.scope import Scope, When, new_id
from wakeful.memory.erasure.erasure import Erasure
from wakeful.memory.stores.ledger import Ledger
from wakeful.memory.stores.profile import Profile
from wakeful.memory.stores.records import FACT, Records

MAX_CHARACTERS = 1000
Value = str | int | float | bool


class Facts:
    """A correction supersedes; it never overwrites. Each change returns the values that hold now."""

    def __init__(self, scope: Scope, records: Records, ledger: Ledger, profile: Profile, erasure: Erasure) -> None:
        self._erasure = erasure
        self._scope = scope
        self._records = records
        self._ledger = ledger
        self._profile = profile

    def set(
        self, subject: str, attribute: str, value: Value, since: When | None = None, *, trust: Trust = "user"
    ) -> builtins.list[Fact]:
        """From `since`, by default now, this is the attribute's only value."""
        return self._change("set", subject, attribute, _accept(value, "value"), since, trust)

    def add(
        self, subject: str, attribute: str, value: Value, since: When | None = None, *, trust: Trust = "user"
    ) -> builtins.list[Fact]:
        """From `since`, this is one of the attribute's values."""
        return self._change("add", subject, attribute, _accept(value, "value"), since, trust)

    def end(
        self,
        subject: str,
        attribute: str,
        value: Value | None = None,
        since: When | None = None,
        *,
        trust: Trust = "user",
    ) -> builtins.list[Fact]:
        """From `since`, this value no longer holds. With no value, none does."""
        return self._change("end", subject, attribute, None if value is None else _accept(value, "value"), since, trust)

    def get(self, subject: str, attribute: str, as_of: When | None = None) -> builtins.list[Fact]:
        """The values that held at `as_of`, by default now."""
        return self._holding(self._ledger.timeline(self._topic(subject, attribute)), as_of)

    def history(self, subject: str | None = None, attribute: str | None = None) -> builtins.list[Fact]:
        """Every value, oldest first, with disputed and archived ones."""
        if subject is not None and attribute is not None:
            return self._ledger.timeline(self._topic(subject, attribute))
        if attribute is not None:
            raise InvalidInput("Name the subject of that attribute.")
        timelines = self._ledger.of_subject(subject and _accept(subject, "subject"))
        return [fact for facts in timelines.values() for fact in facts]

    def list(self, subject: str | None = None, as_of: When | None = None) -> builtins.list[Fact]:
        """All that held at `as_of`, of one subject or of all."""
        return self._holding(self.history(subject), as_of)

    def profile(self) -> builtins.list[Fact]:
        """The facts that stand in every prompt: about the user, and the people and things that those name."""
        return self._profile.read()

    def pin(self, subject: str, attribute: str) -> builtins.list[Fact]:
        """Put the attribute first in the profile, whatever its subject. The pin outlasts corrections."""
        return self._pin(subject, attribute, True)

    def unpin(self, subject: str, attribute: str) -> builtins.list[Fact]:
        return self._pin(subject, attribute, False)

    def archived(self, subject: str | None = None) -> builtins.list[Fact]:
        """The inferred facts that faded away in sleep."""
        return [fact for fact in self.history(subject) if fact.archived]

    def restore(self, subject: str, attribute: str) -> builtins.list[Fact]:
        """Bring back the attribute's archived facts."""
        if not self._ledger.restore(self._topic(subject, attribute)):
            raise NotFound(f"Nothing is archived for {subject}, {attribute}.")
        return self.get(subject, attribute)

    def undo(self, subject: str, attribute: str) -> builtins.list[Fact]:
        """Undo the attribute's last change, so that the value before it holds again."""
        if not self._ledger.undo(self._topic(subject, attribute)):
            raise NotFound(f"There is nothing to undo for {subject}, {attribute}.")
        return self.get(subject, attribute)

    def forget(self, subject: str, attribute: str, *, dry_run: bool = False) -> Receipt:
        """Erase every value that the attribute has had, and the sentences that stated them."""
        return self._erasure.of_topic(self._topic(subject, attribute), dry_run=dry_run)

    def _pin(self, subject: str, attribute: str, pinned: bool) -> builtins.list[Fact]:
        if not self._profile.pin(self._topic(subject, attribute), pinned):
            raise NotFound(f"There is no fact {subject}, {attribute}. List the facts to see their names.")
        return self.get(subject, attribute)

    def _topic(self, subject: str, attribute: str) -> str:
        return self._ledger.topic(_accept(subject, "subject"), _accept(attribute, "attribute"))

    def _holding(self, facts: builtins.list[Fact], as_of: When | None) -> builtins.list[Fact]:
        time = self._scope.accept_time(as_of, "as_of") or self._scope.now()
        if _is_bare_date(as_of):  # a date means the end of that day, so that the day's changes count
            time = datetime.combine(time, datetime.max.time(), time.tzinfo)
        return [fact for fact in facts if fact.holds(time) and not fact.archived]

    def _change(
        self, change: Change, subject: str, attribute: str, value: str | None, since: When | None, trust: Trust
    ) -> builtins.list[Fact]:
        subject, attribute, now = _accept(subject, "subject"), _accept(attribute, "attribute"), self._scope.now()
        start = self._scope.accept_time(since, "since") or now
        if _is_bare_date(since) and start.date() == now.date() and self._has_changed(subject, attribute, start, now):
            start, since = now, None  # midnight would put a correction before what it corrects
        text = f"{subject}, {attribute}: {'no longer ' * (change == 'end')}{value or 'so'}"
        # Every fact rests on a record. Recall leaves this one out, since the historian shows the fact itself.
        record = Record(id=new_id(), text=text, time=now, source=FACT, trust=accept_trust(trust))
        claim = Claim(
            subject=subject,
            attribute=attribute,
            value=value,
            change=change,
            since=start,
            trust=trust,
            source=record.id,
            said=now,
        )
        with self._scope.db.transaction():
            self._records.add([record], listed=False)
            self._ledger.claim(claim, ordered=since is None)
        return self.get(subject, attribute)

    def _has_changed(self, subject: str, attribute: str, start: datetime, end: datetime) -> bool:
        changes = (time for fact in self.history(subject, attribute) for time in (fact.since, fact.until))
        return any(time and start <= time <= end for time in changes)


def _is_bare_date(when: When | None) -> bool:
    return len(str(when).strip()) == len("2026-01-01")


def _accept(given: object, what: str) -> str:
    return accept_text(str(given) if isinstance(given, int | float) else given, what, MAX_CHARACTERS).strip()
