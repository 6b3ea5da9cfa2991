"""Notices that a heartbeat posts with no model: a low budget, confusion, and urgent events."""

from datetime import timedelta

from wakeful.cognition.attention.self_state import CONFUSED, LOW_BUDGET
from wakeful.cognition.rules.verdicts import is_forbidden
from wakeful.cognition.types.limits import clip
from wakeful.cognition.types.records import URGENT
from wakeful.cognition.types.trust import weakest
from wakeful.graphs.dependencies import Dependencies
from wakeful.graphs.self_state import measure, waits_for_the_user


def alarm(name: str, problem: str | None, deps: Dependencies, thread: str | None = "main") -> None:
    """Post a problem once, however long it lasts. Pass None when it has cleared, so that it can be posted again."""
    stores = deps.stores
    if bool(problem) == bool(stores.state.time(f"alarm:{name}")):
        return
    with stores.transaction():  # a second process that gets here too finds that it has been said
        stores.state.set_time(f"alarm:{name}", stores.scope.now() if problem else None)
        if problem and not stores.outbox.has_said(problem, timedelta(hours=12)):  # it may come and go
            stores.outbox.post(stores.state.next_id("alarm-"), "alarm", problem, thread=thread)


def is_low_on_budget(deps: Dependencies) -> bool:
    low = deps.has_model and deps.stores.budget.is_low()
    text = f"No more than {LOW_BUDGET:.0%} of today's tokens are left, so background work has stopped."
    alarm("budget", text if low else None, deps)
    return low or deps.stores.budget.is_background_spent()


def is_confused(deps: Dependencies) -> bool:
    """Whether confusion holds self-started work back. It posts one alarm, and lasts a day or until the user writes."""
    stores = deps.stores
    confused = measure(stores.state.self_state(), stores.conflicts.list(), stores).confusion > CONFUSED
    text = "Too much does not add up, so I have stopped working on my own. Can you look at `wakeful status`?"
    alarm("confusion", text if confused else None, deps)
    return waits_for_the_user(stores)


def pass_on_urgent(deps: Dependencies) -> None:
    """Post the urgent events that no model has dealt with as a notice, word for word."""
    stores = deps.stores
    if not (urgent := [record for record, _ in stores.events.waiting(1000, URGENT)]):
        return
    texts = dict.fromkeys(clip(record.text, 100) for record in urgent)
    lines = [text for text in texts if not is_forbidden(text, stores.rules.in_force())][:10]
    if hidden := len(texts) - len(lines):
        lines.append(f"({hidden} urgent events are not shown. They are in memory.)")
    ids, trust = [record.id for record in urgent], weakest(record.trust for record in urgent)
    with stores.transaction():
        stores.outbox.post(stores.state.next_id("urgent-"), "alarm", "\n".join(lines), trust=trust, sources=ids)
        stores.events.dismiss(ids)
