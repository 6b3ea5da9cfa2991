"""Erasures and corrections that an outside agent asks for. Its word is not the user's, so they become proposals.

They belong to no episode, and their thread is the name of the interface that the agent used, such as "mcp".
"""

from typing import Literal

from wakeful.cognition.types.approvals import Approval
from wakeful.cognition.types.calls import ToolCall
from wakeful.cognition.types.errors import InvalidInput, NotFound
from wakeful.cognition.types.facts import Fact
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.trust import Trust
from wakeful.memory.home import Stores
from wakeful.tools.builtin.memory import Words, why_erasure_waits

ERASURE = "forget"
CORRECTION = "set_fact"


class FactChange(Frozen):
    subject: str
    attribute: str
    value: str
    change: Literal["set", "add", "end"] = "set"
    since: str | None = None

    def make(self, stores: Stores, trust: Trust) -> None:
        getattr(stores.facts, self.change)(self.subject, self.attribute, self.value, self.since, trust=trust)

    def timeline(self, stores: Stores) -> list[Fact]:
        return stores.ledger.timeline(stores.ledger.topic(self.subject, self.attribute))


def relay_erasure(text: str, source: str, stores: Stores) -> str:
    """Propose to erase the sentences that hold the text, and return the proposal's id."""
    preview = stores.erasure.of_text(text, sentences=True, dry_run=True)
    if not preview.preview:
        raise NotFound("Nothing holds these words. Use recall to see how it was put.")
    call = _unless_rejected(ERASURE, Words(text=text), stores)
    return stores.approvals.propose("", source, call, f"an agent asks for it, {why_erasure_waits(preview)}")


def relay_fact(change: FactChange, source: str, stores: Stores) -> str | None:
    """Keep the change with `agent` trust. If that leaves it disputed, also propose it, and return the proposal's id."""
    with stores.transaction():
        known = {id_ for fact in change.timeline(stores) for id_ in fact.sources}
        change.make(stores, "agent")
        facts = [fact for fact in change.timeline(stores) if not fact.until]
        if not (claims := [id_ for fact in facts if fact.disputed for id_ in fact.sources if id_ not in known]):
            return None
        standing = "; ".join(str(fact) for fact in facts if not fact.disputed)
        reason = f'an agent relays it, and it contradicts "{standing}"'
        proposal = stores.approvals.propose("", source, _unless_rejected(CORRECTION, change, stores), reason)
        stores.records.link("proposal", proposal, claims)
        return proposal


def settle(proposal: Approval, stores: Stores) -> str:
    """Act on the user's answer. Either answer ends a correction's dispute, and a yes makes it the user's own word."""
    if proposal.tool == ERASURE and proposal.status == "approved":
        return str(stores.erasure.of_text(proposal.arguments["text"], sentences=True))
    if proposal.tool == CORRECTION:
        stores.ledger.withdraw(stores.records.sources_of("proposal", proposal.id))
        stores.records.unlink("proposal", proposal.id)
        if proposal.status == "approved":
            change = FactChange.model_validate(proposal.arguments)
            change.make(stores, "user")
            return f"{change.subject}, {change.attribute}: {'Ended.' if change.change == 'end' else 'Kept.'}"
    return "Rejected."


def _unless_rejected(tool: str, arguments: Frozen, stores: Stores) -> ToolCall:
    call = ToolCall(id="", name=tool, arguments=arguments.model_dump(exclude_none=True))
    if stores.approvals.was_rejected(call):
        raise InvalidInput("The user has rejected this before, so nothing was changed. They can do it themselves.")
    return call
