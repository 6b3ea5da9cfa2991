"""Attend: hold the auction for the free places in the workspace."""

from wakeful.cognition.attention.auction import Bid, auction
from wakeful.cognition.types.trace import Pass
from wakeful.graphs.cycle.state import Seat, State
from wakeful.graphs.cycle.workspace_size import workspace_tokens
from wakeful.graphs.dependencies import Dependencies
from wakeful.graphs.runs import Update

_CONTEXT = ("memory", "fact", "profile", "preference", "skill", "summary", "conflict", "timers", "alarm", "listing")
"""Bids of these kinds only add context. By themselves they never ignite, that is, make the model respond."""


def attend(state: State, deps: Dependencies) -> Update:
    settings, habits, number = deps.settings, deps.stores.state, len(state.passes)
    seats = [seat for seat in state.workspace if number - seat.since < settings.attention.stay]
    # A retry does not habituate, or it would ignore the events that its failed try had seen.
    habituating = [] if state.retry else [bid.text for bid in state.bids if bid.background]
    entries = auction(
        _for_events(state.bids) if state.trigger.kind == "event" else state.bids,
        held=[seat.bid for seat in seats],
        habituation=habits.habituation(habituating),
        load=state.self_state.load if settings.self_state.enabled else 0,
        settings=settings.attention.model_copy(update={"tokens": workspace_tokens(deps)}),
    )
    won = [entry.bid for entry in entries if entry.won]
    seated = [bid for bid in won if bid.kind != "message"]
    habits.habituate(bid.text for bid in seated if bid.background and bid.text in habituating)
    return {
        "workspace": [*seats, *(Seat(bid=bid, since=number) for bid in seated)],
        "passes": [*state.passes, Pass(entries=tuple(entries), failures=state.failures)],
        "ignited": state.ignited or any(bid.kind not in _CONTEXT for bid in won),
        "sources": list(dict.fromkeys([*state.sources, *(source for bid in seated for source in bid.sources)])),
        "read_untrusted": state.read_untrusted or any(bid.trust == "untrusted" and not bid.age for bid in won),
        "tainted_history": state.tainted_history or any(bid.trust == "untrusted" and bid.age for bid in won),
        "self_state": state.self_state if state.passes else state.self_state.attending(entries),
    }


def _for_events(bids: list[Bid]) -> list[Bid]:
    """Drop the trigger's own bid, and weaken recalled memories, so that the events decide whether to respond."""
    recalled = {"relevance": 0.45}
    return [bid.model_copy(update=recalled) if bid.kind == "memory" else bid for bid in bids if bid.kind != "message"]
