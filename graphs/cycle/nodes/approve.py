"""Approve: interrupt the run until a person has answered for a call. No other node interrupts."""

from langgraph.types import interrupt

from wakeful.cognition.types.approvals import says_yes
from wakeful.graphs.cycle.approvals import request_to_run
from wakeful.graphs.cycle.plans import unanswered
from wakeful.graphs.cycle.state import State
from wakeful.graphs.dependencies import Dependencies
from wakeful.graphs.runs import Update

QUESTION = 'Run this call? Answer "yes" or "no".'


def approve(state: State, deps: Dependencies) -> Update:
    """Get the answer for one call. Each run of this node interrupts once, so an answer cannot reach the wrong call."""
    if not state.approvals:
        return {"approvals": []}
    interrupt_for_approval(state.approvals[0], deps)
    # The resumed run has a new stream, so nothing has been released on it yet.
    return {"approvals": unanswered(state.approvals, deps.stores.approvals), "released": ""}


def interrupt_for_approval(id_: str, deps: Dependencies) -> None:
    call = deps.stores.approvals.get(id_)
    # It interrupts even if the answer has come another way meanwhile, or the value that resumes it would be left
    # for the next interrupt to take.
    answer = interrupt({**call.model_dump(mode="json"), "question": QUESTION, "request": request_to_run(call, deps)})
    deps.stores.approvals.decide(id_, "approved" if says_yes(answer) else "rejected")
