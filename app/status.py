"""The status report: what a user's mind has waiting, and how it is doing."""

from wakeful.cognition.attention.self_state import SelfState
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.timers import Timer
from wakeful.graphs.dependencies import Dependencies
from wakeful.graphs.self_state import measure


class Status(Frozen):
    paused: bool
    tokens_today: int
    self_state: SelfState
    next_timer: Timer | None
    goals: int
    events: int
    unseen_notices: int
    approvals: int
    unknown_outcomes: int
    unfinished: list[str]
    conflicts: list[str]


def status(deps: Dependencies) -> Status:
    stores = deps.stores
    conflicts = stores.conflicts.list()
    return Status(
        paused=stores.state.is_marked("paused"),
        tokens_today=stores.budget.spent(),
        self_state=measure(stores.state.self_state(), conflicts, deps),
        next_timer=next(iter(stores.timers.read()), None),
        goals=len(stores.goals.open()),
        events=stores.events.count(),
        unseen_notices=len(stores.outbox.unseen()),
        approvals=len(stores.approvals.pending()),
        unknown_outcomes=len(stores.journal.unknown()),
        unfinished=[stored.id for stored in stores.episodes.unfinished()],
        conflicts=[conflict.text for conflict in conflicts],
    )
