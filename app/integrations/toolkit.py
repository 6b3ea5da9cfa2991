"""Recall, facts and reminders as tools for an outside agent. What that agent stores never has `user` trust."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps
from itertools import groupby
from typing import Any, Literal

from wakeful.app.mind import Mind
from wakeful.cognition.attention import profile
from wakeful.cognition.rules.fences import fence, quoted
from wakeful.cognition.rules.matches import caveat
from wakeful.cognition.types.errors import InvalidInput, WakefulError
from wakeful.cognition.types.fact_text import period
from wakeful.cognition.types.facts import Fact
from wakeful.cognition.types.limits import accept_count, accept_text
from wakeful.cognition.types.records import Hit
from wakeful.cognition.types.trust import weakest
from wakeful.tools.builtin.relayed import FactChange, relay_erasure, relay_fact
from wakeful.tools.builtin.timers import schedule_of

READ_ONLY = ("recall", "get_facts", "list_reminders")
MAX_FACTS = 200


class UntrustedText(str):
    """A tool's output that quotes outside text, in fences."""


@dataclass(frozen=True)
class Toolkit:
    """The tools' functions. Their docstrings are the descriptions that the agent's model reads."""

    mind: Callable[[], Mind]
    source: str

    def functions(self) -> list[Callable[..., str]]:
        facts = self.get_facts, self.set_fact
        return [self.recall, self.remember, *facts, self.set_reminder, self.list_reminders, self.cancel_reminder]

    def recall(self, query: str, k: int = 8) -> str:
        """Search all that the user has said or imported. The query may name people and dates."""
        hits = self.mind().memory.recall(query, accept_count(k, "number of hits", 100))
        hits = [hit for hit in hits if hit.is_worth_showing]
        lines = [quoted(hit.shown, hit.trust, hit.time, hit.speaker) for hit in hits]
        heading = [weak] if (weak := caveat(hits)) else []
        return _output([*heading, *lines] or ["Nothing was found."], hits)

    def remember(self, text: str) -> str:
        """Store a note, to be recalled later. Write it so that it stands by itself."""
        note = {"text": accept_text(text, "note"), "speaker": f"agent ({self.source})", "source": self.source}
        self.mind().memory.ingest([{**note, "trust": "agent"}])
        return "Stored."

    def get_facts(self, subject: str | None = None, as_of: str | None = None, history: bool = False) -> str:
        """List what is true now, or was on an ISO date. The subject "user" is the user. With history, all values."""
        facts = self.mind().facts
        found = facts.history(subject) if history else facts.list(subject, as_of)
        return _output(_listed(found) or ["No fact is kept on that."], found)

    def set_fact(
        self,
        subject: str,
        attribute: str,
        value: str,
        change: Literal["set", "add", "end"] = "set",
        since: str | None = None,
    ) -> str:
        """Keep a fact: set as the only value, add as one of many, or end. Correcting the user needs their approval."""
        mind = self.mind()
        changed = FactChange(subject=subject, attribute=attribute, value=value, change=change, since=since or None)
        proposal = relay_fact(changed, self.source, mind.runtime.stores(mind.user))
        found = mind.facts.history(subject, attribute)
        waiting = [_waiting("correction", proposal)] if proposal else []
        return _output(["It now stands so:", *_listed(found), *waiting], found)

    def forget(self, text: str) -> str:
        """Propose to erase, for good, the sentences that hold these exact words. The user must approve it."""
        mind = self.mind()
        proposal = relay_erasure(accept_text(text, "text to erase"), self.source, mind.runtime.stores(mind.user))
        return _waiting("erasure", proposal)

    def profile(self) -> str:
        """Who the user is: what is true now of them, and of the people and things in their life."""
        mind = self.mind()
        told = "\n".join(f"- {line}" for line in profile.lines(mind.facts.profile(), mind.user))
        return fence(told, "agent") or "Nothing is known about the user yet."

    def set_reminder(self, text: str, when: str, rrule: str | None = None) -> str:
        """Remind the user at an ISO time, or "in 2 hours". An RFC 5545 `rrule`, such as FREQ=MONTHLY, repeats it."""
        mind = self.mind()
        book = mind.runtime.stores(mind.user).timers
        return book.add(text, schedule_of(when, rrule, mind.runtime.now(mind.user)), trust="agent").confirmation

    def list_reminders(self) -> str:
        """List the user's reminders, soonest first."""
        return "\n".join(f"{t.id} {t.without_outside_text}" for t in self.mind().timers.list()) or "There are none."

    def cancel_reminder(self, reminder: str) -> str:
        """Cancel a reminder that an agent has set, by its id."""
        mind = self.mind()
        book = mind.runtime.stores(mind.user).timers
        if book.get(reminder).trust == "user":
            raise InvalidInput("The user set that reminder, so only they can cancel it.")
        return f"Cancelled. {book.cancel(reminder).without_outside_text}"


def with_errors_as(
    function: Callable[..., str], errors: tuple[type[WakefulError], ...], as_error: type[Exception]
) -> Callable[..., str]:
    """Wrap a tool so that it raises `errors` as `as_error`, the type that its framework shows to the model."""

    @wraps(function)
    def call(**arguments: Any) -> str:
        try:
            return function(**arguments)
        except errors as error:
            raise as_error(str(error)) from error

    return call


def _waiting(what: str, proposal: str) -> str:
    where = f"in the console, or with `wakeful approvals approve {proposal}`"
    return f"Not in force yet: the {what} is proposal {proposal}. Tell the user that they can approve it {where}."


def _output(lines: Sequence[str], quoting: Sequence[Hit | Fact]) -> str:
    text = "\n".join(lines)
    return UntrustedText(text) if any(each.trust == "untrusted" for each in quoting) else text


def _listed(facts: Sequence[Fact]) -> list[str]:
    lines = []
    for (subject, attribute), found in groupby(facts[-MAX_FACTS:], lambda fact: (fact.subject, fact.attribute)):
        values = list(found)
        told = "; ".join(f"{f.value} ({period(f)}, {'disputed' if f.disputed else f'{f.trust} trust'})" for f in values)
        lines.append(fence(f"{subject}, {attribute}: {told}", weakest(fact.trust for fact in values)))
    if len(facts) > MAX_FACTS:
        lines.append("There are more. Name a subject.")
    return lines
