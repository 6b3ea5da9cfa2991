"""The store of approvals, and `mind.approvals`: tool calls and proposals that need a person's yes or no."""

import builtins
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal

from wakeful.cognition.language.words import flat
from wakeful.cognition.types.approvals import PROPOSAL_LIFE, Approval, Decision
from wakeful.cognition.types.calls import ToolCall
from wakeful.cognition.types.erasure import ERASED
from wakeful.cognition.types.errors import InvalidInput, NotFound
from wakeful.cognition.types.json_values import strings
from wakeful.cognition.types.limits import accept_count, accept_name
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

    def propose(self, episode: str, thread: str, call: ToolCall, reason: str) -> str:
        """`request` a proposal. If the same one is pending, reuse it, and move it to this episode if one is given."""
        with self._scope.db.transaction():
            for same in (each for each in self.pending_proposals() if _is_of(each, call)):
                if episode or same.is_relayed:  # a conversation that asked for it keeps it, so that a yes there counts
                    again = {"episode": episode, "thread": thread, "reason": reason}
                    self._scope.db.write(self._scope.update(approvals).where(approvals.c.id == same.id), again)
                return same.id
            return self.request("proposal", episode, thread, call, reason)

    def rejected_calls(self, episodes: Sequence[str]) -> list[Approval]:
        its = self._scope.among(approvals.c.episode, episodes), approvals.c.kind == "call", approvals.c.reason != ERASED
        return self._read(approvals.c.status == "rejected", *its) if episodes else []

    def rejected(self, limit: int) -> list[Approval]:
        """Newest first."""
        query = self._scope.select(approvals).where(approvals.c.status == "rejected")
        return list(map(self._approval, self._scope.db.rows(query.order_by(approvals.c.seq.desc()).limit(limit))))

    def was_rejected(self, call: ToolCall) -> bool:
        return any(_is_of(each, call) for each in self._read(approvals.c.status == "rejected"))

    def get(self, id_: str) -> Approval:
        if found := self._read(approvals.c.id == accept_name(id_, "approval's id")):
            return found[0]
        raise NotFound(f"There is no approval {id_}. List the approvals to see their ids.")

    def pending(self, episode: str | None = None) -> list[Approval]:
        """Oldest first."""
        found = self._read(approvals.c.status == "pending")
        return [each for each in found if each.status == "pending" and episode in (None, each.episode)]

    def pending_proposals(self, episode: str | None = None) -> list[Approval]:
        return [approval for approval in self.pending(episode) if approval.kind == "proposal"]

    def pending_calls(self, episode: str | None = None) -> list[Approval]:
        """The pending tool calls. Each one pauses its turn, which a proposal does not."""
        return [approval for approval in self.pending(episode) if approval.kind == "call"]

    def decide(self, id_: str, status: Decision) -> bool:
        """Approve or reject. Returns False, and changes nothing, if it was decided already."""
        return bool(self._close(status, approvals.c.id == id_))

    @contextmanager
    def answering(self, id_: str, status: Decision) -> Iterator[tuple[Approval, bool]]:
        """Yields the approval, and whether this is its first answer. Repeating is harmless, but reversing raises.

        The answer is stored last, in the transaction of its effects, since an erasure is planned before any write.
        """
        with self._scope.db.transaction():
            approval = self.get(id_)
            if approval.status == "expired":
                raise InvalidInput(f"Proposal {id_} has expired, after {PROPOSAL_LIFE.days} days. Ask for it again.")
            if approval.status not in ("pending", status):
                raise InvalidInput(
                    f"Approval {id_} was already {approval.status}, by an answer or by the end of its turn."
                )
            yield approval.model_copy(update={"status": status}), approval.status == "pending"
            if approval.status == "pending":
                self._scope.db.write(self._scope.update(approvals).where(approvals.c.id == id_).values(status=status))

    def reject_calls(self, episode: str) -> None:
        self._close("rejected", approvals.c.episode == episode, approvals.c.kind == "call")

    def move_calls(self, episode: str, to: str) -> None:
        its_calls = self._scope.update(approvals).where(approvals.c.episode == episode, approvals.c.kind == "call")
        self._scope.db.write(its_calls.values(episode=to, time=self._scope.now()))

    def _read(self, *conditions: Any) -> list[Approval]:
        query = self._scope.select(approvals).where(*conditions).order_by(approvals.c.seq)
        return list(map(self._approval, self._scope.db.rows(query)))

    def _approval(self, row: Any) -> Approval:
        is_old = row.kind == "proposal" and self._scope.now() - row.time > PROPOSAL_LIFE
        return self._scope.typed(Approval, row, status="expired" if is_old and row.status == "pending" else row.status)

    def _close(self, status: Decision, *conditions: Any) -> int:
        statement = self._scope.update(approvals).where(approvals.c.status == "pending", *conditions)
        return self._scope.db.write(statement.values(status=status))


def _is_of(approval: Approval, call: ToolCall) -> bool:
    """Whether it is for the same call, apart from case and spacing."""
    given = [[*map(flat, strings(each.arguments))] for each in (approval, call)]
    return approval.tool == call.name and given[0] == given[1]


class Approvals:
    """What waits for a person. Answer with `mind.approve` or `mind.reject`."""

    def __init__(self, book: ApprovalBook) -> None:
        self._book = book

    def list(self) -> builtins.list[Approval]:
        return self._book.pending()

    def rejected(self, limit: int = 50) -> builtins.list[Approval]:
        """The calls and proposals that a person, or the end of their turn, has rejected. Newest first."""
        return self._book.rejected(accept_count(limit, "limit"))

    def get(self, approval: str) -> Approval:
        return self._book.get(approval)
