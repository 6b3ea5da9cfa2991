"""Runs one heartbeat for a user, giving it the graphs, the sensors and the notification addresses."""

from datetime import UTC, datetime, timedelta
from functools import partial

from wakeful.app.addresses import Addresses
from wakeful.app.runtime import Runtime
from wakeful.app.sensors import Sensors
from wakeful.app.turns import Turn, background_arrival, stored_arrival
from wakeful.cognition.types.clocks import is_misdated
from wakeful.cognition.types.episodes import Trigger
from wakeful.cognition.types.replies import Reply
from wakeful.cognition.types.timers import Notice
from wakeful.graphs.dependencies import Dependencies
from wakeful.graphs.heartbeat.beat import Wiring, beat
from wakeful.graphs.heartbeat.next_beat import next_beat, skip_empty_nights
from wakeful.graphs.pause import is_paused


def tick(runtime: Runtime, user: str) -> list[Notice]:
    deps = runtime.dependencies(user)
    return beat(deps, _wiring(runtime, deps))


def visit(runtime: Runtime, user: str) -> list[Notice]:
    """The scheduler's heartbeat: if the user is due, run one, and store in the agenda when the next is due.

    The user stays due if any process changed their data in the meantime, or if this process dies.
    """
    deps, agenda = runtime.dependencies(user), runtime.home.agenda
    began = runtime.now().astimezone(UTC)
    if not (stamp := agenda.stamp(user, began)):  # another replica was quicker
        return []
    wiring, was_busy = _wiring(runtime, deps), deps.stores.leases.any_held(user)
    skip_empty_nights(deps)
    notices = beat(deps, wiring)
    if was_busy or deps.stores.leases.any_held(user):  # the lease's holder may crash, so look again soon
        due: datetime | None = began + timedelta(seconds=runtime.settings.heartbeat.seconds)
    else:
        due = next_beat(deps, wiring, began)
    if not is_misdated(began, runtime.now()):  # if the clock was just set back, the user stays due
        agenda.put_off(user, stamp, due, now=began, settings=runtime.fingerprint)
    return notices


def _wiring(runtime: Runtime, deps: Dependencies) -> Wiring:
    user = deps.user
    turn = partial(Turn, runtime, user, is_paused=partial(is_paused, deps.stores))

    def run_job(trigger: Trigger, episode: str) -> Reply:
        def is_on_hold() -> bool:
            return bool((job := deps.stores.timers.find(trigger.job or "")) and job.paused)

        was_on_hold = is_on_hold()  # a paused job can still be started with "run now"

        def must_stop() -> bool:
            return is_paused(deps.stores) or (is_on_hold() and not was_on_hold)

        return Turn(runtime, user, background_arrival(trigger, episode), resume=True, is_paused=must_stop).ask()

    return Wiring(
        start=lambda trigger: turn(background_arrival(trigger)).ask(),
        finish=lambda episode: turn(stored_arrival(episode, deps.stores.episodes), resume=True).ask(),
        run_job=run_job,
        sleep=lambda: runtime.sleep.invoke({"pausable": True}, context={"user": user}),
        sensors=Sensors(runtime, user).built(),
        notices=Addresses(runtime, user).delivery(),
    )
