"""The status report: what a user's mind has waiting, and how it is doing."""

from collections.abc import Iterator

from wakeful.app.runtime import Runtime
from wakeful.cognition.attention.self_state import SelfState
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.timers import Timer
from wakeful.graphs.llm.providers import failing
from wakeful.graphs.pause import is_paused
from wakeful.graphs.self_state import measure, waits_for_the_user
from wakeful.memory.home import Stores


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
    problems: tuple[str, ...] = ()
    """Anything that stops the mind from working now, each with its remedy."""


def status(runtime: Runtime, user: str) -> Status:
    stores = runtime.stores(user)
    conflicts = stores.conflicts.list()
    return Status(
        paused=is_paused(stores),
        tokens_today=stores.budget.spent(),
        self_state=measure(stores.state.self_state(), conflicts, stores),
        next_timer=next(iter(stores.timers.read()), None),
        goals=len(stores.goals.open()),
        events=stores.events.count(),
        unseen_notices=len(stores.outbox.unseen()),
        approvals=len(stores.approvals.pending()),
        unknown_outcomes=len(stores.journal.unknown()),
        unfinished=[stored.id for stored in stores.episodes.unfinished()],
        conflicts=[conflict.text for conflict in conflicts],
        problems=tuple(_problems(runtime, stores)),
    )


def _problems(runtime: Runtime, stores: Stores) -> Iterator[str]:
    budget = stores.budget
    for outage in failing(runtime.routes, stores.outages).values():
        when = stores.scope.local(outage.time)
        yield f"The last call to the model {outage.model} failed, on {when:%a at %H:%M}. {outage.remedy}."
    if not runtime.has_model:
        return
    remedy = "For more before midnight, raise daily_tokens (WAKEFUL_DAILY_TOKENS) and start Wakeful again."
    if budget.is_low():
        spent = f"{budget.spent():,} of today's {budget.daily_tokens:,} tokens are spent."
        yield f"{spent} Background work has stopped, and the chat works only while some are left. {remedy}"
    elif budget.is_background_spent():
        yield f"Background work has too little left of its share of today's tokens, and has stopped. {remedy}"
    if waits_for_the_user(stores):
        yield "Conflicting facts or failing tools have stopped the work on goals. Send a message to let it go on."
