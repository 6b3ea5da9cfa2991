"""One heartbeat. The daemon, an open chat and `mind.tick` all run this."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta

from wakeful.cognition.types.backoff import back_off
from wakeful.cognition.types.episodes import Kind, Trigger
from wakeful.cognition.types.errors import BudgetExceeded, ModelError, Paused
from wakeful.cognition.types.goals import APPETITES, STALLS_TO_ASK, Errand, choose
from wakeful.cognition.types.replies import Reply
from wakeful.cognition.types.timers import Notice
from wakeful.graphs.cycle.background import late_reply_notice_id
from wakeful.graphs.dependencies import Dependencies
from wakeful.graphs.heartbeat.alarms import alarm, is_confused, is_low_on_budget, pass_on_urgent
from wakeful.graphs.heartbeat.errands import begun_since, errands
from wakeful.graphs.heartbeat.jobs import RunEpisode, has_jobs, run_jobs
from wakeful.graphs.heartbeat.sensors import poll
from wakeful.graphs.heartbeat.thoughts import has_material, speak_up, think
from wakeful.graphs.leases import has_running_episode
from wakeful.graphs.pause import is_paused
from wakeful.graphs.sleep.schedule import note_slept
from wakeful.memory.db.scope import new_id
from wakeful.memory.stores.episodes import reply_id
from wakeful.memory.stores.leases import Lease
from wakeful.memory.stores.outages import RESTING_UNTIL
from wakeful.tools.delivery import Delivery, deliver
from wakeful.tools.sensors.base import AnySensor

ERRANDS_PER_BEAT = 4
LOOK_AT_EVENTS = "Look at the events in your workspace."


@dataclass(frozen=True)
class Wiring:
    """What the app gives a heartbeat: ways to run the graphs, the sensors, and where notices go."""

    start: Callable[[Trigger], Reply]
    """Runs the cycle as a new background episode."""
    finish: Callable[[str], Reply]
    """Takes up the unfinished episode with this id."""
    run_job: RunEpisode
    sleep: Callable[[], object]
    sensors: Sequence[AnySensor]
    notices: Delivery


def beat(deps: Dependencies, wiring: Wiring) -> list[Notice]:
    """Run one heartbeat, and return the notices that it added. With nothing to do, it writes nothing."""
    stores = deps.stores
    last = stores.outbox.last_seq()
    stores.timers.rewind()
    fired = stores.timers.fire()
    awake = deps.settings.heartbeat.enabled and not is_paused(stores)
    may_work = awake and _housekeep(deps)
    lease = Lease(stores.scope.user, "heartbeat", new_id())
    if _needs_the_lease(deps, wiring, awake=awake, may_work=may_work) and stores.leases.take(lease):
        try:
            with stores.leases.renewing(lease):
                deliver(stores.outbox, stores.scope.now, wiring.notices)
                if awake:
                    poll(wiring.sensors, deps)
                if has_jobs(stores):  # after the sensors, so that a briefing has the latest mail
                    run_jobs(deps, wiring.run_job)
                    deliver(stores.outbox, stores.scope.now, wiring.notices)
                if awake:
                    _work(deps, wiring, may_work=may_work)
                    deliver(stores.outbox, stores.scope.now, wiring.notices)
        finally:
            stores.leases.release(lease)
    # A reminder that another process fired meanwhile is returned by that process.
    return [*fired, *(notice for notice in stores.outbox.after(last) if notice.kind != "reminder")]


def _housekeep(deps: Dependencies) -> bool:
    """Do what needs neither a model nor the lease, and say whether background work may go on."""
    stores = deps.stores
    stores.goals.rewind()
    stores.tasks.block_stale(timedelta(days=deps.settings.goals.stale_days))
    stores.influences.admit_deferred()
    speak_up(deps)
    return not is_low_on_budget(deps) and not stores.outages.resting_until()


def _needs_the_lease(deps: Dependencies, wiring: Wiring, *, awake: bool, may_work: bool) -> bool:
    """Whether there may be any work. It is chosen again under the lease, since another process may be doing it."""
    stores = deps.stores
    if awake and (wiring.sensors or stores.events.waiting(1)):
        return True
    if wiring.notices.targets and stores.outbox.to_send():
        return True
    return has_jobs(stores) or (may_work and (any(errands(deps, autonomous=True)) or has_material(deps)))


def _work(deps: Dependencies, wiring: Wiring, *, may_work: bool) -> None:
    if not deps.has_model:  # first, or the offline responder's empty reply would dismiss them
        pass_on_urgent(deps)
    if may_work:
        _work_or_back_off(deps, wiring)
    pass_on_urgent(deps)


def _work_or_back_off(deps: Dependencies, wiring: Wiring) -> None:
    """Do the work that needs a model. If the model fails, all background work backs off, and the user is told once."""
    stores, state = deps.stores, deps.stores.state
    spent = stores.budget.spent()
    try:
        _run_errands(deps, wiring)
        if is_paused(stores):
            return
        think(deps)
        speak_up(deps)
    except ModelError as error:
        state.set_bookmark("failures", failures := state.bookmark("failures") + 1)
        state.set_time(RESTING_UNTIL, stores.scope.now() + back_off(failures, timedelta(minutes=5)))
        alarm(
            "model",
            f"Background work is failing, and will be tried less and less often. {error}",
            deps,
            thread=None,
        )
    except BudgetExceeded:
        stores.budget.note_background_spent()
    except Paused:
        return
    else:
        if state.bookmark("failures") and stores.budget.spent() > spent:
            state.set_bookmark("failures", 0)
            alarm("model", None, deps)


def _run_errands(deps: Dependencies, wiring: Wiring) -> None:
    stores, autonomous = deps.stores, not is_confused(deps)
    for turn in range(ERRANDS_PER_BEAT):
        now = stores.scope.now()
        has_events = bool(stores.events.waiting(1))
        found = list(errands(deps, autonomous=autonomous))
        if not (has_events or found) or _must_wait(deps):
            return
        served = {drive: time for drive in APPETITES if (time := stores.state.time(f"served:{drive}"))}
        errand = choose(found, served, now)
        # Events go first, but not ahead of a new goal, nor of the episode that was already looking at them.
        if errand and (not has_events or errand.fresh or errand.drive == "keep commitments" or turn > 0):
            stores.state.set_time(f"served:{errand.drive}", now)
            _run(errand, deps, wiring)
        else:
            _start("event", LOOK_AT_EVENTS, None, deps, wiring)


def _must_wait(deps: Dependencies) -> bool:
    """Whether to start no more work: it is paused, a turn is running, or the hourly cap is reached."""
    stores = deps.stores
    if is_paused(stores) or has_running_episode(stores):
        return True
    return (
        len(begun_since(stores.scope.now() - timedelta(hours=1), stores)) >= deps.settings.heartbeat.episodes_per_hour
    )


def _run(errand: Errand, deps: Dependencies, wiring: Wiring) -> None:
    stores, now = deps.stores, deps.stores.scope.now()
    if errand.drive == "tidy memory":
        wiring.sleep()
        note_slept(stores, now)
    elif errand.drive == "keep commitments":
        kind, reply = stores.episodes.trigger(errand.key).kind, wiring.finish(errand.key)
        _dismiss_events(kind, reply, deps)
        # The user never saw this reply, so it is sent as a notice.
        if kind == "message" and reply.text and reply.outcome not in ("awaiting_approval", "cancelled"):
            trust = stores.records.get([reply_id(errand.key)])[0].trust
            id_ = late_reply_notice_id(errand.key)
            stores.outbox.post(id_, "message", reply.text, late=True, thread=None, trust=trust)
    else:
        if errand.goal:  # it counts as a stall until the episode shows progress, so that even a crash backs off
            stalls = stores.goals.get(errand.goal).stalls + 1
            stores.goals.update(
                errand.goal,
                worked=now,
                stalls=stalls,
                due=now + back_off(min(stalls, STALLS_TO_ASK), timedelta(hours=1)),
            )
        elif errand.key == "review":
            stores.state.set_time("reviewed", now)
        else:
            stores.state.mark(f"raised:{errand.key}", True)
        _start("goal" if errand.goal else "errand", errand.text, errand.goal, deps, wiring)


def _start(kind: Kind, text: str, goal: str | None, deps: Dependencies, wiring: Wiring) -> None:
    thread = f"background:{goal or kind}:{new_id()}"  # a thread of its own, named for people who read the traces
    _dismiss_events(kind, wiring.start(Trigger(kind=kind, text=text, thread=thread, goal=goal)), deps)


def _dismiss_events(kind: Kind, reply: Reply, deps: Dependencies) -> None:
    if reply.approval and kind == "event":  # the events have been seen, though the episode is not over
        deps.stores.events.dismiss_before(deps.stores.episodes.message(reply.episode).id)
