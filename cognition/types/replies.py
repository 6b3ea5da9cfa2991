"""`Reply`, and the events of a streamed reply."""

from typing import Literal

from wakeful.cognition.rules.verdicts import Violation
from wakeful.cognition.types.approvals import Approval
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.records import Record

Outcome = Literal["answered", "asked", "refused", "awaiting_approval", "cancelled"]


class Reply(Frozen):
    text: str
    outcome: Outcome
    episode: str
    approval: Approval | None = None
    """The call that the turn waits on, if its outcome is `awaiting_approval`."""
    violations: list[Violation] = []
    """The rules that are still unmet."""
    sources: list[Record] = []
    """The records that memory put before the model."""
    warnings: list[str] = []
    """What worked less well than it should, such as recall without an embedder."""

    def remarks(self) -> list[str]:
        """What to show beside the text: that the turn was cancelled, the rules that it broke, and its warnings."""
        unmet = [f"Rule not met: {each.text.rstrip('.')} ({each.problem})." for each in self.violations]
        closed = ["That turn was closed before it finished."] if self.outcome == "cancelled" and not self.text else []
        return [*closed, *unmet, *self.warnings]

    def __str__(self) -> str:
        return self.text


class Token(Frozen):
    """The next piece of the reply."""

    text: str


class Revised(Frozen):
    """Tells the client to discard every token so far."""

    reason: str
