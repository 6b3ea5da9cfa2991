"""Runs one heartbeat for a user, giving it the graphs, the sensors and the notification addresses."""

from wakeful.app.runtime import Runtime
from wakeful.app.turns import Turn, background_arrival, stored_arrival
from wakeful.cognition.types.timers import Notice
from wakeful.graphs.heartbeat.beat import Wiring, beat
from wakeful.tools.delivery import NoticeSettings


def tick(runtime: Runtime, user: str) -> list[Notice]:
    deps = runtime.dependencies(user)
    is_owner = user == runtime.settings.user  # sensors and addresses are one person's, so no other user gets them
    wiring = Wiring(
        start=lambda trigger: Turn(runtime, user, background_arrival(trigger)).ask(),
        finish=lambda episode: Turn(runtime, user, stored_arrival(episode, deps.stores.episodes), resume=True).ask(),
        sleep=lambda: runtime.sleep.invoke({}, context={"user": user}),
        sensors=runtime.sensors if is_owner else (),
        notices=runtime.settings.notices if is_owner else NoticeSettings(),
    )
    return beat(deps, wiring)
