"""Gives the heartbeat its body, and reports how a mind stands."""

from collections.abc import Sequence

from wakeful.app.runtime import Runtime
from wakeful.app.turns import Turn
from wakeful.cognition.attention.self_state import SelfState
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.replies import Reply
from wakeful.cognition.types.timers import Notice, Timer
from wakeful.graphs.faculties import Faculties
from wakeful.graphs.heartbeat.beat import Body, beat
from wakeful.graphs.self_state import measure
from wakeful.tools.delivery import NoticeSettings
from wakeful.tools.sensors.base import Sensor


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


def heartbeat(runtime: Runtime, faculties: Faculties) -> list[Notice]:
    stores, context = faculties.stores, {"user": faculties.stores.scope.user}

    def episode(text: str, thread: str, id_: str | None) -> Reply:
        return Turn(runtime, stores, text, thread, id_, background=id_ is None).ask()

    def sleep() -> object:
        return runtime.sleep.invoke({}, context=context)

    # Sensors and notification addresses are one person's, so no other user's mind gets them.
    is_owner = stores.scope.user == runtime.settings.user
    sensors: Sequence[Sensor] = runtime.sensors if is_owner else ()
    return beat(faculties, Body(episode, sleep, sensors, runtime.settings.notices if is_owner else NoticeSettings()))


def status(faculties: Faculties) -> Status:
    stores = faculties.stores
    conflicts = stores.conflicts.list()
    return Status(
        paused=stores.state.is_marked("paused"),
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
    )
