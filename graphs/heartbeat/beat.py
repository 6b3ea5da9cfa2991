"""One heartbeat. The daemon, an open chat and `mind.tick` all run this."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from wakeful.cognition.errors import BudgetExceeded, ModelError, StoreError, explain
from wakeful.cognition.goals import APPETITES, STALLS_TO_ASK, Errand, back_off, choose
from wakeful.cognition.limits import clip
from wakeful.cognition.records import HEARTBEAT, URGENT, Observation
from wakeful.cognition.replies import Reply
from wakeful.cognition.rules import is_forbidden
from wakeful.cognition.self_state import CONFUSED, LOW_BUDGET
from wakeful.cognition.timers import Notice
from wakeful.cognition.trust import weakest
from wakeful.graphs.faculties import Faculties
from wakeful.graphs.heartbeat.errands import errands
from wakeful.graphs.heartbeat.thinking import speak_up, think
from wakeful.graphs.introspection import measure
from wakeful.memory.leases import Lease
from wakeful.memory.scope import new_id
from wakeful.tools.delivery import NoticeSettings, deliver
from wakeful.tools.sensors import Sensor
from wakeful.tools.steps import Steps, Wait

ERRANDS_PER_BEAT = 4
EVENTS = "Look at the events in your workspace."


@dataclass(frozen=True)
class Body:
    """How a heartbeat reaches the graphs and the world."""

    episode: Callable[[str, str, str | None], Wait[Reply]]
    """Runs the cycle on a text and a thread: as a new background episode, or to finish the one that is named."""
    sleep: Callable[[], Wait[object]]
    sensors: Sequence[Sensor]
    notices: NoticeSettings


def beat(faculties: Faculties, body: Body) -> Steps[list[Notice]]:
    """Returns the notices that this heartbeat added."""
    stores = faculties.stores
    fired = stores.timers.fire()
    lease = Lease(stores.scope.user, "heartbeat", new_id())
    if not stores.leases.take(lease):
        return fired
    try:
        with stores.leases.renewing(lease):
            yield from deliver(stores, body.notices)
            before = {notice.id for notice in stores.outbox.latest(200)}
            if faculties.settings.heartbeat.enabled and not stores.state.is_marked("paused"):
                yield from _poll(body.sensors, faculties)
                if not faculties.responder.is_model:
                    _pass_on_urgent(faculties)
                yield from _work(faculties, body)
                _pass_on_urgent(faculties)
            # Reminders that another process fired meanwhile are that one's to return.
            posted = [n for n in stores.outbox.latest(100) if n.id not in before and n.kind != "reminder"]
            if posted:
                yield from deliver(stores, body.notices)
    finally:
        stores.leases.release(lease)
    return [*fired, *posted]


def _poll(sensors: Sequence[Sensor], faculties: Faculties) -> Steps[None]:
    stores, now = faculties.stores, faculties.stores.scope.now()
    for sensor in sensors if faculties.settings.sensors.enabled else ():
        if pause := timedelta(minutes=getattr(sensor, "minutes", None) or 0):
            if (polled := stores.state.time(f"polled:{sensor.name}")) and now - polled < pause:
                continue
            stores.state.set_time(f"polled:{sensor.name}", now)
        try:
            observed = yield from Wait(partial(_observations, sensor), timeout=faculties.settings.acting.timeout)
            stores.events.add(sensor.name, observed)
            problem = None
        except StoreError:
            raise
        except Exception as error:  # noqa: BLE001 (a boundary: the user is told, once)
            problem = f"The sensor {sensor.name} is failing: {explain(error)}"
        _alarm(f"sensor:{sensor.name}", problem, faculties, thread=None)


def _pass_on_urgent(faculties: Faculties) -> None:
    """Urgent events that no model has dealt with go to the user as they are."""
    stores = faculties.stores
    if not (urgent := [record for record, _ in stores.events.waiting(1000, URGENT)]):
        return
    texts = dict.fromkeys(clip(record.text, 100) for record in urgent)
    allowed = [text for text in texts if not is_forbidden(text, stores.rules.in_force())][:10]
    more = [f"({len(texts) - len(allowed)} urgent events are not shown. They are in memory.)"] * (
        len(texts) > len(allowed)
    )
    ids, trust = [record.id for record in urgent], weakest(record.trust for record in urgent)
    with stores.transaction():
        stores.outbox.post(
            stores.state.next_id("urgent-"), "alarm", "\n".join(allowed + more), trust=trust, sources=ids
        )
        stores.events.dismiss(ids)


def _observations(sensor: Sensor) -> list[Observation]:
    return [Observation.model_validate(each) for each in sensor.poll()]


def _work(faculties: Faculties, body: Body) -> Steps[None]:
    """A failing model backs all background work off, and is reported once."""
    stores, state = faculties.stores, faculties.stores.state
    stores.goals.block_stale_tasks(timedelta(days=faculties.settings.goals.stale_days))
    stores.influences._admit_deferred()
    speak_up(faculties)
    low = faculties.responder.is_model and stores.budget.share_left() <= LOW_BUDGET
    _alarm(
        "budget",
        f"Only {stores.budget.share_left():.0%} of today's tokens are left, so background work has stopped."
        if low
        else None,
        faculties,
    )
    if low or stores.scope.now() < (state.time("resting-until") or stores.scope.now()):
        return
    spent = stores.budget.spent()
    try:
        yield from _errands(faculties, body)
        yield from think(faculties)
        speak_up(faculties)
    except ModelError as error:
        state.set_bookmark("failures", failures := state.bookmark("failures") + 1)
        state.set_time("resting-until", stores.scope.now() + back_off(failures, timedelta(minutes=5)))
        _alarm(
            "model",
            f"Background work is failing, and will be tried less and less often. {error}",
            faculties,
            thread=None,
        )
    except BudgetExceeded:
        state.set_time("resting-until", (stores.scope.now() + timedelta(days=1)).replace(hour=0, minute=0, second=0))
    else:
        if state.bookmark("failures") and stores.budget.spent() > spent:
            state.set_bookmark("failures", 0)
            _alarm("model", None, faculties)


def _errands(faculties: Faculties, body: Body) -> Steps[None]:
    stores, autonomous = faculties.stores, not _is_confused(faculties)
    for turn in range(ERRANDS_PER_BEAT):
        now = stores.scope.now()
        has_events = bool(stores.events.waiting(1))
        found = errands(faculties, autonomous=autonomous)
        if not (has_events or found) or _must_wait(faculties):
            return
        served = {drive: time for drive in APPETITES if (time := stores.state.time(f"served:{drive}"))}
        errand = choose(found, served, now)
        # Events go first, but not ahead of a new goal, nor of the episode that was already looking at them.
        if errand and (not has_events or errand.fresh or errand.drive == "keep commitments" or turn > 0):
            stores.state.set_time(f"served:{errand.drive}", now)
            yield from _run(errand, faculties, body)
        else:
            yield from _episode(EVENTS, f"background:events:{new_id()}", None, faculties, body)


def _must_wait(faculties: Faculties) -> bool:
    """A user's turn goes ahead of background work, a pause stops it, and it has an hourly cap."""
    stores = faculties.stores
    if stores.state.is_marked("paused") or any(stores.is_busy(each.thread) for each in stores.episodes.unfinished()):
        return True
    return (
        stores.records.count_since(HEARTBEAT, stores.scope.now() - timedelta(hours=1))
        >= faculties.settings.heartbeat.episodes_per_hour
    )


