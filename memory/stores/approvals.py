"""The store of approvals, and `mind.approvals`: tool calls and proposals that need a person's yes or no."""

import builtins
from typing import Any, Literal

from wakeful.cognition.types.approvals import Approval, Decision
from wakeful.cognition.types.calls import ToolCall
from wakeful.cognition.types.errors import InvalidInput, NotFound
from wakeful.cognition.types.limits import accept_name
from wakeful.memory.db.schema import approvals
from wakeful.memory.db.scope import Scope, new_id


class ApprovalBook:
    """The store. `Approvals` is its public, read-only face."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def request(self, kind: Literal["call", "proposal"], episode: str, thread: str, call: ToolCall, reason: str) -> str:
        id_ = new_id()[:8]
        asked = {"tool": call.name, "arguments": call.arguments, "reason": reason, "time": self._scope.now()}
        self._scope.add(
            approvals, {"id": id_, "kind": kind, "episode": episode, "thread": thread, "status": "pending", **asked}
        )
        return id_

    def get(self, id_: str) -> Approval:
        if found := self._read(approvals.c.id == accept_name(id_, "approval's id")):
            return found[0]
        raise NotFound(f"There is no approval {id_}. List the approvals to see their ids.")

    def pending(self, episode: str | None = None) -> list[Approval]:
        """Oldest first."""
        return [found for found in self._read(approvals.c.status == "pending") if episode in (None, found.episode)]

    def pending_calls(self, episode: str | None = None) -> list[Approval]:
        """The pending tool calls. Each one pauses its turn, which a proposal does not."""
        return [approval for approval in self.pending(episode) if approval.kind == "call"]

    def decide(self, id_: str, status: Decision) -> bool:
        """Approve or reject. Returns False, and changes nothing, if it was decided already."""
        return bool(self._close(status, approvals.c.id == id_))

    def answer(self, id_: str, status: Decision) -> bool:
        """`decide`, for a person: giving the same answer again is harmless, and giving the other is an error."""
        is_first = self.decide(self.get(id_).id, status)
        if (decided := self.get(id_).status) != status:
            raise InvalidInput(f"Approval {id_} was already {decided}, by an answer or by the end of its turn.")
        return is_first

    def reject_calls(self, episode: str) -> None:
        self._close("rejected", approvals.c.episode == episode, approvals.c.kind == "call")

    def _read(self, *conditions: Any) -> list[Approval]:
        query = self._scope.select(approvals).where(*conditions).order_by(approvals.c.seq)
        return [self._scope.typed(Approval, row) for row in self._scope.db.rows(query)]

    def _close(self, status: Decision, *conditions: Any) -> int:
        statement = self._scope.update(approvals).where(approvals.c.status == "pending", *conditions)
        return self._scope.db.write(statement.values(status=status))


class Approvals:
    """What waits for a person. Answer with `mind.approve` or `mind.reject`."""

    def __init__(self, book: ApprovalBook) -> None:
        self._book = book

    def list(self) -> builtins.list[Approval]:
        return self._book.pending()

    def get(self, approval: str) -> Approval:
        return self._book.get(approval)
