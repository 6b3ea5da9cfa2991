"""Checks planned tool calls against the policy, and stores them in the journal before any of them runs."""

from collections.abc import Sequence

from wakeful.cognition.rules.policy import addresses, needs_approval
from wakeful.cognition.types.calls import ToolResult
from wakeful.cognition.types.episodes import Plan, PlannedCall
from wakeful.cognition.types.records import ATTACHMENT, TOOL, Record
from wakeful.cognition.types.trust import ASSISTANT
from wakeful.graphs.cycle.background import announce_approvals
from wakeful.graphs.cycle.state import State
from wakeful.graphs.dependencies import Dependencies
from wakeful.graphs.runs import Update
from wakeful.memory.stores.approvals import ApprovalBook

REJECTED = ToolResult(text="Not run: the user rejected this call. Do not try it again.", status="not_run")


def store_plan(state: State, deps: Dependencies) -> Update:
    """Store the state's calls as a plan, with a request for each approval that they need."""
    stores = deps.stores
    with stores.transaction():
        if (stored := stores.episodes.get(state.episode)) is None or stored.finished:  # it has just been cancelled
            return {"finished": True, "calls": []}
        calls = [_under_policy(call, state, deps) for call in state.calls]
        kept = state.model_dump(include={"draft", "intent", "sources", "read_untrusted", "tainted_history"})
        plan = Plan(round=state.rounds, message=state.transcript[-1], calls=calls, **kept)
        stores.journal.save_plan(state.episode, plan)
        if state.trigger.in_background:
            announce_approvals(state.episode, state.trigger, stores)
        # The model calls so far were paid for, so they must be in the trace after a crash too.
        stores.episodes.save_trace(state.after({"model_calls": deps.log.calls}).trace(), state.shown)
    return {"calls": calls, "approvals": unanswered([call.approval for call in calls], stores.approvals)}


def unanswered(approvals: Sequence[str | None], book: ApprovalBook) -> list[str]:
    return [id_ for id_ in approvals if id_ and book.get(id_).status == "pending"]


def not_run(call: PlannedCall, book: ApprovalBook) -> ToolResult | None:
    """The result of a call that was rejected or refused."""
    if call.approval and book.get(call.approval).status == "rejected":
        return REJECTED
    return ToolResult(text=call.refusal, status="not_run") if call.refusal else None


def already_ran(state: State, deps: Dependencies) -> list[str]:
    """The tools with lasting effects that ran for earlier replies to this message."""
    if not state.attempts:
        return []
    traits = {name: tool.traits for name, tool in deps.toolbox.offered().items()}
    lasting = [
        name
        for name, each in traits.items()
        if each.once or not (each.internal or each.read_only or each.run_by_caller)
    ]
    return sorted({action.tool for action in deps.stores.journal.ran_in(state.attempts) if action.tool in lasting})


def _under_policy(call: PlannedCall, state: State, deps: Dependencies) -> PlannedCall:
    stores = deps.stores
    if call.approval or call.refusal or stores.journal.result(state.episode, call.step):
        return call
    if objection := deps.toolbox.objection(call):
        return call.model_copy(update={"refusal": objection})
    traits = deps.toolbox.offered()[call.name].traits
    reason = needs_approval(
        call,
        traits,
        tainted=state.tainted and (not traits.run_by_caller or _read_more_than_the_caller_sent(state, deps)),
        given=_given_addresses(state, stores.records.get(state.shown)) if state.tainted else (),
        in_doubt=stores.journal.is_in_doubt(call),
        ran_before=call.name in already_ran(state, deps),
    )
    approval = reason and stores.approvals.request("call", state.episode, state.trigger.thread, call, reason)
    return call.model_copy(update={"approval": approval})


def _read_more_than_the_caller_sent(state: State, deps: Dependencies) -> bool:
    """Whether the model saw untrusted text that the API client did not send, such as a recalled mail.

    A client that runs its own tools can judge what it sent itself, but not what we added to the prompt.
    """
    records = deps.stores.records
    replies = [r.episode for r in records.get(state.shown) if r.trust == "untrusted" and r.speaker == ASSISTANT]
    behind = records.sources("episode", filter(None, replies)).values()
    theirs = {ATTACHMENT, *(TOOL + name for name, tool in deps.toolbox.offered().items() if tool.traits.run_by_caller)}
    is_unexplained = any(seat.bid.trust == "untrusted" and not seat.bid.sources for seat in state.workspace) or any(
        event.result.trust == "untrusted" and not event.result.sources and TOOL + event.call.name not in theirs
        for event in state.results
    )
    return is_unexplained or any(
        record.trust == "untrusted" and record.speaker != ASSISTANT and record.source not in theirs
        for record in records.get([*state.shown, *(id_ for ids in behind for id_ in ids)])
    )


def _given_addresses(state: State, records: Sequence[Record]) -> set[str]:
    """The addresses that the user or a source supplied. An address that the model wrote first does not count."""
    own = [state.episode, *state.attempts]
    given = {a for r in records if r.speaker != ASSISTANT and r.episode not in own for a in addresses(r.text)}
    given |= addresses(state.message.text)
    written: set[str] = set()
    outputs = {record.id: record.text for record in records if record.source.startswith(TOOL)}
    for event in state.results:
        written |= addresses(str(event.call))
        given |= {a for source in event.result.sources for a in addresses(outputs.get(source, ""))} - written
    return given