def _run(errand: Errand, faculties: Faculties, body: Body) -> Steps[None]:
    stores, now = faculties.stores, faculties.stores.scope.now()
    if errand.drive == "tidy memory":
        yield from body.sleep()
        stores.state.set_time("slept", now)
    elif errand.drive == "keep commitments":
        message = stores.episodes.message(errand.key)
        reply = yield from _episode(message.text, message.thread or "", errand.key, faculties, body)
        if message.source != HEARTBEAT and reply.text and not reply.approval:  # the user has not seen it
            trust = stores.records.get([f"{errand.key}:reply"])[0].trust
            stores.outbox.post(f"reply:{errand.key}", "message", reply.text, late=True, thread=None, trust=trust)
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
        yield from _episode(errand.text, f"background:{errand.goal or 'errand'}:{new_id()}", None, faculties, body)


def _episode(text: str, thread: str, episode: str | None, faculties: Faculties, body: Body) -> Steps[Reply]:
    reply = yield from body.episode(text, thread, episode)
    if reply.approval and thread.startswith("background:events:"):  # they have been seen, though it is not over
        faculties.stores.events.dismiss_before(faculties.stores.episodes.message(reply.episode).id)
    for approval in faculties.stores.approvals.pending(reply.episode):
        text = f"{approval.tool} waits for your approval, as {approval.id}: see `wakeful approvals`."
        faculties.stores.outbox.post(f"approval:{approval.id}", "question", text)
    return reply


def _is_confused(faculties: Faculties) -> bool:
    """Confusion raises one alarm, and holds the mind's own initiative back until the user has spoken, or for a day."""
    stores = faculties.stores
    confused = measure(stores.state.self_state(), stores.conflicts.list(), stores).confusion > CONFUSED
    text = "Too much does not add up, so I have stopped working on my own. Can you look at `wakeful status`?"
    _alarm("confusion", text if confused else None, faculties)
    if not (raised := stores.state.time("alarm:confusion")):
        return False
    last = stores.episodes.last_turn()
    return stores.scope.now() - raised < timedelta(days=1) and not (last and last.time > raised)


def _alarm(name: str, problem: str | None, faculties: Faculties, thread: str | None = "main") -> None:
    """Say a problem once, however long it lasts. It may be said again after it has cleared."""
    stores = faculties.stores
    if bool(problem) == bool(stores.state.time(f"alarm:{name}")):
        return
    with stores.transaction():
        stores.state.set_time(f"alarm:{name}", stores.scope.now() if problem else None)
        if problem and not stores.outbox.has_said(problem, timedelta(hours=12)):  # it may come and go
            stores.outbox.post(stores.state.next_id("alarm-"), "alarm", problem, thread=thread)
